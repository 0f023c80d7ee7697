// Makes the caller's arrays, of any width and in any memory, usable by kernels.
#pragma once

#include <cstdint>

#include "roost/arrays.hpp"
#include "roost/error.hpp"
#include "runtime/backend.hpp"
#include "runtime/text.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Reads 4- or 8-byte items as the wider type.
template <class Narrow, class Wide>
struct Reader {
  const void* data = nullptr;
  bool wide = true;

  ROOST_INLINE Wide operator[](std::int64_t k) const {
    return wide ? static_cast<const Wide*>(data)[k] : static_cast<const Narrow*>(data)[k];
  }
  /// The items from k on.
  [[nodiscard]] Reader from(std::int64_t k) const {
    return {static_cast<const char*>(data) + k * (wide ? sizeof(Wide) : sizeof(Narrow)), wide};
  }
  /// Item k, from outside a kernel.
  [[nodiscard]] Wide read(Context& context, std::int64_t k) const {
    return wide ? detail::read(context, static_cast<const Wide*>(data) + k)
                : detail::read(context, static_cast<const Narrow*>(data) + k);
  }
};
using IndexReader = Reader<std::int32_t, std::int64_t>;
using ValueReader = Reader<float, double>;

/// An input where kernels can read it: in place if it is on the device, otherwise in a copy that this object owns.
template <class R>
class Resident {
 public:
  Resident(Context& context, const ArrayView<const void>& array) : reader_{array.data(), array.item_bytes() == 8} {
    if (array.size() == 0 || context.is_resident(array.data())) return;
    copy_ = copy_of(context, static_cast<const char*>(array.data()), array.bytes());
    reader_.data = copy_.data();
  }
  [[nodiscard]] R reader() const { return reader_; }

 private:
  Buffer<char> copy_;
  R reader_;
};
using ResidentIndices = Resident<IndexReader>;
using ResidentValues = Resident<ValueReader>;

inline void convert(Context& context, ValueReader from, int n, double* to) {
  stream(context, n, [=] ROOST_KERNEL(int i) { to[i] = from[i]; });
}

/// Writes n doubles from the device to `out`, from item `first` on.
inline void deliver(Context& context, const double* from, int n, const Output& out, std::int64_t first = 0) {
  if (n == 0) return;
  if (out.item_bytes() == 8) {
    context.copy(static_cast<double*>(out.data()) + first, from, n * sizeof(double));
    return;
  }
  const Buffer<float> narrow =
      tabulate<float>(context, n, [=] ROOST_KERNEL(int i) { return static_cast<float>(from[i]); });
  context.copy(static_cast<float*>(out.data()) + first, narrow.data(), narrow.bytes());
}

ROOST_INLINE bool is_finite(double value) { return fabs(value) <= 1.7976931348623157e308; }
ROOST_INLINE bool is_outside(std::int64_t index, int size) { return index < 0 || index >= size; }

inline InputError not_finite(const char* array, std::int64_t index, double value) {
  return InputError(text(array, "[", index, "] is ", value, "; every value must be finite"));
}

inline void require_finite(Context& context, const char* array, ValueReader values, std::int64_t size) {
  for (std::int64_t first = 0; first < size; first += 1 << 30) {
    const ValueReader part = values.from(first);
    const int bad = first_where(context, static_cast<int>(smaller<std::int64_t>(size - first, 1 << 30)),
                                [=] ROOST_KERNEL(int k) { return !is_finite(part[k]); });
    if (bad >= 0) throw not_finite(array, first + bad, part.read(context, bad));
  }
}

inline InputError out_of_range(const char* array, std::int64_t index, std::int64_t value, std::int64_t size,
                               const char* what, int base = 0) {
  return InputError(
      text(array, "[", index, "] is ", value, ", but there are ", size, " ", what, "; count from ", base));
}

}  // namespace roost::detail::ROOST_BACKEND
