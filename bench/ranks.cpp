// Steps across MPI ranks, with the memory and the messages of the busiest rank.
//
// Usage: mpirun -n RANKS roost_ranks_bench [ROWS [DEVICE [WORKLOAD]]]
#include <fmt/core.h>

#include <cmath>

#include "roost/mpi.h"
#include "series.hpp"

using namespace roost;

namespace {

double largest(const Ranks& ranks, double own) { return std::ranges::max(ranks.gather({&own, 1})); }

void time_workload(const Ranks& ranks, const Device& device, workloads::Kind kind, double rows) {
  const workloads::Workload workload(kind, static_cast<int>(std::lround(std::pow(rows, 1.0 / dimensions(kind)))));
  const std::int64_t first = std::int64_t{workload.rows()} * ranks.rank() / ranks.size();
  const std::int64_t n = std::int64_t{workload.rows()} * (ranks.rank() + 1) / ranks.size() - first;
  const int offset = workload.row_start()[first];
  std::vector start(workload.row_start().begin() + first, workload.row_start().begin() + first + n + 1);
  for (int& p : start) p -= offset;
  const std::vector<double> values = workload.values(0);
  const std::span b = std::span(workload.rhs()).subspan(first, n);
  std::vector<double> x(n);

  std::optional<Solver> solver;
  Report report;
  MPI_Barrier(MPI_COMM_WORLD);
  const double first_ms = bench::time_ms([&] {
    solver.emplace(Matrix(csr(n, start, std::span(workload.column()).subspan(offset, start[n]),
                              std::span(values).subspan(offset, start[n])),
                          ranks, device));
    report = solver->solve(b, x);
  });
  const int first_iterations = report.iterations;
  double step_ms = 0;
  double iterations = 0;
  Traffic sent;
  for (int step = 1; step <= 3; ++step) {
    workloads::Changes own;
    const workloads::Changes changes = workload.changes(step);
    for (std::size_t k = 0; k < changes.positions.size(); ++k) {
      const int p = changes.positions[k] - offset;
      if (p >= 0 && p < start[n]) own.positions.push_back(p), own.values.push_back(changes.values[k]);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    const Traffic before = ranks.traffic();
    step_ms += bench::time_ms([&] {
      solver->matrix().set(own.positions, own.values);
      iterations += solver->solve(b, x).iterations;
    });
    const Traffic after = ranks.traffic();
    sent = {sent.messages + after.messages - before.messages, sent.bytes + after.bytes - before.bytes,
            sent.reductions + after.reductions - before.reductions};
  }
  const auto per_iteration = [&](std::int64_t count) {
    return largest(ranks, static_cast<double>(count)) / iterations;
  };
  // In braces, so that every rank gathers them in this order.
  const std::array figures{largest(ranks, first_ms),
                           largest(ranks, step_ms / 3),
                           largest(ranks, static_cast<double>(device.memory().held) / 1e6),
                           per_iteration(sent.messages),
                           per_iteration(sent.bytes) / 1e3,
                           per_iteration(sent.reductions),
                           workload.residual(workload.values(3), ranks.gather(x))};
  if (ranks.rank() > 0) return;
  fmt::print("{:8}{:6}{:8.0f}{:5}{:8.1f}{:6.1f}{:9.1f}{:10.1f}{:8.0f}{:12.1f}{:10.1e}\n", name(kind), ranks.size(),
             figures[0], first_iterations, figures[1], iterations / 3, figures[2], figures[3], figures[4], figures[5],
             figures[6]);
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  const Ranks ranks(roost_mpi_transport(MPI_COMM_WORLD));
  if (ranks.rank() == 0)
    fmt::print("{:8} ranks   first  its    step   its  held MB  messages      kB  reductions  residual\n", "");
  for (const workloads::Kind kind : workloads::all_kinds) {
    if (argc > 3 && name(kind) != argv[3]) continue;
    time_workload(ranks, argc > 2 ? Device::named(argv[2]) : ranks.device(), kind, argc > 1 ? std::stod(argv[1]) : 1e6);
  }
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "roost_ranks_bench: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
