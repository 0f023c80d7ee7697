// The arithmetic of the transform, which the CPU runs across SIMD lanes and a GPU across threads.
//
// Both use Stockham's self-sorting passes. A pass of radix R over sequences of length R m, interleaved at stride s,
// does
//   y[q + s (R p + r)] = w^(p r) DFT(x[q + s (p + m j)] for j < R)[r],   w = exp(-2 pi i / (R m)),
// and leaves sequences of length m at stride R s.
#pragma once

#include "compare/complex.hpp"

namespace roost::detail {

/// z times exp(-2 pi i k / 16), for a k below 8 that is known when compiling.
template <class T>
ROOST_INLINE Complex<T> turned(Complex<T> z, int k) {
  constexpr T half_root = 0.70710678118654752440, cosine = 0.92387953251128675613, sine = 0.38268343236508977173;
  if (k >= 4) z = z.times_minus_i();
  if (k % 4 == 1) return z * Complex<T>{cosine, -sine};
  if (k % 4 == 2) return half_root * Complex<T>{z.re + z.im, z.im - z.re};
  if (k % 4 == 3) return z * Complex<T>{sine, -cosine};
  return z;
}

/// The DFT of v[0], v[Step], ... in place, for R = 1, 2, 4, 8 or 16.
template <int R, int Step = 1, class T>
ROOST_INLINE void butterfly(Complex<T>* v) {
  if constexpr (R > 1) {
    butterfly<R / 2, 2 * Step>(v);
    butterfly<R / 2, 2 * Step>(v + Step);
    Complex<T> even[R / 2], odd[R / 2];
    ROOST_UNROLL
    for (int k = 0; k < R / 2; ++k) {
      even[k] = v[2 * k * Step];
      odd[k] = turned(v[(2 * k + 1) * Step], k * 16 / R);
    }
    ROOST_UNROLL
    for (int k = 0; k < R / 2; ++k) {
      v[k * Step] = even[k] + odd[k];
      v[(k + R / 2) * Step] = even[k] - odd[k];
    }
  }
}

/// The same for an odd R, given the R-th roots of unity. Terms j and R - j share their cosine and sine.
template <int R, class T>
ROOST_INLINE void odd_butterfly(Complex<T>* v, const Complex<T>* roots) {
  Complex<T> sum[R / 2], difference[R / 2];
  const Complex<T> first = v[0];
  ROOST_UNROLL
  for (int j = 0; j < R / 2; ++j) {
    sum[j] = v[j + 1] + v[R - 1 - j];
    difference[j] = (v[R - 1 - j] - v[j + 1]).times_minus_i();
    v[0] = v[0] + sum[j];
  }
  ROOST_UNROLL
  for (int k = 1; k <= R / 2; ++k) {
    Complex<T> cosines = first + roots[k].re * sum[0], sines = roots[k].im * difference[0];
    ROOST_UNROLL
    for (int j = 1; j < R / 2; ++j) {
      cosines = cosines + roots[k * (j + 1) % R].re * sum[j];
      sines = sines + roots[k * (j + 1) % R].im * difference[j];
    }
    v[k] = cosines + sines;
    v[R - k] = cosines - sines;
  }
}

/// Bin k of a real signal of 2n samples, from bins k and n - k of its pairs' transform, and exp(-2 pi i k / 2n).
template <class T>
ROOST_INLINE Complex<T> real_bin(Complex<T> bin, Complex<T> mirror, Complex<T> root) {
  return T{0.5} * (bin + mirror.conjugate() + root * (bin - mirror.conjugate()).times_minus_i());
}

}  // namespace roost::detail
