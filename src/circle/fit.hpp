// Every method, written once for any kind of set. The host runs this over a large set, with a kernel for each pass, and
// a team of GPU threads runs all of it over a small one. A set has
//   sight          how its passes see the points
//   anchor()       puts the origin on its first point
//   pass(pass)     the tally of its points
//   sample()       a set of at most sample_size of them, whose point(k) can be read
//   size(), resolution()
#pragma once

#include "circle/batch.hpp"
#include "circle/geometric.hpp"
#include "circle/metrology.hpp"
#include "circle/robust.hpp"

namespace roost::detail::circle {

/// The methods that a kernel is compiled for. Leaving some out frees registers.
enum class Scope : std::uint8_t { one_pass, algebraic, least_squares, all };

ROOST_INLINE Scope scope_of(const Goal& goal) {
  if (is_algebraic(goal.method)) return goal.distances ? Scope::algebraic : Scope::one_pass;
  return goal.method == CircleMethod::geometric ? Scope::least_squares : Scope::all;
}

/// The moments, from an origin that is near enough to the points.
template <int D, class Set>
ROOST_KERNEL Cloud<D> survey(Set& set, typename Moments<D>::Tally& sums) {
  for (int attempt = 0;; ++attempt) {
    sums = set.pass(Moments<D>());
    const Cloud<D> cloud = cloud_of<D>(sums, set.sight.origin, set.resolution());
    if (!cloud.far_origin || attempt == 3) return cloud;
    set.sight.origin += cloud.plane.base;
  }
}

/// The gate around a robust fit. Its limit is 3.5 standard deviations, widened for few points as Student's t is.
template <int D>
ROOST_KERNEL Gate<D> gate_around(const Measured<D>& fit, const Cloud<D>& cloud, const Vector<D>& origin, double limit,
                                 double resolution) {
  Gate<D> gate{origin + fit.arc.center(), fit.arc.normal(), 1 / fit.arc.curvature, limit};
  const double freedom = larger(cloud.count - 3, 1.0);
  const double variance = (fit.sums[Distances<D>::cost] / cloud.weight + cloud.height_variance) * cloud.count / freedom;
  if (limit == 0) gate.limit = 3.5 * (1 + (3 + 12 / freedom) / freedom) * std::sqrt(variance);
  gate.limit = larger(gate.limit, least_limit(gate, resolution));
  return gate;
}

ROOST_INLINE CircleFit failure(CircleStatus status) {
  CircleFit fit;
  fit.status = status;
  return fit;
}

/// Afterwards the set's gate stops the outliers.
template <int D, Scope Methods, class Set>
ROOST_KERNEL CircleFit fit_set(Set& set, const Goal& goal) {
  const CircleMethod method = goal.method;
  if (set.size() < 3) return failure(CircleStatus::too_few_points);
  const bool robust = Methods == Scope::all && method == CircleMethod::robust;
  const bool by_extremes = Methods == Scope::all && method > CircleMethod::robust;
  const bool refine = Methods > Scope::algebraic && !is_algebraic(method);
  const bool distances = Methods > Scope::one_pass && goal.distances;
  set.anchor();
  Cloud<D> cloud;
  Measured<D> measured;
  double count_before = 0;
  for (int round = 0;; ++round) {
    typename Moments<D>::Tally sums;
    cloud = survey<D>(set, sums);
    // One wild point can make the rest look like a line.
    if (robust && round == 0 && cloud.count > 3 && cloud.status != CircleStatus::not_finite) {
      const Sight<D> found = search<D>(set.sample(), goal.outlier_distance);
      if (found.gate.is_set()) set.sight = found;
      if (found.gate.is_set()) continue;
    }
    if (cloud.status != CircleStatus::ok) return failure(cloud.status);
    measured.arc = algebraic_arc(cloud, method == CircleMethod::kasa);
    if (!distances || (by_extremes && method == CircleMethod::circumscribed)) break;
    measured = measure(set, cloud, measured.arc, refine);
    if (!robust || round == 0 || round == 20 || cloud.count == count_before) break;
    count_before = cloud.count;
    set.sight.gate = gate_around(measured, cloud, set.sight.origin, goal.outlier_distance, set.resolution());
  }
  if (by_extremes) {
    const CircleStatus status = move_to_extremes(set, method, cloud, measured.arc);
    if (status != CircleStatus::ok) return failure(status);
    measured = measure(set, cloud, measured.arc, false);
  }
  if (!measured.converged) return failure(CircleStatus::not_converged);
  CircleFit fit;
  if (describe(measured.arc, cloud, set.sight.origin, fit) && distances) add_statistics(measured, cloud, fit);
  return fit;
}

}  // namespace roost::detail::circle
