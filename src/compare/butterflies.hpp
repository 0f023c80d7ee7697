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

/// The same for any radix, given its roots of unity. Twice an odd number needs no twiddles (Good 1958).
template <int R, class T>
ROOST_INLINE void any_butterfly(Complex<T>* v, const Complex<T>* roots) {
  if constexpr ((R & (R - 1)) == 0) {
    butterfly<R>(v);
  } else if constexpr (R % 2 == 1) {
    odd_butterfly<R>(v, roots);
  } else {
    constexpr int half = R / 2;
    Complex<T> sums[half], differences[half], half_roots[half];
    ROOST_UNROLL
    for (int j = 0; j < half; ++j) {
      sums[j] = v[2 * j] + v[(2 * j + half) % R];
      differences[j] = v[2 * j] - v[(2 * j + half) % R];
      half_roots[j] = roots[2 * j];
    }
    odd_butterfly<half>(sums, half_roots);
    odd_butterfly<half>(differences, half_roots);
    ROOST_UNROLL
    for (int k = 0; k < R; ++k) v[k] = k % 2 == 0 ? sums[k % half] : differences[k % half];
  }
}

template <int... R>
struct RadixList {
  /// The radix of the next pass, or 0 if none divides the length.
  ROOST_INLINE static int next(int length) {
    int radix = 0;
    static_cast<void>(((length % R == 0 && (radix = R) != 0) || ...));
    return radix;
  }
  /// Whether passes alone can transform this length.
  static bool make_up(int length) {
    for (int radix = 1; radix != 0; radix = next(length)) length /= radix;
    return length == 1;
  }
  /// f(radix), with the radix as a constant.
  template <class F>
  ROOST_INLINE static void with(int radix, const F& f) {
    ((radix == R ? f(std::integral_constant<int, R>()) : void()), ...);
  }
};
using Radices = RadixList<10, 8, 6, 4, 2, 13, 11, 9, 7, 5, 3>;

/// Bin k of a real signal of 2n samples, from bins k and n - k of its pairs' transform, and exp(-2 pi i k / 2n).
template <class T>
ROOST_INLINE Complex<T> real_bin(Complex<T> bin, Complex<T> mirror, Complex<T> root) {
  return T{0.5} * (bin + mirror.conjugate() + root * (bin - mirror.conjugate()).times_minus_i());
}

}  // namespace roost::detail
