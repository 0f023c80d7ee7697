// What changes cost: moving them, refreshing after them, and many of them in a row.
#include <fmt/core.h>

#include <random>

#include "series.hpp"

namespace roost::bench {

namespace {

constexpr workloads::Kind heat3d = workloads::Kind::heat3d;

/// The diagonal entries of rows all over the matrix, so that scaling them keeps it symmetric.
std::vector<int> scattered_diagonals(const workloads::Workload& w, int count) {
  std::mt19937 random(count);
  std::vector<int> positions(count);
  for (int& p : positions) {
    const int i = std::uniform_int_distribution(0, w.rows() - 1)(random);
    for (p = w.row_start()[i]; w.column()[p] != i;) ++p;
  }
  return positions;
}

}  // namespace

void changes_table(const Settings& settings) {
  const System system(settings.device, heat3d, settings.side(heat3d));
  Solver solver(system.matrix());
  Matrix& A = solver.matrix();
  solver.solve(system.b.span(), system.x.span());
  fmt::print("{:44}{:>10}{:>8}{:>9}\n", "heat3d, from pageable memory", "values", "update", "refresh");
  // change(round) must differ from the round before.
  const auto print_row = [&](const char* what, auto change) {
    std::vector<Report> reports;
    for (int round = 1; round <= 2 * settings.repeats + 1; ++round) {
      change(round);
      reports.push_back(solver.solve(system.b.span(), system.x.span()));
    }
    const auto middle = [&](auto field) {
      std::ranges::sort(reports, {}, field);
      return reports[reports.size() / 2].*field;
    };
    fmt::print("{:44}{:10}{:8.3f}{:9.3f}\n", what, middle(&Report::changed), middle(&Report::update_ms),
               middle(&Report::refresh_ms));
  };

  // Between steps 1 and 2, forth and back.
  const std::vector<workloads::Changes> steps{system.workload.changes(1), system.workload.changes(2)};
  const std::array wholes{system.workload.values(1), system.workload.values(2)};
  const std::vector<int>& moving = steps[1].positions;
  std::array<std::vector<double>, 2> moved;
  for (const int p : moving) moved[0].push_back(wholes[0][p]), moved[1].push_back(wholes[1][p]);
  A.assign(wholes[0]);
  solver.plan();
  print_row("a step: set(positions, values)", [&](int round) { A.set(moving, moved[round % 2]); });
  print_row("a step: set_from(whole, positions)", [&](int round) { A.set_from(wholes[1 - round % 2], moving); });
  print_row("a step: assign(whole)", [&](int round) { A.assign(wholes[round % 2]); });

  for (const int count : {100, system.workload.rows() / 100}) {
    const std::vector<int> positions = scattered_diagonals(system.workload, count);
    std::array values{A.get(positions), A.get(positions)};
    for (double& value : values[1]) value *= 2;
    print_row("scattered diagonals, doubled or halved: set", [&](int round) { A.set(positions, values[round % 2]); });
  }
  std::vector<double> all = system.first_values;
  print_row("every value: assign(whole)", [&](int) {
    for (double& value : all) value *= 1.01;
    A.assign(all);
  });
}

void long_run_table(const Settings& settings) {
  constexpr int steps = 200;
  constexpr int fresh_every = 20;
  fmt::print("{:8}{:>12}{:>16}{:>18}{:>10}{:>26}\n", "", "mean step", "mean iterations", "of a fresh build", "rebuilds",
             "held GB, first and last");
  for (const workloads::Kind kind : settings.kinds) {
    const System system(settings.device, kind, settings.side(kind));
    Solver solver(system.matrix());
    solver.solve(system.b.span(), system.x.span());
    const std::size_t held_at_first = settings.device.memory().held;
    double ms = 0;
    double iterations = 0;
    double fresh_iterations = 0;
    int rebuilds = 0;
    for (int step = 1; step <= steps; ++step) {
      const workloads::Changes changes = system.workload.changes(step);
      ms += time_ms([&] {
        solver.matrix().set(changes.positions, changes.values);
        const Report report = solver.solve(system.b.span(), system.x.span());
        iterations += report.iterations;
        rebuilds += report.preparation == Preparation::rebuilt ? 1 : 0;
      });
      if (step % fresh_every == 0)
        fresh_iterations += Solver(solver.matrix()).solve(system.b.span(), system.x.span()).iterations;
    }
    fmt::print("{:8}{:12.2f}{:16.1f}{:18.1f}{:10}{:19.3f}{:7.3f}\n", name(kind), ms / steps, iterations / steps,
               fresh_iterations * fresh_every / steps, rebuilds, static_cast<double>(held_at_first) / 1e9,
               static_cast<double>(settings.device.memory().held) / 1e9);
  }
}

}  // namespace roost::bench
