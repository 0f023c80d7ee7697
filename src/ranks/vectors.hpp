// Arithmetic on vectors of doubles in the device's memory.
#pragma once

#include "ranks/own_rows.hpp"

namespace roost::detail::ROOST_BACKEND {

ROOST_INLINE double ratio_or_zero(double a, double b) { return b == 0 ? 0 : a / b; }

inline double dot(Context& context, OwnRows rows, const double* a, const double* b) {
  return total<1>(context, rows, [=] ROOST_KERNEL(int i) { return Sums<1>{a[i] * b[i]}; })[0];
}

inline void add_multiple(Context& context, OwnRows rows, double* to, double factor, const double* from) {
  stream(context, rows, [=] ROOST_KERNEL(int i) { to[i] += factor * from[i]; });
}

inline void scale_by(Context& context, OwnRows rows, double* v, double factor) {
  stream(context, rows, [=] ROOST_KERNEL(int i) { v[i] *= factor; });
}

/// Scales v to length 1, and returns its length before.
inline double normalise(Context& context, OwnRows rows, double* v) {
  const double length = std::sqrt(dot(context, rows, v, v));
  scale_by(context, rows, v, ratio_or_zero(1, length));
  return length;
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
ROOST_INLINE std::uint64_t mixed(std::uint64_t z) {
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27) * 0x94D049BB133111EBU;
  return z ^ z >> 31;
}

}  // namespace roost::detail::ROOST_BACKEND
