// The robust fit, the circles of metrology, and batches.
#include <omp.h>

#include "circle/samples.hpp"

namespace roost::test {
namespace {

using CircleMethods = CircleTest;
ROOST_ON_EACH_DEVICE(CircleMethods);

using Bytes = std::vector<std::uint8_t>;

/// Moves this many of each 20 points well off the circle, and returns which.
Bytes spoil(Coordinates& pairs, const Ring& ring, std::size_t of_twenty, unsigned seed) {
  std::minstd_rand random(seed);
  Bytes spoilt(pairs.size() / 2);
  for (std::size_t k = 0; k < spoilt.size(); ++k) {
    spoilt[k] = 7 * k % 20 < of_twenty;
    while (spoilt[k] && std::abs(std::hypot(pairs[2 * k] - ring.x, pairs[2 * k + 1] - ring.y) - ring.radius) < 0.5) {
      pairs[2 * k] = ring.x + static_cast<double>(random() % 2000) / 100 - 5;
      pairs[2 * k + 1] = ring.y + static_cast<double>(random() % 2000) / 100 - 10;
    }
  }
  return spoilt;
}

TEST_P(CircleMethods, TheRobustFitIsTheCircleOfTheRest) {
  for (const int n : {20, 40, 400, 3000, 30000}) {
    for (const double noise : {0.0, 0.01}) {
      const Ring ring{.noise = noise};
      Coordinates pairs = ring.points(n, n);
      const Bytes spoilt = spoil(pairs, ring, 8, n);
      pairs[0] = 1e12;
      for (const bool spatial : {false, true}) {
        const Placed marks = on_device(Bytes(n, 7));
        const Coordinates triples = in_space(pairs);
        const Points points = spatial ? xyz(triples) : xy(pairs);
        const CircleFit found = fit_circle(points, {.method = robust, .outliers = marks.span()}, device());
        Coordinates weights;
        int false_alarms = 0;
        for (int k = 0; const std::uint8_t mark : marks.read()) {
          ASSERT_TRUE(mark == 1 || (mark == 0 && !spoilt[k])) << n << " " << k;
          false_alarms += mark - spoilt[k++];
          weights.push_back(1 - mark);
        }
        EXPECT_LE(false_alarms, n / 1000);
        EXPECT_NEAR(found.radius, ring.radius, noise + 1e-12);
        EXPECT_TRUE(is_near(found, ring_of(fit_circle(points.weighted(weights), {}, device())), 1e-10));
      }
    }
  }
}

TEST_P(CircleMethods, AGivenDistanceFindsAMinority) {
  const Ring ring{.noise = 0.01};
  Coordinates pairs = ring.points(400);
  const Bytes spoilt = spoil(pairs, ring, 14, 1);
  Bytes marks(400);
  EXPECT_TRUE(is_near(fit_circle(xy(pairs), {robust, 0.06, marks}, device()), ring, 0.01));
  EXPECT_EQ(marks, spoilt);
}

/// The method's measure of a centre, to be made small.
double badness(const Coordinates& pairs, CircleMethod method, double x, double y) {
  double nearest = HUGE_VAL, farthest = 0;
  for (std::size_t k = 0; k < pairs.size(); k += 2) {
    const double distance = std::hypot(pairs[k] - x, pairs[k + 1] - y);
    nearest = std::min(nearest, distance);
    farthest = std::max(farthest, distance);
  }
  return (method == inscribed ? 0 : farthest) - (method == circumscribed ? 0 : nearest);
}

/// Each optimum is midway between two points, or where the bisectors of two pairs cross.
double least_badness(const Coordinates& p, CircleMethod method, const Ring& ring) {
  std::vector<std::array<double, 3>> bisectors;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < p.size(); i += 2) {
    for (std::size_t j = 0; j < i; j += 2) {
      const double x = (p[i] + p[j]) / 2, y = (p[i + 1] + p[j + 1]) / 2, a = p[i] - p[j], b = p[i + 1] - p[j + 1];
      least = std::min(least, badness(p, method, x, y));
      for (const auto& [c, d, level] : bisectors) {
        const double own = a * x + b * y, cx = (own * d - b * level) / (a * d - b * c),
                     cy = (a * level - own * c) / (a * d - b * c);
        if (std::hypot(cx - ring.x, cy - ring.y) < ring.radius) least = std::min(least, badness(p, method, cx, cy));
      }
      bisectors.push_back({a, b, a * x + b * y});
    }
  }
  return least;
}

TEST_P(CircleMethods, MetrologyAgreesWithTryingEveryCentre) {
  for (int seed = 1; seed <= 150; ++seed) {
    const Ring ring{.noise = seed % 2 == 0 ? 0.002 : 0.1};
    const Coordinates pairs = ring.points(5 + seed % 9, seed);
    for (const CircleMethod method : {minimum_zone, inscribed, circumscribed}) {
      const CircleFit found = fit(pairs, method);
      ASSERT_EQ(name(found.status), "ok") << name(method) << " " << seed;
      EXPECT_NEAR(badness(pairs, method, found.center[0], found.center[1]), least_badness(pairs, method, ring), 1e-12)
          << name(method) << " " << seed;
      const double balance =
          (method == inscribed ? 0 : found.max_distance) + (method == circumscribed ? 0 : found.min_distance);
      EXPECT_NEAR(balance, 0, 1e-13);
    }
  }
}

TEST_P(CircleMethods, MetrologyOfALobedProfileProbedUnevenly) {
  Coordinates pairs;
  for (int k = 0; k < 36000; ++k) {
    const double angle = std::numbers::pi * k / 18000, radius = 5 + 0.01 * std::cos(3 * angle);
    for (int repeat = 0; repeat < (k < 3000 ? 4 : 1); ++repeat) {
      pairs.insert(pairs.end(), {3 + radius * std::cos(angle), -2 + radius * std::sin(angle)});
    }
  }
  EXPECT_FALSE(is_near(fit(pairs), {}, 1e-3));
  EXPECT_TRUE(is_near(fit(pairs, minimum_zone), {}, 1e-11));
  EXPECT_TRUE(is_near(fit(pairs, inscribed), {.radius = 4.99}, 1e-11));
  EXPECT_TRUE(is_near(fit(pairs, circumscribed), {.radius = 5.01}, 1e-11));
}

TEST_P(CircleMethods, AnOpenArcHasNoInscribedCircle) {
  for (const double noise : {0.0, 0.01}) {
    const Coordinates pairs = Ring{.noise = noise, .degrees = 120}.points(50);
    EXPECT_EQ(name(fit(pairs, inscribed).status), "open_arc");
    const CircleFit zone = fit(pairs, minimum_zone), squares = fit(pairs);
    EXPECT_LE(zone.max_distance - zone.min_distance, squares.max_distance - squares.min_distance + 1e-13);
    EXPECT_NEAR(fit(pairs, circumscribed).radius, std::hypot(pairs[0] - pairs[98], pairs[1] - pairs[99]) / 2, 1e-13);
  }
}

TEST_P(CircleMethods, ABatchOfAnyLengthsGivesEachSetsOwnFit) {
  Coordinates x, y;
  std::vector<Coordinates> sets;
  std::vector<int> start{0};
  for (int set = 0; set < 300; ++set) {
    const int n = set == 7 ? 60000 : set == 200 ? 20000 : set % 23;
    Coordinates& pairs = sets.emplace_back(Ring{1.0 * set, 2, 1 + 0.1 * set, 0.01}.points(n, set + 1));
    if (set == 10) pairs[3] = NAN;
    for (int k = 0; k < n; ++k) x.push_back(pairs[2 * k]), y.push_back(pairs[2 * k + 1]);
    start.push_back(start.back() + n);
  }
  for (const CircleMethod method : circle_methods) {
    const Placed out = on_device(std::vector<CircleFit>(sets.size()));
    fit_circles(xy(on_device(x).span(), y), sets_from(on_device(start).span()), out.span(), {method}, device());
    for (std::size_t set = 0; const CircleFit& found : out.read()) {
      const CircleFit alone = fit(sets[set], method);
      ASSERT_EQ(name(found.status), set == 10 ? "not_finite" : sets[set].size() < 6 ? "too_few_points" : "ok") << set;
      EXPECT_TRUE(found.status != CircleStatus::ok || is_near(found, ring_of(alone), 1e-9)) << name(method) << set;
      EXPECT_EQ(found.points, alone.points);
      ++set;
    }
  }
}

TEST_P(CircleMethods, ManyEqualSetsWhateverTheThreads) {
  Coordinates pairs;
  for (int set = 0; set < 20000; ++set) {
    for (const double value : Ring{.x = 1.0 * set}.points(12)) pairs.push_back(value);
  }
  for (const CircleMethod method : {taubin, geometric}) {
    for (int set = 0; const CircleFit& found : fit_circles(xy(pairs), sets_of(12), {method}, device())) {
      ASSERT_TRUE(is_near(found, {.x = 1.0 * set++}, 1e-10));
    }
  }
  pairs = Ring{.noise = 0.1}.points(100000);
  const int threads = omp_get_max_threads();
  const CircleFit before = fit(pairs);
  omp_set_num_threads(threads + 1);
  EXPECT_TRUE(is_near(fit(pairs), ring_of(before), 0));
  omp_set_num_threads(threads);
}

TEST_P(CircleMethods, BadArgumentsAreNamed) {
  const Coordinates pairs = Ring().points(10), five(5);
  Bytes marks(9);
  const auto refused = [&](const Points& points, const CircleOptions& options,
                           std::initializer_list<std::string_view> parts) {
    return refuses([&] { return fit_circle(points, options, device()); }, parts);
  };
  EXPECT_TRUE(refused(xy(five), {}, {"5 coordinates"}));
  EXPECT_TRUE(refused(xy(pairs, five), {}, {"20", "5"}));
  EXPECT_TRUE(refused(xy(five, std::vector<float>(5)), {}, {"precision"}));
  EXPECT_TRUE(refused(xy(pairs).weighted(five), {}, {"10 points", "5 weights"}));
  EXPECT_TRUE(refused(xy(pairs), {.outlier_distance = 1}, {"robust"}));
  EXPECT_TRUE(refused(xy(pairs), {robust, -1}, {"outlier_distance"}));
  EXPECT_TRUE(refused(xy(pairs), {robust, 0, marks}, {"10 points", "9"}));
  EXPECT_TRUE(refuses([&] { return fit_circles(xy(pairs), sets_of(3), {}, device()); }, {"10 points", "3"}));
  for (const std::vector<std::int64_t>& start :
       {std::vector<std::int64_t>{0, 7, 5, 10}, {1, 10}, {0, 9}, {0, 99, 10}, {0}}) {
    EXPECT_TRUE(refuses([&] { return fit_circles(xy(pairs), sets_from(start), {}, device()); }, {"starts must"}));
  }
}

}  // namespace
}  // namespace roost::test
