// Steps across MPI ranks, with the memory and the messages of the busiest rank.
//
// Usage: mpirun -n RANKS roost_ranks_bench [ROWS [DEVICE [WORKLOAD]]]
#include <fmt/core.h>

#include "roost/mpi.h"
#include "series.hpp"

using namespace roost;

namespace {

double largest(const Ranks& ranks, double own) { return std::ranges::max(ranks.gather({&own, 1})); }

void time_workload(const Ranks& ranks, const Device& device, workloads::Kind kind, double rows) {
  const int side = side_for(kind, rows);
  const workloads::Workload workload(kind, side, workloads::Numbering::standard, {ranks.rank(), ranks.size()});
  const std::vector<double> values = workload.values(0);
  const std::vector<double>& b = workload.rhs();
  std::vector<double> x(b.size());

  std::optional<Solver> solver;
  Report report;
  const auto first_answer = [&] {
    solver.reset();
    MPI_Barrier(MPI_COMM_WORLD);
    return bench::time_ms([&] {
      solver.emplace(Matrix(csr(workload.rows(), workload.row_start(), workload.column(), values), ranks, device));
      report = solver->solve(b, x);
    });
  };
  first_answer();  // warms the pool
  const double first_ms = first_answer();
  const int first_iterations = report.iterations;
  double step_ms = 0;
  double iterations = 0;
  Traffic sent;
  for (int step = 1; step <= 3; ++step) {
    const workloads::Changes own = workload.changes(step);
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
                           solver->matrix().residual_norms(b, x)[0].l2 / solver->matrix().residual_norms(b, {})[0].l2};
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
