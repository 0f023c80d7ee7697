// The caller's arrays of any type, for kernels.
#pragma once

#include "runtime/caller_arrays.hpp"
#include "runtime/chains.hpp"
#include "sample/reals.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Reads numbers of any type as `double`.
struct RealReader {
  const void* data = nullptr;
  RealType type = RealType::float64;

  /// f(items), with a pointer of their own type.
  template <class F>
  ROOST_KERNEL auto typed(F f) const {
    if (type == RealType::float64) return f(static_cast<const double*>(data));
    if (type == RealType::float32) return f(static_cast<const float*>(data));
    if (type == RealType::int64) return f(static_cast<const std::int64_t*>(data));
    if (type == RealType::int32) return f(static_cast<const std::int32_t*>(data));
    if (type == RealType::uint64) return f(static_cast<const std::uint64_t*>(data));
    return f(static_cast<const std::uint32_t*>(data));
  }
  ROOST_KERNEL double operator[](int k) const {
    return typed([&](const auto* item) { return static_cast<double>(item[k]); });
  }
};

/// As `Resident`, for numbers.
class ResidentReals {
 public:
  ResidentReals(Context& context, Reals numbers) : bytes_(context, numbers), type_(numbers.type()) {}
  [[nodiscard]] RealReader reader() const { return {bytes_.reader().data, type_}; }

 private:
  ResidentValues bytes_;
  RealType type_;
};

/// Writes 4- or 8-byte integers.
struct IndexWriter {
  void* data;
  bool wide = false;

  ROOST_KERNEL void put(int k, int index) const {
    if (wide) {
      store_once(static_cast<std::int64_t*>(data) + k, std::int64_t{index});
    } else {
      store_once(static_cast<std::int32_t*>(data) + k, index);
    }
  }
  /// Items k and k + 1.
  ROOST_KERNEL void put(int k, int first, int second) const {
    if (wide) {
      store_once<std::int64_t>(static_cast<std::int64_t*>(data) + k, first, second);
    } else {
      store_once(static_cast<std::int32_t*>(data) + k, first, second);
    }
  }
  /// The items from k on.
  [[nodiscard]] IndexWriter from(int k) const {
    return {static_cast<char*>(data) + std::int64_t{k} * (wide ? 8 : 4), wide};
  }
};

struct Widen {
  const int* from;
  IndexWriter to;
  ROOST_KERNEL void operator()(int k) const { to.put(k, from[k]); }
};

/// Fills `out`, of any length and in any memory, piece by piece: `write(first, count, writer)` starts the kernels.
template <class F>
void write_indices(Context& context, IndexOutput out, const F& write) {
  if (out.size() == 0) return;
  const bool in_place = context.is_resident(out.data());
  const std::int64_t piece = smaller<std::int64_t>(out.size(), in_place ? 1 << 30 : 1 << 25);
  const Buffer<char> staged(context, in_place ? 0 : piece * out.item_bytes());
  for (std::int64_t first = 0; first < out.size(); first += piece) {
    const IndexOutput part = slice(out, first, smaller(piece, out.size() - first));
    write(first, static_cast<int>(part.size()),
          IndexWriter{in_place ? part.data() : staged.data(), out.item_bytes() == 8});
    if (!in_place) context.copy(part.data(), staged.data(), part.bytes());
  }
}

/// From the device's memory to any.
inline void copy_indices(Context& context, const int* from, IndexOutput out) {
  if (out.item_bytes() == sizeof(int)) return context.copy(out.data(), from, out.bytes());
  write_indices(context, out, [&](std::int64_t first, int count, IndexWriter writer) {
    stream(context, count, Widen{from + first, writer});
  });
}

}  // namespace roost::detail::ROOST_BACKEND
