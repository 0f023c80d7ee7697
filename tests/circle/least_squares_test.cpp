#include <Eigen/Core>
#include <Eigen/LU>

#include "circle/samples.hpp"
#include "roost/table.hpp"
#include "support/files.hpp"

namespace roost::test {
namespace {

using Circles = CircleTest;
ROOST_ON_EACH_DEVICE(Circles);

/// Checks a fit against the textbook form in centre and radius: a Gauss-Newton step in long double must not move it.
void expect_least_squares(const CircleFit& fit, const Coordinates& pairs, const Coordinates& weights = {}) {
  using Vector = Eigen::Matrix<long double, 3, 1>;
  ASSERT_EQ(name(fit.status), "ok");
  Eigen::Matrix<long double, 3, 3> normal = Eigen::Matrix<long double, 3, 3>::Zero();
  Vector gradient = Vector::Zero();
  long double cost = 0, total = 0, least = INFINITY, most = -INFINITY;
  const std::size_t n = pairs.size() / 2;
  for (std::size_t k = 0; k < n; ++k) {
    const long double x = pairs[2 * k] - 1.0L * fit.center[0], y = pairs[2 * k + 1] - 1.0L * fit.center[1];
    const long double length = std::hypot(x, y), d = length - fit.radius, w = weights.empty() ? 1 : weights[k];
    const std::array<long double, 3> slope{x / length, y / length, 1};
    for (int i = 0; i < 9; ++i) normal.data()[i] += w * slope[i / 3] * slope[i % 3];
    for (int i = 0; i < 3; ++i) gradient.data()[i] += w * d * slope[i];
    cost += w * d * d;
    total += w;
    least = std::min(least, d);
    most = std::max(most, d);
  }
  const Eigen::Matrix<long double, 3, 3> inverse = normal.inverse();
  EXPECT_LT((inverse * gradient).norm(), 1e-9 * fit.radius);
  EXPECT_NEAR(fit.rms, std::sqrt(cost / total), 1e-8 * fit.rms);
  EXPECT_NEAR(fit.min_distance, least, 1e-7 * fit.rms);
  EXPECT_NEAR(fit.max_distance, most, 1e-7 * fit.rms);
  const std::array errors{fit.center_error[0], fit.center_error[1], fit.radius_error};
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(errors[i], std::sqrt(cost / (n - 3) * inverse(i, i)), 1e-6 * errors[i]);
}

TEST_P(Circles, GanderGolubAndStrebel) {
  const Coordinates six{1, 7, 2, 6, 5, 8, 7, 7, 9, 5, 3, 7};
  EXPECT_TRUE(is_near(fit(six), {4.739782410906, 2.983532699292, 4.714226037792}, 1e-9));
  EXPECT_TRUE(is_near(fit(six, kasa), {4.742331, 3.835123, 4.108762}, 1e-6));
  EXPECT_TRUE(is_near(fit(six, taubin), {4.613933, 2.795209, 4.879213}, 1e-6));
  expect_least_squares(fit(six), six);
}

TEST_P(Circles, OnePassGivesTheAlgebraicCircleAlone) {
  const Coordinates pairs = Ring{.noise = 0.1}.points(101);
  const Placed unaligned = on_device(pairs);
  for (const std::span<const double> points :
       {std::span(pairs), std::span<const double>(unaligned.span().subspan(1, 200))}) {
    const CircleFit quick = fit_circle(xy(points), {.method = taubin, .distances = false}, device());
    EXPECT_TRUE(is_near(quick, ring_of(fit_circle(xy(points), {taubin}, device())), 1e-13));
    EXPECT_EQ(quick.rms, 0);
  }
  EXPECT_TRUE(refuses([&] { return fit_circle(xy(pairs), {.distances = false}, device()); }, {"geometric"}));
}

TEST_P(Circles, NistSets) {
  ROOST_NEED_SHARED_DATA();
  int sets = 0;
  for (const auto& row : shared_index("circles")) {
    const std::filesystem::path path = shared_data() / "circles" / row.at("file");
    if (path.extension() != ".ds") continue;
    const io::Table points = io::read_table(path);
    const Coordinates answer = io::read_table(std::filesystem::path(path).replace_extension(".fit")).doubles();
    const CircleFit found = fit_circle(xyz(points.doubles()), {}, device());
    EXPECT_NEAR(found.radius, answer[6] / 2, 1e-9 * found.radius) << path;
    for (int k = 0; k < 3; ++k) {
      EXPECT_NEAR(found.center[k], answer[k], 1e-9 * found.radius) << path;
      EXPECT_NEAR(found.normal[k], std::abs(answer[3 + k]), 1e-12) << path;
    }
    ++sets;
  }
  EXPECT_GT(sets, 0);
}

TEST_P(Circles, NoisyArcsOfAnySizeWithAndWithoutWeights) {
  for (const int n : {5, 33, 1000, 40001}) {
    for (const double degrees : {360, 90, 5}) {
      const Coordinates pairs = Ring{.noise = 1e-6 * degrees * degrees, .degrees = degrees}.points(n, n);
      Coordinates weights(n);
      for (int k = 0; k < n; ++k) weights[k] = 0.5 + k % 7;
      SCOPED_TRACE(std::to_string(n) + " points over " + std::to_string(degrees));
      expect_least_squares(fit(pairs), pairs);
      expect_least_squares(fit_circle(xy(pairs).weighted(weights), {}, device()), pairs, weights);
    }
  }
}

TEST_P(Circles, TheLinearFitShrinksAShortArcAndTheDefaultDoesNot) {
  const Ring ring{.noise = 1e-3, .degrees = 5};
  const Coordinates pairs = ring.points(20000);
  EXPECT_TRUE(is_near(fit(pairs), ring, 5 * fit(pairs).radius_error));
  EXPECT_LT(fit(pairs, kasa).radius, 0.8 * ring.radius);
}

TEST_P(Circles, AsAccurateAsTheDataAllow) {
  for (const CircleMethod method : circle_methods) {
    SCOPED_TRACE(name(method));
    const Ring mapped{5e6, 4e6, 0.01};
    for (const int n : {100, 20000}) EXPECT_TRUE(is_near(fit(mapped.points(n), method), mapped, 3e-9));
    EXPECT_TRUE(is_near(fit(Ring().points(3), method), {}, 1e-13));
    for (const double scale : {1e-60, 1e60}) {
      EXPECT_TRUE(is_near(fit(Ring{scale, 0, scale}.points(9), method), {scale, 0, scale}, 1e-13 * scale));
    }
    const Coordinates exact = Ring{1000, 2000, 1}.points(500);
    const std::vector<float> rounded(exact.begin(), exact.end());
    EXPECT_TRUE(is_near(fit_circle(xy(rounded), {method}, device()), {1000, 2000, 1}, 2e-4));
    if (method < inscribed) {
      EXPECT_TRUE(is_near(fit(Ring{.degrees = 5}.points(50), method), {}, 1e-9));
    }
  }
}

TEST_P(Circles, APointOnTheCentreDoesNotHoldIt) {
  const Coordinates five{1, 0, -1, 0, 0, 1, 0, -1, 0, 0};
  const CircleFit found = fit(five);
  expect_least_squares(found, five);
  EXPECT_LT(found.rms, 0.35);  // the circle about that point has 0.4
  EXPECT_NEAR(fit(five, kasa).min_distance, -std::sqrt(0.8), 1e-11);
}

TEST_P(Circles, PointsNearAPlaneInSpace) {
  for (const int n : {40, 20000}) {
    const Coordinates pairs = Ring{.noise = 1e-3}.points(n), triples = in_space(pairs, {1e-5, -1e-5});
    for (const CircleMethod method : circle_methods) {
      SCOPED_TRACE(name(method));
      const CircleFit flat = fit(pairs, method), found = fit_circle(xyz(triples), {method}, device());
      const std::array center = in_space(flat.center[0], flat.center[1], 0);
      for (int k = 0; k < 3; ++k) EXPECT_NEAR(found.center[k], center[k], 1e-7);
      EXPECT_NEAR(std::abs(2 * found.normal[0] - found.normal[1] + 2 * found.normal[2]), 3, 1e-12);
      EXPECT_NEAR(found.radius, flat.radius, 1e-7);
      EXPECT_NEAR(found.flatness, 2e-5, 1e-7);
      EXPECT_NEAR(found.rms, flat.rms, 1e-7);
    }
  }
}

TEST_P(Circles, EachFailureHasItsStatusAndNoNan) {
  const double nan = std::nan("");
  const std::vector<std::pair<Coordinates, std::string_view>> cases{
      {{}, "too_few_points"},
      {{1, 2, 3, 4}, "too_few_points"},
      {{1, 2, 1, 2, 1, 2, 1, 2}, "coincident"},
      {{0.1, 0.3, 0.2, 0.6, 0.3, 0.9, 0.7, 2.1}, "collinear"},
      {{0, 0, 1, 1, 0, 0, 1, 1}, "collinear"},
      {{5e6 + 0.001, 4e6 + 0.003, 5e6 + 0.002, 4e6 + 0.006, 5e6 + 0.003, 4e6 + 0.009}, "collinear"},
      {{nan, 0, 1, 0, 0, 1, -1, 0}, "not_finite"},
      {{0, -1, 1, 0, 0, 1, -1, HUGE_VAL}, "not_finite"}};
  for (const auto& [pairs, status] : cases) {
    for (const CircleMethod method : circle_methods) {
      const CircleFit found = fit(pairs, method);
      EXPECT_EQ(name(found.status), status) << name(method);
      EXPECT_EQ(found.radius + found.center[0] + found.rms + found.radius_error, 0);
    }
  }
  EXPECT_EQ(name(fit_circle(xyz(in_space({0, 0, 1, 2, 2, 4, 5, 10})), {}, device()).status), "collinear");
  EXPECT_EQ(name(fit_circle(xy(Ring().points(4)).weighted(Coordinates{1, 1, -1, 1}), {}, device()).status),
            "bad_weight");
}

TEST_P(Circles, AWeightOfZeroHidesAnyPoint) {
  for (const int n : {10, 20000}) {
    for (const double junk : {std::nan(""), 1e30}) {
      const Ring ring{5e6, 4e6, 1};
      Coordinates pairs = ring.points(n);
      std::vector<float> weights(n, 1);
      pairs[0] = junk;
      weights[0] = 0;
      for (const CircleMethod method : circle_methods) {
        const CircleFit found = fit_circle(xy(pairs).weighted(weights), {method}, device());
        EXPECT_TRUE(is_near(found, ring, 1e-8)) << name(method);
        EXPECT_EQ(found.points, n - 1);
      }
    }
  }
}

TEST_P(Circles, PointsInPiecesGiveTheSameCircle) {
  const Coordinates pairs = Ring{5e6, 4e6, 2, 0.01, 120}.points(30000), triples = in_space(pairs, {1e-3, -1e-3});
  for (const Points& all : {xy(pairs), xyz(triples)}) {
    CircleAccumulator pieces(device());
    EXPECT_EQ(name(pieces.circle().status), "too_few_points");
    std::span<const double> rest = all.dimensions == 2 ? pairs : triples;
    for (const int count : {1, 0, 2, 997, 29000}) {
      pieces.add({all.dimensions, {rest.first(count * all.dimensions)}});
      rest = rest.subspan(count * all.dimensions);
    }
    EXPECT_TRUE(refuses([&] { pieces.add({all.dimensions, {Coordinates(6, NAN)}}); }, {"NaN"}));
    EXPECT_TRUE(refuses([&] { pieces.add({5 - all.dimensions, {Coordinates(6)}}); }, {"dimensions"}));
    EXPECT_TRUE(refuses([&] { return pieces.circle(geometric); }, {"taubin"}));
    for (const CircleMethod method : {taubin, kasa}) {
      EXPECT_TRUE(is_near(pieces.circle(method), ring_of(fit_circle(all, {method}, device())), 3e-9));
    }
    EXPECT_EQ(pieces.circle().points, 30000);
  }
}

}  // namespace
}  // namespace roost::test
