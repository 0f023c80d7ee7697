// What one pass over the points can gather. Every method is a series of these.
//
// A pass has a `Tally` that starts as `none()`, takes each point by `add` and joins another by `merge`. `merge` gives
// the same bits either way round, and a point of weight zero changes nothing.
#pragma once

#include "circle/points.hpp"

namespace roost::detail::circle {

/// A tally whose first `Sums` items are sums, and whose other `Maxima` items are maxima.
template <int Sums, int Maxima = 0>
struct SumsAndMaxima {
  static constexpr int size = Sums + Maxima;
  using Tally = Vector<size>;

  ROOST_INLINE static Tally none() {
    return Tally::each([](int k) { return k < Sums ? 0 : -huge; });
  }
  ROOST_INLINE static Tally merge(const Tally& a, const Tally& b) {
    return Tally::each([&](int k) { return k < Sums ? a[k] + b[k] : larger(a[k], b[k]); });
  }
};

/// Counts the points that pass a gate.
template <int D>
struct Passing : SumsAndMaxima<1> {
  Gate<D> gate;

  ROOST_INLINE void add(Tally& tally, const Point<D>& point) const {
    tally[0] += (point.weight > 0) & !gate.stops(point.at) ? 1 : 0;
  }
};

/// Weighted sums of 1, p, p pᵀ, |p|² p and |p|⁴. A bad weight makes the count negative.
template <int D>
struct Moments : SumsAndMaxima<3 + 2 * D + D*(D + 1) / 2> {
  static constexpr int weight = 0, count = 1, fourth = 2, first = 3, third = first + D;
  ROOST_INLINE static constexpr int second(int i, int j) {
    return third + D + i + j + (D - 2) * static_cast<int>(i * j > 0);
  }

  ROOST_INLINE void add(typename Moments::Tally& tally, const Point<D>& point) const {
    const double w = point.weight, square = dot(point.at, point.at);
    tally[weight] += w;
    tally[count] += w > 0 ? 1 : w == 0 ? 0 : -1e30;
    tally[fourth] += w * square * square;
    ROOST_UNROLL
    for (int i = 0; i < D; ++i) {
      const double weighted = w * point.at[i];
      tally[first + i] += weighted;
      tally[third + i] += weighted * square;
      ROOST_UNROLL
      for (int j = 0; j <= i; ++j) tally[second(i, j)] += weighted * point.at[j];
    }
  }
};

/// A place and two directions at right angles, which span a plane.
template <int D>
struct Frame {
  Vector<D> base, u, v;

  [[nodiscard]] ROOST_INLINE Vector<2> project(const Vector<D>& at) const {
    return {dot(at - base, u), dot(at - base, v)};
  }
  [[nodiscard]] ROOST_INLINE Vector<D> direction(double along_u, double along_v) const {
    return along_u * u + along_v * v;
  }
  [[nodiscard]] ROOST_INLINE Vector<D> normal() const {
    if constexpr (D == 3) return cross(u, v);
    return {};
  }
};

/// A circle as a point on it, its tangent u, the direction v to its centre, and its curvature. Unlike a centre and a
/// radius, these stay well conditioned on a short arc, and pass through straight lines (Karimäki 1991).
template <int D>
struct Arc : Frame<D> {
  double curvature;

  [[nodiscard]] ROOST_INLINE Vector<D> center() const { return this->base + inverse(curvature) * this->v; }
};

/// The normal equations of the distances d to an arc, and the extremes of d and of the heights above its plane.
///
/// In the arc's frame the circle is A (t² + s²) + B t + C s + D = 0 with B² + C² - 4 A D = 1 (Chernov and Lesort 2005),
/// at A = curvature / 2, B = D = 0 and C = -1. The unknowns are changes to A, B and D.
template <int D>
struct Distances : SumsAndMaxima<10, D == 3 ? 4 : 2> {
  static constexpr int matrix = 0, gradient = 6, cost = 9, outside = 10, inside = 11, above = 12, below = 13;
  Arc<D> arc;
  Vector<D> normal;
  double radius;

  ROOST_INLINE explicit Distances(const Arc<D>& circle)
      : arc(circle), normal(circle.normal()), radius(inverse(larger(circle.curvature, 1e-300))) {}

  ROOST_INLINE void add(typename Distances::Tally& tally, const Point<D>& point) const {
    const Vector<2> local = arc.project(point.at);
    // The distance has no slope at the centre, and a point there must still push the circle off it.
    const bool central = std::abs(local[0]) + std::abs(local[1] - radius) < 1e-12 * radius;
    const double t = central ? 0.8e-12 * radius : local[0], s = central ? (1 - 0.6e-12) * radius : local[1];
    const double k = arc.curvature, across = 1 - k * s, square = t * t + s * s;
    const double ratio_squared = k * t * (k * t) + across * across;  // of the distance from the centre to the radius
    const double inverse_ratio = inverse_sqrt(ratio_squared);
    const double d = (k * square - 2 * s) * inverse(1 + ratio_squared * inverse_ratio);
    const Vector<3> slope = inverse_ratio * Vector<3>{square - d * d, t, across};
    const double w = point.weight;
    ROOST_UNROLL
    for (int i = 0; i < 3; ++i) {
      tally[gradient + i] += w * slope[i] * d;
      ROOST_UNROLL
      for (int j = 0; j <= i; ++j) tally[matrix + i * (i + 1) / 2 + j] += w * slope[i] * slope[j];
    }
    tally[cost] += w * d * d;
    const auto raise = [&](int item, double value) {
      tally[item] = (w > 0) & (value > tally[item]) ? value : tally[item];
    };
    raise(outside, d);
    raise(inside, -d);
    if constexpr (D == 3) {
      const double height = dot(point.at - arc.base, normal);
      raise(above, height);
      raise(below, -height);
    }
  }
};

/// The farthest and the nearest point from a place in a plane, each as ± its squared distance and its coordinates.
template <int D>
struct Extremes {
  static constexpr int size = 6, farthest = 0, nearest = 3;
  using Tally = Vector<size>;
  Frame<D> plane;
  Vector<2> center;

  ROOST_INLINE static Tally none() { return {-huge, 0, 0, -huge, 0, 0}; }
  ROOST_INLINE static Tally merge(const Tally& a, const Tally& b) {
    return Tally::each([&](int k) {
      const int i = k - k % 3;
      const bool first = a[i] != b[i] ? a[i] > b[i] : a[i + 1] != b[i + 1] ? a[i + 1] > b[i + 1] : a[i + 2] > b[i + 2];
      return first ? a[k] : b[k];
    });
  }
  ROOST_INLINE void add(Tally& tally, const Point<D>& point) const {
    const Vector<2> local = plane.project(point.at);
    const double square = dot(local - center, local - center);
    ROOST_UNROLL
    for (int i = farthest; i <= nearest; i += nearest) {
      const double key = i == farthest ? square : -square;
      const bool better = (point.weight > 0) & (key > tally[i]);
      tally[i] = better ? key : tally[i];
      tally[i + 1] = better ? local[0] : tally[i + 1];
      tally[i + 2] = better ? local[1] : tally[i + 2];
    }
  }
};

/// Applies a macro to the dimensions and type of every pass, for explicit instantiation.
#define ROOST_EACH_CIRCLE_PASS(apply)                                                                         \
  apply(2, Passing<2>) apply(2, Moments<2>) apply(2, Distances<2>) apply(2, Extremes<2>) apply(3, Passing<3>) \
      apply(3, Moments<3>) apply(3, Distances<3>) apply(3, Extremes<3>)

}  // namespace roost::detail::circle
