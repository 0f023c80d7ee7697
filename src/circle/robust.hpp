// Finds the circle that most points lie near, by trying circles through three of them.
#pragma once

#include "circle/passes.hpp"

namespace roost::detail::circle {

/// The centre of the circle through 0, a and b. It is not finite if they are on a line.
template <int D>
ROOST_INLINE Vector<D> circumcenter(const Vector<D>& a, const Vector<D>& b) {
  const Vector<D> across = b - dot(a, b) / dot(a, a) * a;
  return 0.5 * (a + dot(b, b - a) / dot(across, across) * across);
}

/// The closest that coordinates of this resolution can be trusted to lie to the gate's circle.
template <int D>
ROOST_INLINE double least_limit(const Gate<D>& gate, double resolution) {
  return (2 * resolution + 1e-14) * (std::sqrt(dot(gate.center, gate.center)) + gate.radius);
}

/// The circle through three points of the sample, with the first as its origin; not set if they are on a line.
template <int D, class Set>
ROOST_KERNEL Sight<D> through_three(const Set& sample, std::uint64_t& draws) {
  Point<D> three[3];
  ROOST_UNROLL
  for (Point<D>& point : three) {
    for (int attempt = 0; attempt < 64; ++attempt) {
      point = sample.point(static_cast<int>(std::uint64_t{scramble(draws++)} * sample.size() >> 32));
      if (point.weight > 0) break;
    }
  }
  const Vector<D> a = three[1].at - three[0].at, b = three[2].at - three[0].at, center = circumcenter(a, b);
  Gate<D> gate{.center = three[0].at + center, .radius = std::sqrt(dot(center, center))};
  if (!(gate.radius * gate.radius < 1e14 * dot(a, a))) return {};
  if constexpr (D == 3) gate.normal = inverse_sqrt(dot(cross(a, b), cross(a, b))) * cross(a, b);
  return {three[0].at, gate};
}

/// Enough trials for three good points at least once in all but a millionth of the sets, if this share is good.
ROOST_INLINE int trials_for(double share) { return static_cast<int>(14 / (share * share * share)) + 1; }

/// A first gate, with an origin on its circle; it is not set if no circle was found. Given a limit, the circle is the
/// one with the most points within it (Fischler and Bolles 1981). Otherwise it has the least median distance (Rousseeuw
/// 1984), which a bisection finds for each circle that beats the best.
template <int D, class Set>
ROOST_KERNEL Sight<D> search(Set sample, double limit) {
  sample.sight = {};
  const double points = sample.pass(Passing<D>{{}, {.limit = huge}})[0];
  // A little over half, as three of them lie on the circle anyway; but never so many that 40% outliers would win.
  const double half = std::floor(points / 2);
  double needed = limit > 0 ? 3 : larger(0.6 * points < half + 2 ? half + 1 : half + 2, 4.0);
  int trials = trials_for(limit > 0 ? 0.25 : 0.5);
  Sight<D> best, tried;
  double too_tight = huge;  // for the best circle
  std::uint64_t draws = 0;
  // One pass a turn, for a trial or for a bisection, so that the sets that share a warp of a GPU stay in step.
  for (int trial = 0; needed <= points;) {
    const bool bisects = best.gate.limit / 1.1 > too_tight;
    if (bisects) {
      tried.gate.limit = larger(std::sqrt(too_tight * best.gate.limit), best.gate.limit / 8);
    } else {
      if (trial++ >= trials) break;
      tried = through_three<D>(sample, draws);
      tried.gate.limit = limit > 0 ? limit : best.gate.is_set() ? 0.9 * best.gate.limit : tried.gate.radius;
    }
    const double count = sample.pass(Passing<D>{{}, tried.gate})[0];
    if (count < needed || !tried.gate.is_set()) {
      if (bisects) too_tight = tried.gate.limit;
      continue;
    }
    best = tried;
    if (limit > 0) {
      needed = count + 1;
      // Three good points need not give a good circle, so the trials do not fall below those for a good half.
      trials = trials_for(smaller(larger((count - 3) / points, 0.25), 0.5));
    } else if (!bisects) {
      too_tight = least_limit(best.gate, sample.resolution());
    }
  }
  // Three standard deviations of normal noise with that median, and more for a small sample.
  if (limit == 0) best.gate.limit *= 3 * 1.4826 * (1 + 5 / larger(points - 3, 1.0));
  best.gate.limit = larger(best.gate.limit, least_limit(best.gate, sample.resolution()));
  return best;
}

}  // namespace roost::detail::circle
