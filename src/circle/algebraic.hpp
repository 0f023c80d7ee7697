// From the moments of points to their plane and their algebraic circles.
#pragma once

#include "circle/passes.hpp"
#include "roost/circle.hpp"

namespace roost::detail::circle {

/// Points as seen from their centroid, in their plane. With r² = x² + y², lengths are in units that give r² a mean
/// of 1.
template <int D>
struct Cloud {
  CircleStatus status = CircleStatus::ok;
  double count = 0, weight = 0;
  Frame<D> plane{};
  double unit = 0;
  double xx = 0, xy = 0, yy = 0, xr = 0, yr = 0, rr = 0;  ///< covariances of x, y and r²
  double height_variance = 0;                             ///< in the caller's units
  bool far_origin = false;                                ///< the moments lost digits, and should be taken again
};

/// Jacobi's method, which keeps small eigenvalues accurate. Leaves them on the diagonal, in falling order.
ROOST_KERNEL inline void diagonalise(Vector<3> (&matrix)[3], Vector<3> (&vectors)[3]) {
  for (int sweep = 0; sweep < 12; ++sweep) {
    bool turned = false;
    ROOST_UNROLL
    for (int pair = 0; pair < 3; ++pair) {
      const int p = pair / 2, q = smaller(pair + 1, 2), r = 3 - p - q;
      const double off = matrix[p][q], gap = matrix[p][p] - matrix[q][q];
      if (gap >= 0 && std::abs(off) <= 1e-17 * std::abs(matrix[p][p])) continue;
      turned = true;
      // The rotation that puts the larger eigenvalue first.
      const double root = std::sqrt(gap * gap + 4 * off * off);
      const Vector<2> turn = gap >= 0 ? Vector<2>{gap + root, 2 * off} : Vector<2>{2 * off, root - gap};
      if (dot(turn, turn) == 0) continue;
      const double scale = inverse_sqrt(dot(turn, turn)), c = scale * turn[0], s = scale * turn[1];
      const double shift = 2 * off * off / (root + std::abs(gap)), high = larger(matrix[p][p], matrix[q][q]);
      matrix[q][q] = smaller(matrix[p][p], matrix[q][q]) - shift;
      matrix[p][p] = high + shift;
      matrix[p][q] = matrix[q][p] = 0;
      const double pr = matrix[p][r], qr = matrix[q][r];
      matrix[p][r] = matrix[r][p] = c * pr + s * qr;
      matrix[q][r] = matrix[r][q] = c * qr - s * pr;
      const Vector<3> first = vectors[p];
      vectors[p] = c * first + s * vectors[q];
      vectors[q] = c * vectors[q] - s * first;
    }
    if (!turned) return;
  }
}

template <int D>
ROOST_KERNEL Cloud<D> cloud_of(const typename Moments<D>::Tally& sums, const Vector<D>& origin, double resolution) {
  using M = Moments<D>;
  Cloud<D> cloud{.count = sums[M::count], .weight = sums[M::weight]};
  const auto failing = [&](CircleStatus status) {
    cloud.status = status;
    return cloud;
  };
  if (cloud.count < 0) return failing(CircleStatus::bad_weight);
  if (cloud.count == 0) return failing(CircleStatus::too_few_points);
  if (!(sums[M::fourth] + cloud.weight <= 1e300)) return failing(CircleStatus::not_finite);

  const double share = inverse(cloud.weight);
  const Vector<D> mean = Vector<D>::each([&](int i) { return share * sums[M::first + i]; });
  Vector<D> covariance[D], pull;  // the second is covariance × mean
  double mean_square = 0, spread = 0;
  ROOST_UNROLL
  for (int i = 0; i < D; ++i) {
    covariance[i] = Vector<D>::each([&](int j) { return share * sums[M::second(i, j)] - mean[i] * mean[j]; });
    pull[i] = dot(covariance[i], mean);
    mean_square += share * sums[M::second(i, i)];
    spread += covariance[i][i];
  }
  cloud.plane = {mean, {1}, {0, 1}};
  cloud.far_origin = dot(mean, mean) > 30 * spread && mean_square > 0;
  const double grain = resolution * resolution * dot(origin + mean, origin + mean) / 4;
  if (cloud.count < 3) return failing(CircleStatus::too_few_points);
  if (spread <= larger(grain, 1e-140)) return failing(CircleStatus::coincident);

  const Vector<D> with_square =
      Vector<D>::each([&](int i) { return share * sums[M::third + i] - mean[i] * mean_square; });
  const double square_variance =
      share * sums[M::fourth] - mean_square * mean_square + 4 * dot(mean, pull - with_square);
  if constexpr (D == 3) {
    Vector<3> axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    diagonalise(covariance, axes);
    cloud.plane = {mean, axes[0], axes[1]};
    cloud.height_variance = larger(covariance[2][2], 0.0);
    spread = covariance[0][0] + covariance[1][1];
  }
  const double scale = inverse_sqrt(spread), scale2 = scale * scale;
  cloud.unit = spread * scale;
  cloud.xx = scale2 * covariance[0][0];
  cloud.xy = scale2 * covariance[0][1];
  cloud.yy = scale2 * covariance[1][1];
  cloud.xr = scale2 * scale * dot(with_square - 2 * pull, cloud.plane.u);
  cloud.yr = scale2 * scale * dot(with_square - 2 * pull, cloud.plane.v);
  cloud.rr = scale2 * scale2 * square_variance;
  const bool is_thin =
      cloud.xx * cloud.yy - cloud.xy * cloud.xy <= 1e-14 + scale2 * grain + resolution * resolution / 4;
  return failing(is_thin ? CircleStatus::collinear : CircleStatus::ok);
}

/// The circle a (t² + s²) + b t + c s + d = 0 of a frame, from its point nearest to the frame's base. The curvature is
/// NaN if there is no such circle.
template <int D>
ROOST_KERNEL Arc<D> arc_from(const Frame<D>& frame, double a, double b, double c, double d) {
  const double slope_squared = b * b + c * c, scale = (a < 0 ? -1 : 1) * inverse_sqrt(slope_squared - 4 * a * d);
  const bool central = slope_squared * scale * scale < 1e-200;
  const double to_unit = central ? 0 : inverse_sqrt(slope_squared);
  const double sign = a < 0 ? to_unit : -to_unit, t = central ? 1 : sign * b, s = sign * c;  // towards the centre
  const double distance = 2 * scale * d * inverse(1 + std::abs(scale) * slope_squared * to_unit);
  const Vector<D> inward = frame.direction(t, s);
  return {{frame.base + distance * inward, frame.direction(s, -t), inward}, 2 * scale * a};
}

/// Minimises the mean of (a (r² - 1) + b x + c y)² with a = 1 (Kåsa 1976), or with 4 a² + b² + c² = 1 (Taubin 1991).
template <int D>
ROOST_KERNEL Arc<D> algebraic_arc(const Cloud<D>& cloud, bool kasa) {
  // Taubin's (2 a, b, c) is the eigenvector of this matrix's least eigenvalue, which Newton's method reaches from
  // below.
  Vector<3> top{cloud.rr / 4, cloud.xr / 2, cloud.yr / 2}, middle{top[1], cloud.xx, cloud.xy},
      bottom{top[2], cloud.xy, cloud.yy};
  Vector<3> solution = cross(middle, bottom);
  for (int step = 0; step < 60 && !kasa; ++step) {
    const Vector<3> first = cross(middle, bottom), second = cross(bottom, top), third = cross(top, middle);
    const double slope = first[0] + second[1] + third[2];
    if (slope < 1e-13) break;  // a double eigenvalue, for which the last vector is as good as any
    solution = first[0] >= larger(second[1], third[2]) ? first : second[1] >= third[2] ? second : third;
    const double rise = dot(top, first) * inverse(slope);
    if (rise < 1e-16) break;
    top[0] -= rise;
    middle[1] -= rise;
    bottom[2] -= rise;
  }
  const double a = solution[0] / 2;
  return arc_from(cloud.plane, a * inverse(cloud.unit), solution[1], solution[2], -a * cloud.unit);
}

template <int D>
ROOST_INLINE bool is_line(const Arc<D>& arc, const Cloud<D>& cloud) {
  return !(arc.curvature * cloud.unit > 1e-10);
}

/// Fills in a circle from an arc that was seen from `origin`. False, with the status, if the arc is a line.
template <int D>
ROOST_KERNEL bool describe(const Arc<D>& arc, const Cloud<D>& cloud, const Vector<D>& origin, Circle& circle) {
  if (is_line(arc, cloud)) {
    circle.status = CircleStatus::collinear;
    return false;
  }
  const Vector<D> center = origin + arc.center(), normal = arc.normal();
  circle.radius = inverse(arc.curvature);
  circle.points = static_cast<std::int64_t>(cloud.count);
  circle.normal[2] = 1;
  double largest = 0;
  ROOST_UNROLL
  for (int k = 0; k < D; ++k) {
    circle.center[k] = center[k];
    if (std::abs(normal[k]) > std::abs(largest)) largest = normal[k];
  }
  ROOST_UNROLL
  for (int k = 0; k < D && D == 3; ++k) circle.normal[k] = (largest < 0 ? -normal[k] : normal[k]) + 0.0;  // never -0
  return true;
}

}  // namespace roost::detail::circle
