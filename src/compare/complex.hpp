// Complex numbers for kernels of both back ends, and their magnitudes free of overflow and underflow.
#pragma once

#include <cmath>

#include "runtime/portable.hpp"

namespace roost::detail {

/// Laid out as std::complex is.
template <class T>
struct Complex {
  T re, im;

  ROOST_INLINE friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  ROOST_INLINE friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  ROOST_INLINE friend Complex operator*(T a, Complex b) { return {a * b.re, a * b.im}; }
  ROOST_INLINE friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  [[nodiscard]] ROOST_INLINE Complex conjugate() const { return {re, -im}; }
  [[nodiscard]] ROOST_INLINE Complex times_minus_i() const { return {im, -re}; }
  [[nodiscard]] ROOST_INLINE T largest_part() const { return larger(std::abs(re), std::abs(im)); }
};

/// Powers of two that bring a number into the range where its square is safe, and back.
template <class T>
struct SafeScale {
  T in, out;

  ROOST_INLINE explicit SafeScale(T largest) {
    constexpr T limit = sizeof(T) == 4 ? 0x1p50 : 0x1p450, step = sizeof(T) == 4 ? 0x1p100 : 0x1p700;
    in = largest > limit ? 1 / step : largest < 1 / limit ? step : 1;
    out = largest > limit ? step : largest < 1 / limit ? 1 / step : 1;
  }
};

ROOST_INLINE double quick_sqrt(double value) { return std::sqrt(value); }
/// To within an ulp or two.
ROOST_INLINE float quick_sqrt(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return std::sqrt(value);
#endif
}

template <class T>
ROOST_INLINE T magnitude(Complex<T> z) {
  const SafeScale<T> scale(z.largest_part());
  z = scale.in * z;
  return quick_sqrt(z.re * z.re + z.im * z.im) * scale.out;
}

/// A Threshold, for magnitudes.
template <class T>
struct Stronger {
  T ratio, floor;

  ROOST_INLINE bool operator()(T a, T b) const { return (a > ratio * b) & (a > floor); }
  ROOST_INLINE bool operator()(const Complex<T>& a, const Complex<T>& b) const {
    return (*this)(magnitude(a), magnitude(b));
  }
};

}  // namespace roost::detail
