// The caller's points, and how a pass over them sees each.
#pragma once

#include <cmath>

#include "runtime/portable.hpp"

namespace roost::detail::circle {

template <int D>
using Vector = Vec<double, D>;

inline constexpr double huge = 1.7976931348623157e308;

template <int D>
ROOST_INLINE double dot(const Vector<D>& a, const Vector<D>& b) {
  double sum = a[0] * b[0];
  ROOST_UNROLL
  for (int k = 1; k < D; ++k) sum += a[k] * b[k];
  return sum;
}

ROOST_INLINE Vector<3> cross(const Vector<3>& a, const Vector<3>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// These are good to an ulp or two for normal values. A GPU's exact forms branch, which keeps points from overlapping.
ROOST_INLINE double inverse(double value) {
#ifdef __CUDA_ARCH__
  double guess;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double error = fma(-value, guess, 1);
  return fma(fma(error, error, error), guess, guess);
#else
  return 1 / value;
#endif
}

ROOST_INLINE double inverse_sqrt(double value) {
#ifdef __CUDA_ARCH__
  double guess;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double error = fma(-value * guess, guess, 1);
  return fma(fma(error, 0.375, 0.5), error * guess, guess);
#else
  return 1 / std::sqrt(value);
#endif
}

template <int D>
struct Point {
  Vector<D> at;
  double weight;
};

/// Points in memory that kernels can read.
struct PointView {
  const void* coordinate[3] = {};
  const void* weight = nullptr;
  int stride = 1;
  bool wide = true, wide_weight = true;  ///< double, not float

  template <int D, class T>
  [[nodiscard]] ROOST_INLINE Vector<D> position_as(std::int64_t k) const {
    return Vector<D>::each([&](int axis) { return static_cast<const T*>(coordinate[axis])[k * stride]; });
  }
  [[nodiscard]] ROOST_INLINE double weight_of(std::int64_t k) const {
    if (weight == nullptr) return 1;
    return wide_weight ? static_cast<const double*>(weight)[k] : static_cast<const float*>(weight)[k];
  }
  template <int D>
  [[nodiscard]] ROOST_INLINE Point<D> point(std::int64_t k) const {
    return {wide ? position_as<D, double>(k) : position_as<D, float>(k), weight_of(k)};
  }
  /// An origin near the points from k on: the first, unless it is not a number.
  template <int D>
  [[nodiscard]] ROOST_INLINE Vector<D> origin_at(std::int64_t k) const {
    const Vector<D> first = point<D>(k).at;
    return dot(first, first) <= 1e140 ? first : Vector<D>{};
  }
  /// The gap between neighbouring coordinates, relative to their size.
  [[nodiscard]] ROOST_INLINE double resolution() const { return wide ? 0x1p-52 : 0x1p-23; }
};

/// `size` points from `first` on.
struct Stretch {
  std::int64_t first = 0, size = 0;
};

/// The points within `limit` of a circle.
template <int D>
struct Gate {
  Vector<D> center{}, normal{};
  double radius = 0, limit = 0;  ///< a radius of 0 lets all points pass

  [[nodiscard]] ROOST_INLINE bool is_set() const { return radius > 0; }
  [[nodiscard]] ROOST_INLINE bool stops(const Vector<D>& at) const {
    const Vector<D> from_center = at - center;
    if constexpr (D == 2) {
      const double square = dot(from_center, from_center), inner = larger(radius - limit, 0.0), outer = radius + limit;
      return (square < inner * inner) | (square > outer * outer);
    }
    const double height = dot(from_center, normal);
    const double distance = std::sqrt(std::abs(dot(from_center, from_center) - height * height)) - radius;
    return distance * distance + height * height > limit * limit;
  }
};

/// Passes see points from an origin among them, as sums of powers of map coordinates would keep no digits. A point that
/// does not count is seen at the origin with weight zero.
template <int D>
struct Sight {
  Vector<D> origin{};
  Gate<D> gate;

  [[nodiscard]] ROOST_INLINE Point<D> see(const Point<D>& point, bool gated) const {
    const double weight = gated && gate.stops(point.at) ? 0 : point.weight;
    return {Vector<D>::each([&](int k) { return weight == 0 ? 0 : point.at[k] - origin[k]; }), weight};
  }
};

ROOST_INLINE std::uint32_t scramble(std::uint64_t number) {
  number = (number + 1) * 0x9e3779b97f4a7c15;
  return (number ^ number >> 29) * 0xbf58476d1ce4e5b9 >> 32;
}

/// The most points that the robust method searches among.
inline constexpr int sample_size = 1024;

/// Member k of a sample of a longer stretch: one point from each equal part, so that no period in the data can bias it.
ROOST_INLINE std::int64_t sample_member(std::int64_t size, int k) {
  return k * size / sample_size + scramble(k) % static_cast<std::uint32_t>(size / sample_size);
}

}  // namespace roost::detail::circle
