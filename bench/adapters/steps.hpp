// What the adapters' benchmarks share: each hands over whole arrays, as a program written for that library would.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdio>
#include <string>

#include "../stopwatch.hpp"
#include "workloads/workload.hpp"

namespace roost::bench {

/// With about this many rows, or at full size for 0.
inline workloads::Workload workload_of(workloads::Kind kind, double rows) {
  return {kind, rows > 0 ? side_for(kind, rows) : full_side(kind)};
}

/// Prints the time of step 0, and the mean of the next. prepare(values) is not timed; solve(step) returns its
/// iterations.
template <class Prepare, class Solve, class Answer>
void time_steps(const std::string& label, const workloads::Workload& workload, int steps, Prepare prepare, Solve solve,
                Answer answer) {
  double first = 0;
  double later = 0;
  double iterations = 0;
  double residual = 0;
  for (int step = 0; step <= steps; ++step) {
    const std::vector<double> values = workload.values(step);
    prepare(values);
    double taken = 0;
    (step == 0 ? first : later) += time_ms([&] { taken = solve(step); });
    iterations += step == 0 ? 0 : taken;
    residual = std::max(residual, workload.residual(values, answer()));
  }
  if (label.empty()) return;
  fmt::print("{:36} first {:8.1f} ms, step {:8.1f} ms, {:6.1f} iterations, residual {:.1e}\n", label, first,
             later / steps, iterations / steps, residual);
  std::fflush(stdout);
}

}  // namespace roost::bench
