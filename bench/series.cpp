#include "series.hpp"

namespace roost::bench {

namespace {

constexpr int steps = 3;

void add(Timing& timing, double ms, const Report& report, double share) {
  timing.ms += share * ms;
  timing.update_ms += share * report.update_ms;
  timing.refresh_ms += share * report.refresh_ms;
  timing.solve_ms += share * report.solve_ms;
  timing.iterations += share * report.iterations;
}

/// `check` takes long, so it is for the run that is not counted.
Series run_series(const System& system, const std::vector<workloads::Changes>& changes, bool check) {
  Series series;
  Report report;
  std::optional<Solver> solver;
  const double first_ms =
      time_ms([&] { report = solver.emplace(system.matrix()).solve(system.b.span(), system.x.span()); });
  add(series.first, first_ms, report, 1);
  if (check) series.first.residual = system.workload.residual(system.first_values, system.x.read());
  for (const workloads::Changes& change : changes) {
    const double ms = time_ms([&] {
      solver->matrix().set(change.positions, change.values);
      report = solver->solve(system.b.span(), system.x.span());
    });
    add(series.step, ms, report, 1.0 / steps);
  }
  if (check) series.step.residual = system.workload.residual(system.workload.values(steps), system.x.read());
  series.held_gb = static_cast<double>(system.device.memory().held) / 1e9;
  return series;
}

Timing median_of(std::vector<Series>& runs, Timing Series::* part, const Series& checked) {
  std::ranges::sort(runs, {}, [&](const Series& series) { return (series.*part).ms; });
  Timing timing = runs[runs.size() / 2].*part;
  timing.residual = (checked.*part).residual;
  return timing;
}

}  // namespace

System::System(const Device& on, workloads::Kind kind, int side, workloads::Numbering numbering)
    : device(on),
      workload(kind, side, numbering),
      first_values(workload.values(0)),
      row_start(workload.row_start(), memory_of(on)),
      column(workload.column(), memory_of(on)),
      value(first_values, memory_of(on)),
      b(workload.rhs(), memory_of(on)),
      x(workload.rhs(), memory_of(on)) {}

Matrix System::matrix() const {
  return Matrix(csr(workload.rows(), row_start.span(), column.span(), value.span()), device);
}

Series time_series(const System& system, int repeats) {
  std::vector<workloads::Changes> changes;
  for (int step = 1; step <= steps; ++step) changes.push_back(system.workload.changes(step));
  const Series checked = run_series(system, changes, true);
  std::vector<Series> runs(repeats);
  std::ranges::generate(runs, [&] { return run_series(system, changes, false); });
  return {median_of(runs, &Series::first, checked), median_of(runs, &Series::step, checked), checked.held_gb};
}

int Settings::side(workloads::Kind kind) const { return rows == 0 ? full_side(kind) : side_for(kind, rows); }

}  // namespace roost::bench
