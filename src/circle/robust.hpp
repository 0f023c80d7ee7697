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

/// A first gate, with an origin on its circle; it is not set if no circle was found. Given a limit, the circle is the
/// one with the most points within it (Fischler and Bolles 1981). Otherwise it has the least median distance (Rousseeuw
/// 1984).
template <int D, class Set>
ROOST_KERNEL Sight<D> search(Set sample, double limit) {
  // Enough for three good points at least once in all but a millionth of the sets: with half good, or else a quarter.
  const int trials = limit > 0 ? 900 : 104;
  const auto count_within = [&](const Gate<D>& gate) {
    sample.sight.gate = gate;
    return sample.pass(Count())[0];
  };
  const double points = count_within({});
  Sight<D> best;
  // A little over half, as three of them lie on the circle anyway; but never so many that 40% outliers would win.
  const double half = std::floor(points / 2);
  double needed = limit > 0 ? 3 : larger(0.6 * points < half + 2 ? half + 1 : half + 2, 4.0);
  std::uint64_t draws = 0;
  for (int trial = 0; trial < trials && needed <= points; ++trial) {
    Point<D> three[3];
    ROOST_UNROLL
    for (Point<D>& point : three) {
      for (int attempt = 0; attempt < 64; ++attempt) {
        point = sample.point(scramble(draws++) % static_cast<std::uint32_t>(sample.size()));
        if (point.weight > 0) break;
      }
    }
    const Vector<D> a = three[1].at - three[0].at, b = three[2].at - three[0].at, center = circumcenter(a, b);
    Gate<D> gate{.center = three[0].at + center, .radius = std::sqrt(dot(center, center))};
    if (!(gate.radius * gate.radius < 1e14 * dot(a, a))) continue;
    if constexpr (D == 3) gate.normal = inverse_sqrt(dot(cross(a, b), cross(a, b))) * cross(a, b);
    gate.limit = limit > 0 ? limit : best.gate.is_set() ? 0.9 * best.gate.limit : gate.radius;
    const double count = count_within(gate);
    if (count < needed) continue;
    if (limit > 0) needed = count + 1;
    for (double low = least_limit(gate, sample.resolution()); limit == 0 && gate.limit > 1.1 * low;) {
      const double high = gate.limit;
      gate.limit = std::sqrt(low * high);
      if (count_within(gate) >= needed) continue;
      low = gate.limit;
      gate.limit = high;
    }
    best = {three[0].at, gate};
  }
  // Three standard deviations of normal noise with that median, and more for a small sample.
  if (limit == 0) best.gate.limit *= 3 * 1.4826 * (1 + 5 / larger(points - 3, 1.0));
  best.gate.limit = larger(best.gate.limit, least_limit(best.gate, sample.resolution()));
  return best;
}

}  // namespace roost::detail::circle
