// Steps through Eigen's interface on the CPU: Roost beside Eigen's own solvers.
//
// Usage: roost_eigen_bench [ROWS [WORKLOAD]]
#include "roost/eigen.hpp"

#include <Eigen/SparseCholesky>

#include "steps.hpp"

using namespace roost;

namespace {

// By rows, Eigen's products use every thread.
using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
constexpr int both = Eigen::Lower | Eigen::Upper;

template <class Solver>
void time_solver(const std::string& label, const workloads::Workload& workload, int steps, Solver&& solver) {
  const int n = workload.rows();
  const Eigen::VectorXd b = Eigen::VectorXd::Map(workload.rhs().data(), n);
  Eigen::VectorXd x = Eigen::VectorXd::Zero(n);
  Sparse A;
  const auto prepare = [&](const std::vector<double>& values) {
    A = Eigen::Map<const Sparse>(n, n, std::ssize(values), workload.row_start().data(), workload.column().data(),
                                 values.data());
  };
  const auto solve = [&](int step) {
    if (step == 0) solver.analyzePattern(A);
    solver.factorize(A);
    if constexpr (requires { solver.iterations(); }) {
      x = solver.setTolerance(1e-8).solveWithGuess(b, x);
      return static_cast<double>(solver.iterations());
    } else {
      x = solver.solve(b);
      return 0.0;
    }
  };
  bench::time_steps(label, workload, steps, prepare, solve, [&] { return std::span(x.data(), n); });
}

}  // namespace

int main(int argc, char** argv) try {
  for (const workloads::Kind kind : workloads::all_kinds) {
    if (argc > 2 && name(kind) != argv[2]) continue;
    const workloads::Workload workload = bench::workload_of(kind, argc > 1 ? std::stod(argv[1]) : 1e6);
    const auto label = [&](const char* solver) { return fmt::format("{:8}{}", name(kind), solver); };
    time_solver(label("Roost"), workload, 3, eigen::Solver<Sparse>(Device::cpu()));
    if (kind == workloads::Kind::flow3d) {
      time_solver(label("BiCGSTAB, Jacobi"), workload, 1, Eigen::BiCGSTAB<Sparse>());
      Eigen::BiCGSTAB<Sparse, Eigen::IncompleteLUT<double>> with_ilu;
      with_ilu.preconditioner().setFillfactor(2);
      time_solver(label("BiCGSTAB, incomplete LU"), workload, 1, with_ilu);
      continue;
    }
    time_solver(label("CG, Jacobi"), workload, 1, Eigen::ConjugateGradient<Sparse, both>());
    using Cholesky = Eigen::IncompleteCholesky<double, Eigen::Lower, Eigen::NaturalOrdering<int>>;
    time_solver(label("CG, incomplete Cholesky"), workload, 1, Eigen::ConjugateGradient<Sparse, both, Cholesky>());
    // In three dimensions its factors do not fit.
    if (dimensions(kind) == 2)
      time_solver(label("SimplicialLDLT"), workload, 1, Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "roost_eigen_bench: %s\n", error.what());
  return 1;
}
