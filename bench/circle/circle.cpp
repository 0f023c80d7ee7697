// Times circle fits through C++, on points that are on the device: roost_circle_bench [DIVISOR]
#include "roost/circle.hpp"

#include <cmath>
#include <numbers>
#include <random>
#include <stdexcept>

#include "compare/timing.hpp"

namespace roost::bench {

namespace {

/// At random angles on a circle of radius 5, with noise of 1% of that.
std::vector<double> noisy_points(int dimensions) {
  std::minstd_rand random(1);
  std::normal_distribution<double> noise(0, 0.05);
  std::vector<double> points;
  for (int k = 0; k < 1'000'003; ++k) {
    const double angle = std::uniform_real_distribution<double>(0, 2 * std::numbers::pi)(random),
                 radius = 5 + noise(random);
    points.insert(points.end(), {3 + radius * std::cos(angle), -2 + radius * std::sin(angle)});
    if (dimensions == 3) points.push_back(7 + noise(random));
  }
  return points;
}

void time_fits(const Device& device, std::size_t divisor) {
  using enum CircleMethod;
  const std::size_t most = std::max<std::size_t>(100'000'000 / divisor, 1'000'000);
  const DeviceArray flat(device, 2 * most, noisy_points(2)), spatial(device, 3 * most / 2, noisy_points(3));
  const DeviceArray<CircleFit> fits(device, 1'000'000);
  std::printf("%9s x %-10s  D %9s %9s %9s %9s %9s %9s %9s %9s\n", "sets", "points", "one pass", "kasa", "taubin",
              "geometric", "robust", "zone", "inscribed", "circumscr");
  const auto row = [&](std::size_t sets, std::size_t length, int dimensions = 2) {
    const Points points = dimensions == 2 ? xy(flat.first(2 * sets * length)) : xyz(spatial.first(3 * sets * length));
    std::printf("%9zu x %-10zu  %d", sets, length, dimensions);
    for (const CircleOptions& options : std::vector<CircleOptions>{{.method = kasa, .distances = false},
                                                                   {kasa},
                                                                   {taubin},
                                                                   {geometric},
                                                                   {robust},
                                                                   {minimum_zone},
                                                                   {inscribed},
                                                                   {circumscribed}}) {
      CircleFit fit;
      const std::span<CircleFit> out = sets == 1 ? std::span(&fit, 1) : fits.first(sets);
      std::printf(" %9.4f", median_ms([&] { fit_circles(points, sets_of(length), out, options, device); }));
      if (std::abs(detail::read(*device.context(), out.data()).radius - 5) > 0.5)
        throw std::runtime_error("a wrong circle");
    }
    std::printf("\n");
  };
  row(1, 100);
  row(1, 10'000);
  for (const std::size_t length : {most / 100, most / 10, most}) row(1, length);
  row(1, most / 10, 3);
  row(1'000'000 / divisor, 32);
  row(10'000 / divisor, 1000);
  row(100, 100'000 / divisor + 20);
  row(100'000 / divisor, 100, 3);
}

}  // namespace

}  // namespace roost::bench

int main(int argc, char** argv) { return roost::bench::run(argc, argv, roost::bench::time_fits); }
