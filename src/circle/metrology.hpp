// The reference circles of ISO 12181 that go by extremes. Each pass finds the points that a trial centre fits worst.
#pragma once

#include "circle/algebraic.hpp"
#include "circle/robust.hpp"
#include "circle/zone_model.hpp"

namespace roost::detail::circle {

/// In a plane's coordinates.
struct Disc {
  Vector<2> center;
  double radius;
  CircleStatus status = CircleStatus::ok;
};

/// The farthest and the nearest point from a centre.
struct Reach {
  Vector<2> point[2];
  double distance[2];
};

template <int D, class Set>
ROOST_KERNEL Reach reach_from(Set& set, const Frame<D>& plane, const Vector<2>& center) {
  const Vector<6> found = set.pass(Extremes<D>{plane, center});
  return {{{found[1], found[2]}, {found[4], found[5]}}, {std::sqrt(found[0]), std::sqrt(-found[3])}};
}

/// Keeps the two or three points that fix the circle, and trades one for the farthest (Elzinga and Hearn 1972).
template <int D, class Set>
ROOST_KERNEL Disc circumscribed(Set& set, const Frame<D>& plane) {
  Vector<2> support[3] = {};
  Disc trial{}, best{.radius = huge};
  for (int step = 0; step < 100; ++step) {
    const Reach reach = reach_from(set, plane, trial.center);
    if (reach.distance[0] < best.radius) best = {trial.center, reach.distance[0]};
    if (best.radius <= trial.radius * (1 + 1e-14)) break;
    const Vector<2> newest = reach.point[0];
    if (step == 0) support[0] = support[1] = support[2] = newest;
    const Vector<2> old[3] = {support[0] - newest, support[1] - newest, support[2] - newest};
    const Vector<2> kept[3] = {support[0], support[1], support[2]};
    double least = huge;
    for (int i = 0; i < 3; ++i) {
      for (int j = i; j < 3; ++j) {
        const Vector<2> center = i == j ? 0.5 * old[i] : circumcenter(old[i], old[j]);
        double square = dot(center, center);
        for (const Vector<2>& point : old) square = larger(square, dot(point - center, point - center));
        if (!(square < least)) continue;
        least = square;
        trial = {newest + center, std::sqrt(square)};
        support[0] = kept[i];
        support[1] = kept[j];
      }
    }
    support[2] = newest;
  }
  return best;
}

/// The minimum zone or, without its outer circle, an inscribed circle, by a bundle method with a trust region. The
/// least-squares circle is at the plane's base and has this radius.
template <int D, class Set>
ROOST_KERNEL Disc narrowest(Set& set, const Frame<D>& plane, double radius, bool with_outer, const Vector<2>& start,
                            Contacts (&contacts)[2]) {
  Disc best{start};
  Move move{};
  double width = huge, trust = 0;
  for (int step = 0; step < 400; ++step) {
    const Vector<2> trial = best.center + move.step;
    const Reach reach = reach_from(set, plane, trial);
    const bool new_outer = with_outer && contacts[0].add(reach.point[0], step);
    const bool learned = contacts[1].add(reach.point[1], step) || new_outer;
    const double found = (with_outer ? reach.distance[0] : 0) - reach.distance[1];
    const double rounding = 2e-15 * reach.distance[0];
    if (step == 0) trust = larger(reach.distance[0] - reach.distance[1], 1e-6 * radius);
    if (step == 0 || found <= width - 0.1 * (width - move.width)) {
      if (larger(std::abs(move.step[0]), std::abs(move.step[1])) > 0.99 * trust) trust *= 2;
      best = {trial, with_outer ? (reach.distance[0] + reach.distance[1]) / 2 : reach.distance[1]};
      width = found;
    } else if (!learned || step % 16 == 15) {
      trust /= 4;
    }
    if (!with_outer && dot(best.center, best.center) > radius * radius) return {.status = CircleStatus::open_arc};
    if (best.radius > 1e4 * radius) return {.status = CircleStatus::collinear};
    move = best_move(contacts, best.center, trust, step + 1);
    if (width - move.width <= rounding) return best;
  }
  return {.status = CircleStatus::not_converged};
}

/// Rolls a disc out through the gap from a to b, to their right. Returns the centre of the first
/// place where it holds no point, or has radius 0 if the gap narrows to a third of a turn first.
template <int D, class Set>
ROOST_KERNEL Disc room_beyond(Set& set, const Frame<D>& plane, Vector<2> a, Vector<2> b, double radius) {
  for (int step = 0; step < 30 && dot(b - a, b - a) > 3 * radius * radius; ++step) {
    const double gap = dot(b - a, b - a), depth = std::sqrt(larger(radius * radius / gap - 0.25, 0.0)) + 2e-8;
    const Vector<2> center = 0.5 * (a + b) + depth * Vector<2>{b[1] - a[1], a[0] - b[0]};
    const Reach reach = reach_from(set, plane, center);
    if (reach.distance[1] >= radius) return {center, radius};
    const Vector<2> hit = reach.point[1];
    (dot(hit - a, hit - a) < dot(hit - b, hit - b) ? a : b) = hit;
  }
  return {};
}

/// Two contacts that are nearly opposite can have a local optimum on each side, so the search goes on beyond them.
template <int D, class Set>
ROOST_KERNEL Disc inscribed(Set& set, const Frame<D>& plane, double radius) {
  Disc best{}, start{.radius = radius};
  Vector<2> touching[3] = {};
  for (int side = 3, round = 0; start.radius > 0 && round < 30; ++round) {
    Contacts contacts[2];
    const Disc found = narrowest(set, plane, radius, false, start.center, contacts);
    if (round == 0 && found.status != CircleStatus::ok) return found;
    if (round == 0 || found.radius > best.radius * (1 + 1e-14)) {
      best = found;
      contacts[1].nearest_three(best.center, touching);
      side = 0;
    }
    for (start = {}; side < 3 && start.radius == 0; ++side) {
      start = room_beyond(set, plane, touching[side], touching[(side + 1) % 3], best.radius);
    }
  }
  return best;
}

/// Moves the least-squares arc to the method's circle. For the circumscribed one, any arc in the plane will do.
template <int D, class Set>
ROOST_KERNEL CircleStatus move_to_extremes(Set& set, CircleMethod method, const Cloud<D>& cloud, Arc<D>& arc) {
  const bool encloses = method == CircleMethod::circumscribed;
  if (!encloses && is_line(arc, cloud)) return CircleStatus::collinear;
  const Frame<D> plane{encloses ? cloud.plane.base : arc.center(), arc.u, arc.v};
  Contacts contacts[2];
  const Disc disc = encloses                            ? circumscribed(set, plane)
                    : method == CircleMethod::inscribed ? inscribed(set, plane, 1 / arc.curvature)
                                                        : narrowest(set, plane, 1 / arc.curvature, true, {}, contacts);
  arc.base = plane.base + plane.direction(disc.center[0], disc.center[1] - disc.radius);
  arc.curvature = 1 / disc.radius;
  return disc.status;
}

}  // namespace roost::detail::circle
