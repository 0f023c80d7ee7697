// How a step's cost follows the size, the numbering and the number of right-hand sides.
#include <fmt/core.h>

#include <random>

#include "series.hpp"

namespace roost::bench {

void sizes_table(const Settings& settings) {
  fmt::print("{:>12}{:>10}{:>10}{:>6}{:>16}{:>15}{:>13}{:>10}\n", "heat3d rows", "first", "step", "its",
             "first, ns/row", "step, ns/row", "bytes/row", "residual");
  const double usual = settings.rows == 0 ? 1e7 : settings.rows;
  for (const double factor : {0.01, 0.1, 1.0, 10.0}) {
    Settings sized = settings;
    sized.rows = factor * usual;
    const System system(settings.device, workloads::Kind::heat3d, sized.side(workloads::Kind::heat3d));
    const auto [first, step, held_gb] = time_series(system, factor > 1 ? 1 : settings.repeats);
    const double n = system.workload.rows();
    fmt::print("{:12.0f}{:10.1f}{:10.2f}{:6.1f}{:16.2f}{:15.2f}{:13.0f}{:10.1e}\n", n, first.ms, step.ms,
               step.iterations, 1e6 * first.ms / n, 1e6 * step.ms / n, 1e9 * held_gb / n, step.residual);
  }
}

void numbering_table(const Settings& settings) {
  const workloads::Kind kind = workloads::Kind::mesh3d;
  fmt::print("{:26}{:>8}{:>8}{:>6}{:>10}\n", "mesh3d", "first", "step", "its", "residual");
  for (const auto numbering : {workloads::Numbering::standard, workloads::Numbering::random}) {
    const auto [first, step, held_gb] =
        time_series(System(settings.device, kind, settings.side(kind), numbering), settings.repeats);
    fmt::print("{:26}{:8.1f}{:8.2f}{:6.1f}{:10.1e}\n",
               numbering == workloads::Numbering::random ? "wholly random numbering" : "locally shuffled", first.ms,
               step.ms, step.iterations, step.residual);
  }
}

void right_hand_sides_table(const Settings& settings) {
  constexpr int many = 8;
  fmt::print("{:8}{:>10}{:>10}{:>8}\n", "", "one b", "eight", "ratio");
  for (const workloads::Kind kind : settings.kinds) {
    const System system(settings.device, kind, settings.side(kind));
    const std::size_t n = system.workload.rows();
    std::vector<double> random_values(many * n);
    std::mt19937_64 random(1);
    std::ranges::generate(random_values, [&] { return std::uniform_real_distribution()(random); });
    const Placed<double> b(random_values, memory_of(settings.device));
    const Placed<double> x(random_values, memory_of(settings.device));
    // A new solver each time, so that no solve starts from an earlier answer.
    const auto solve_ms = [&](std::size_t columns) {
      return median(settings.repeats, [&] {
        return Solver(system.matrix()).solve(b.span().first(columns * n), x.span().first(columns * n)).solve_ms;
      });
    };
    const double one = solve_ms(1);
    const double all = solve_ms(many);
    fmt::print("{:8}{:10.1f}{:10.1f}{:8.2f}\n", name(kind), one, all, all / one);
  }
}

}  // namespace roost::bench
