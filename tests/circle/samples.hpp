// Points on circles, for the tests.
#pragma once

#include <numbers>
#include <random>

#include "roost/circle.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {

using Coordinates = std::vector<double>;
using enum CircleMethod;

inline constexpr std::array circle_methods{geometric, taubin, kasa, robust, minimum_zone, inscribed, circumscribed};

struct Ring {
  double x = 3, y = -2, radius = 5;
  double noise = 0, degrees = 360;

  /// Evenly spaced, as x0, y0, x1, y1, ...
  [[nodiscard]] Coordinates points(int n, unsigned seed = 1) const {
    std::minstd_rand random(seed);
    std::normal_distribution<double> normal;
    Coordinates pairs;
    for (int k = 0; k < n; ++k) {
      const double angle = seed + degrees / 180 * std::numbers::pi * k / n, distance = radius + noise * normal(random);
      pairs.push_back(x + distance * std::cos(angle));
      pairs.push_back(y + distance * std::sin(angle));
    }
    return pairs;
  }
};

inline testing::AssertionResult is_near(const Circle& found, const Ring& ring, double tolerance) {
  const double error = std::hypot(found.center[0] - ring.x, found.center[1] - ring.y, found.radius - ring.radius);
  if (found.status == CircleStatus::ok && error <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << name(found.status) << ", centre " << found.center[0] << ", " << found.center[1]
                                     << ", radius " << found.radius << ", off by " << error;
}

inline Ring ring_of(const Circle& circle) { return {circle.center[0], circle.center[1], circle.radius}; }

/// A rotation and a shift that take the plane into space.
inline std::array<double, 3> in_space(double x, double y, double z) {
  return {(2 * x - y + 2 * z) / 3 + 10, (2 * x + 2 * y - z) / 3 - 20, (-x + 2 * y + 2 * z) / 3 + 30};
}

/// With these heights above the plane in turn.
inline Coordinates in_space(const Coordinates& pairs, const Coordinates& heights = {0}) {
  Coordinates triples;
  for (std::size_t k = 0; k < pairs.size() / 2; ++k) {
    for (const double value : in_space(pairs[2 * k], pairs[2 * k + 1], heights[k % heights.size()]))
      triples.push_back(value);
  }
  return triples;
}

class CircleTest : public OnDevice {
 protected:
  CircleFit fit(const Coordinates& pairs, CircleMethod method = geometric) {
    return fit_circle(xy(pairs), {method}, device());
  }
};

}  // namespace roost::test
