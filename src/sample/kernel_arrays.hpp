// The caller's arrays of any type, for kernels.
#pragma once

#include "runtime/caller_arrays.hpp"
#include "runtime/chains.hpp"
#include "sample/arguments.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Reads real numbers of any type as `double`.
struct RealReader {
  const void* data = nullptr;
  NumberType type = NumberType::float64;

  /// f(items), with a pointer of their own type.
  template <class F>
  ROOST_KERNEL auto typed(F f) const {
    if (type == NumberType::float64) return f(static_cast<const double*>(data));
    if (type == NumberType::float32) return f(static_cast<const float*>(data));
    if (type == NumberType::int64) return f(static_cast<const std::int64_t*>(data));
    if (type == NumberType::int32) return f(static_cast<const std::int32_t*>(data));
    if (type == NumberType::uint64) return f(static_cast<const std::uint64_t*>(data));
    if (type == NumberType::uint32) return f(static_cast<const std::uint32_t*>(data));
    if (type == NumberType::float16) return f(static_cast<const Float16*>(data));
    if (type == NumberType::bfloat16) return f(static_cast<const BFloat16*>(data));
    if (type == NumberType::int16) return f(static_cast<const std::int16_t*>(data));
    if (type == NumberType::uint16) return f(static_cast<const std::uint16_t*>(data));
    if (type == NumberType::int8) return f(static_cast<const std::int8_t*>(data));
    return f(static_cast<const std::uint8_t*>(data));
  }
  ROOST_KERNEL double operator[](int k) const {
    return typed([&](const auto* item) { return static_cast<double>(item[k]); });
  }
};

/// As `Resident`, for real numbers. `array` is what an error calls them.
class ResidentReals {
 public:
  ResidentReals(Context& context, Numbers numbers, const char* array) : reader_{numbers.data, numbers.type} {
    require_real(numbers, array);
    if (numbers.size == 0 || context.is_resident(numbers.data)) return;
    copy_ = copy_of(context, static_cast<const char*>(numbers.data), numbers.bytes());
    reader_.data = copy_.data();
  }
  [[nodiscard]] RealReader reader() const { return reader_; }

 private:
  Buffer<char> copy_;
  RealReader reader_;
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
