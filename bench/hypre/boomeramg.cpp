// hypre's BoomerAMG on the workloads, on the CPU: the first answer and a step, in several configurations.
//
// Usage: mpirun -n RANKS roost_hypre_bench [ROWS]
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <fmt/core.h>
#include <mpi.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "workloads/workload.hpp"

namespace {

using roost::workloads::Kind;
using roost::workloads::Workload;

struct Configuration {
  const char* name;
  int coarsening, aggressive_levels, aggressive_interpolation;
  int smoother_down, smoother_up;
};

// Coarsening 8 is PMIS and 10 HMIS. Smoothers 13 and 14 are l1 Gauss-Seidel, forward and backward.
constexpr std::array configurations{Configuration{"PMIS", 8, 0, 4, 13, 14},
                                    Configuration{"HMIS, aggressive, multipass", 10, 1, 4, 13, 14},
                                    Configuration{"PMIS, aggressive, multipass", 8, 1, 4, 13, 14},
                                    Configuration{"HMIS, aggressive, two-stage", 10, 1, 5, 13, 14},
                                    Configuration{"HMIS, aggressive, l1-Jacobi", 10, 1, 4, 18, 18}};

/// This rank's rows of a system.
class Distributed {
 public:
  explicit Distributed(const Workload& workload) : workload_(workload) {
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int first = static_cast<int>(std::int64_t{workload.rows()} * rank / ranks);
    const int last = static_cast<int>(std::int64_t{workload.rows()} * (rank + 1) / ranks) - 1;
    rows_.resize(last + 1 - first);
    std::iota(rows_.begin(), rows_.end(), first);
    for (const int i : rows_) lengths_.push_back(workload.row_start()[i + 1] - workload.row_start()[i]);
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last, first, last, &A_);
    HYPRE_IJMatrixSetObjectType(A_, HYPRE_PARCSR);
    HYPRE_IJMatrixSetRowSizes(A_, lengths_.data());
    for (HYPRE_IJVector* vector : {&b_, &x_}) {
      HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, last, vector);
      HYPRE_IJVectorSetObjectType(*vector, HYPRE_PARCSR);
      HYPRE_IJVectorInitialize(*vector);
    }
    HYPRE_IJVectorSetValues(b_, static_cast<int>(rows_.size()), rows_.data(), workload.rhs().data() + first);
    for (HYPRE_IJVector vector : {b_, x_}) HYPRE_IJVectorAssemble(vector);
  }
  Distributed(const Distributed&) = delete;
  Distributed& operator=(const Distributed&) = delete;
  ~Distributed() {
    HYPRE_IJMatrixDestroy(A_);
    for (HYPRE_IJVector vector : {b_, x_}) HYPRE_IJVectorDestroy(vector);
  }

  void set_values(const std::vector<double>& values) {
    const int first = workload_.row_start()[rows_[0]];
    HYPRE_IJMatrixInitialize(A_);
    HYPRE_IJMatrixSetValues(A_, static_cast<int>(rows_.size()), lengths_.data(), rows_.data(),
                            workload_.column().data() + first, values.data() + first);
    HYPRE_IJMatrixAssemble(A_);
  }

  /// Sets up and solves from the last answer. Returns the iterations, or -1 if it did not converge.
  int solve(const Configuration& configuration, bool symmetric) {
    HYPRE_Solver amg = nullptr;
    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetTol(amg, 0);
    HYPRE_BoomerAMGSetCoarsenType(amg, configuration.coarsening);
    HYPRE_BoomerAMGSetAggNumLevels(amg, configuration.aggressive_levels);
    HYPRE_BoomerAMGSetAggInterpType(amg, configuration.aggressive_interpolation);
    HYPRE_BoomerAMGSetAggPMaxElmts(amg, 4);
    HYPRE_BoomerAMGSetCycleRelaxType(amg, configuration.smoother_down, 1);
    HYPRE_BoomerAMGSetCycleRelaxType(amg, configuration.smoother_up, 2);
    HYPRE_BoomerAMGSetKeepTranspose(amg, 1);

    void* A = nullptr;
    void* b = nullptr;
    void* x = nullptr;
    HYPRE_IJMatrixGetObject(A_, &A);
    HYPRE_IJVectorGetObject(b_, &b);
    HYPRE_IJVectorGetObject(x_, &x);
    HYPRE_Solver krylov = nullptr;
    int iterations = 0;
    double residual = 1;
    const auto run = [&](auto step) {
      step(krylov, static_cast<HYPRE_ParCSRMatrix>(A), static_cast<HYPRE_ParVector>(b),
           static_cast<HYPRE_ParVector>(x));
    };
    const auto either = [&](auto pcg, auto bicgstab) { return symmetric ? pcg : bicgstab; };
    either(HYPRE_ParCSRPCGCreate, HYPRE_ParCSRBiCGSTABCreate)(MPI_COMM_WORLD, &krylov);
    either(HYPRE_ParCSRPCGSetTol, HYPRE_ParCSRBiCGSTABSetTol)(krylov, 1e-8);
    either(HYPRE_ParCSRPCGSetMaxIter, HYPRE_ParCSRBiCGSTABSetMaxIter)(krylov, 200);
    if (symmetric) HYPRE_ParCSRPCGSetTwoNorm(krylov, 1);
    either(HYPRE_ParCSRPCGSetPrecond, HYPRE_ParCSRBiCGSTABSetPrecond)(krylov, HYPRE_BoomerAMGSolve,
                                                                      HYPRE_BoomerAMGSetup, amg);
    run(either(HYPRE_ParCSRPCGSetup, HYPRE_ParCSRBiCGSTABSetup));
    run(either(HYPRE_ParCSRPCGSolve, HYPRE_ParCSRBiCGSTABSolve));
    either(HYPRE_ParCSRPCGGetNumIterations, HYPRE_ParCSRBiCGSTABGetNumIterations)(krylov, &iterations);
    either(HYPRE_ParCSRPCGGetFinalRelativeResidualNorm, HYPRE_ParCSRBiCGSTABGetFinalRelativeResidualNorm)(krylov,
                                                                                                          &residual);
    either(HYPRE_ParCSRPCGDestroy, HYPRE_ParCSRBiCGSTABDestroy)(krylov);
    HYPRE_BoomerAMGDestroy(amg);
    return residual <= 1e-8 ? iterations : -1;
  }

 private:
  const Workload& workload_;
  std::vector<int> rows_, lengths_;
  HYPRE_IJMatrix A_ = nullptr;
  HYPRE_IJVector b_ = nullptr, x_ = nullptr;
};

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  HYPRE_Init();
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double rows = argc > 1 ? std::stod(argv[1]) : 1e6;
  if (rank == 0)
    fmt::print("{:8}{:30}{:>8}{:>5}{:>8}{:>5}\n", "", "ms, with the values' transfer", "first", "its", "step", "its");
  for (const Kind kind : roost::workloads::all_kinds) {
    const Workload workload(kind, static_cast<int>(std::lround(std::pow(rows, 1.0 / dimensions(kind)))));
    const std::array values{workload.values(0), workload.values(1)};
    for (const Configuration& configuration : configurations) {
      Distributed system(workload);
      std::string line = fmt::format("{:8}{:30}", name(kind), configuration.name);
      for (const std::vector<double>& of_step : values) {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        system.set_values(of_step);
        const int iterations = system.solve(configuration, kind != Kind::flow3d);
        line += iterations < 0 ? fmt::format("{:>13}", "failed")
                               : fmt::format("{:8.0f}{:5}", 1e3 * (MPI_Wtime() - start), iterations);
      }
      if (rank == 0) fmt::print("{}\n", line);
    }
  }
  HYPRE_Finalize();
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "roost_hypre_bench: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
