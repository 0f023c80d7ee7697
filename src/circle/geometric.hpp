// The geometric fit by Levenberg and Marquardt's method, and the standard errors of a circle.
#pragma once

#include "circle/algebraic.hpp"

namespace roost::detail::circle {

/// L D Lᵀ of the normal equations' matrix, with its diagonal raised by `damping` times itself.
class NormalMatrix {
 public:
  ROOST_INLINE NormalMatrix(const double* lower, double damping) {
    const double raised = 1 + damping;
    inverse_pivot_[0] = inverse(raised * lower[0]);
    l10_ = lower[1] * inverse_pivot_[0];
    l20_ = lower[3] * inverse_pivot_[0];
    inverse_pivot_[1] = inverse(raised * lower[2] - l10_ * lower[1]);
    const double rest = lower[4] - l20_ * lower[1];
    l21_ = rest * inverse_pivot_[1];
    inverse_pivot_[2] = inverse(raised * lower[5] - l20_ * lower[3] - l21_ * rest);
  }

  [[nodiscard]] ROOST_INLINE Vector<3> solve(Vector<3> x) const {
    x[1] -= l10_ * x[0];
    x[2] -= l20_ * x[0] + l21_ * x[1];
    x = x * inverse_pivot_;
    x[1] -= l21_ * x[2];
    x[0] -= l10_ * x[1] + l20_ * x[2];
    return x;
  }

 private:
  Vector<3> inverse_pivot_;
  double l10_, l20_, l21_;
};

template <int D>
struct Measured {
  Arc<D> arc;
  typename Distances<D>::Tally sums;
  bool converged = true;
};

/// Measures the distances to `arc`, after moving it to their least squares if `refine` says so.
template <int D, class Set>
ROOST_KERNEL Measured<D> measure(Set& set, const Cloud<D>& cloud, Arc<D> arc, bool refine) {
  using P = Distances<D>;
  const double rounding = 1e-15 * cloud.unit * std::sqrt(cloud.weight);  // of the root of the cost
  Measured<D> best{};
  double damping = 0, last_gain = huge;
  for (int step = 0; step < 500; ++step) {
    const typename P::Tally sums = set.pass(P(arc));
    if (!refine) return {arc, sums};
    const double rise = step == 0 ? -huge : sums[P::cost] - best.sums[P::cost];
    const double noise = 1e-14 * best.sums[P::cost] + rounding * std::sqrt(best.sums[P::cost]);
    const bool accepted = rise <= noise;
    if (accepted) best = {arc, sums};
    damping = accepted ? (damping > 1e-6 ? damping / 10 : 0) : larger(10 * damping, 1e-5);

    const Vector<3> downhill = Vector<3>::each([&](int k) { return -best.sums[P::gradient + k]; });
    Vector<3> change = NormalMatrix(&best.sums[P::matrix], 0).solve(downhill);
    const double gain = std::abs(dot(change, downhill));
    // Near the end the cost cannot show progress, but the gain that a step promises still can.
    if (damping > 1e9 || (accepted && rise >= -noise && gain >= last_gain)) return best;
    last_gain = gain;
    const bool is_last = gain <= 1e-18 * best.sums[P::cost] + 1000 * rounding * rounding;
    if (damping > 0 && !is_last) change = NormalMatrix(&best.sums[P::matrix], damping).solve(downhill);
    const double curvature = best.arc.curvature;
    arc = arc_from(best.arc, curvature / 2 + change[0], change[1], -1 - curvature * change[2], change[2]);
    if (is_last) return {arc, best.sums};
  }
  best.converged = false;
  return best;
}

template <int D>
ROOST_KERNEL void add_statistics(const Measured<D>& measured, const Cloud<D>& cloud, CircleFit& fit) {
  using P = Distances<D>;
  const typename P::Tally& sums = measured.sums;
  const Arc<D>& arc = measured.arc;
  fit.rms = std::sqrt(sums[P::cost] * inverse(cloud.weight));
  fit.max_distance = sums[P::outside];
  fit.min_distance = -sums[P::inside];
  if constexpr (D == 3) fit.flatness = sums[P::above] + sums[P::below];
  if (cloud.count == 3) return;

  // How the radius and the centre, along the arc's u and v, change with the unknowns.
  const Vector<3> of_radius{-2 * fit.radius * fit.radius, 0, 0}, of_u{0, -fit.radius, 0}, of_v{of_radius[0], 0, 1};
  const NormalMatrix matrix(&sums[P::matrix], 0);
  const double freedom = inverse(cloud.count - 3), noise = sums[P::cost] * freedom;
  const auto variance = [&](const Vector<3>& slope) { return noise * std::abs(dot(slope, matrix.solve(slope))); };
  const auto error = [](double square) { return square <= huge ? std::sqrt(square) : huge; };
  fit.radius_error = error(variance(of_radius));
  Vector<D> tilt{};
  if constexpr (D == 3) {
    const Vector<2> at = inverse(cloud.unit) * cloud.plane.project(arc.center());
    const double of_height =
        cloud.height_variance * freedom * (1 + at[0] * at[0] / cloud.xx + at[1] * at[1] / cloud.yy);
    tilt = of_height * arc.normal() * arc.normal();
  }
  ROOST_UNROLL
  for (int k = 0; k < D; ++k) fit.center_error[k] = error(variance(arc.u[k] * of_u + arc.v[k] * of_v) + tilt[k]);
}

}  // namespace roost::detail::circle
