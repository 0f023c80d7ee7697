// hypre's BoomerAMG on the CPU, in several configurations: the first answer and a step of each workload, or the first
// answer of each hard system.
//
// Usage: mpirun -n RANKS roost_hypre_bench [ROWS [hard [NAME]]]
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "workloads/hard.hpp"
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
  /// It keeps pointing at the pattern.
  Distributed(const std::vector<int>& row_start, const std::vector<int>& column, const std::vector<double>& b,
              int unknowns = 1)
      : row_start_(row_start), column_(column), unknowns_(unknowns) {
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const std::int64_t nodes = std::ssize(b) / unknowns;
    const int first = unknowns * static_cast<int>(nodes * rank / ranks);
    const int last = unknowns * static_cast<int>(nodes * (rank + 1) / ranks) - 1;
    rows_.resize(last + 1 - first);
    std::iota(rows_.begin(), rows_.end(), first);
    for (const int i : rows_) lengths_.push_back(row_start[i + 1] - row_start[i]);
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last, first, last, &A_);
    HYPRE_IJMatrixSetObjectType(A_, HYPRE_PARCSR);
    HYPRE_IJMatrixSetRowSizes(A_, lengths_.data());
    for (HYPRE_IJVector* vector : {&b_, &x_}) {
      HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, last, vector);
      HYPRE_IJVectorSetObjectType(*vector, HYPRE_PARCSR);
      HYPRE_IJVectorInitialize(*vector);
    }
    HYPRE_IJVectorSetValues(b_, static_cast<int>(rows_.size()), rows_.data(), b.data() + first);
    for (HYPRE_IJVector vector : {b_, x_}) HYPRE_IJVectorAssemble(vector);
  }
  Distributed(const Distributed&) = delete;
  Distributed& operator=(const Distributed&) = delete;
  ~Distributed() {
    HYPRE_IJMatrixDestroy(A_);
    for (HYPRE_IJVector vector : {b_, x_}) HYPRE_IJVectorDestroy(vector);
  }

  void set_values(const std::vector<double>& values) {
    const int first = row_start_[rows_[0]];
    HYPRE_IJMatrixInitialize(A_);
    HYPRE_IJMatrixSetValues(A_, static_cast<int>(rows_.size()), lengths_.data(), rows_.data(), column_.data() + first,
                            values.data() + first);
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
    HYPRE_BoomerAMGSetNumFunctions(amg, unknowns_);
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
  const std::vector<int>&row_start_, &column_;
  int unknowns_;
  std::vector<int> rows_, lengths_;
  HYPRE_IJMatrix A_ = nullptr;
  HYPRE_IJVector b_ = nullptr, x_ = nullptr;
};

/// The time and the iterations for these values.
std::string timed_solve(Distributed& system, const std::vector<double>& values, const Configuration& configuration,
                        bool symmetric) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  system.set_values(values);
  const int iterations = system.solve(configuration, symmetric);
  return iterations < 0 ? fmt::format("{:>13}", "failed")
                        : fmt::format("{:8.0f}{:5}", 1e3 * (MPI_Wtime() - start), iterations);
}

void print_once(std::string_view system, std::string_view configuration, std::string_view figures) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) fmt::print("{:12}{:30}{}\n", system, configuration, figures);
  std::fflush(stdout);
}

void time_workloads(double rows) {
  print_once("", "ms, with the values' transfer", "   first  its    step  its");
  for (const Kind kind : roost::workloads::all_kinds) {
    const Workload workload(kind, side_for(kind, rows));
    const std::array values{workload.values(0), workload.values(1)};
    for (const Configuration& configuration : configurations) {
      Distributed system(workload.row_start(), workload.column(), workload.rhs());
      std::string figures;
      for (const std::vector<double>& of_step : values)
        figures += timed_solve(system, of_step, configuration, kind != Kind::flow3d);
      print_once(name(kind), configuration.name, figures);
    }
  }
}

void time_hard_systems(double rows, std::string_view only) {
  print_once("", "ms, with the values' transfer", "   first  its");
  for (const roost::workloads::Hard kind : roost::workloads::all_hard) {
    if (!only.empty() && only != name(kind)) continue;
    roost::workloads::HardSystem A = roost::workloads::hard_system(kind, rows);
    // hypre's conjugate gradients refuse a negative matrix.
    if (kind == roost::workloads::Hard::negative) std::ranges::transform(A.value, A.value.begin(), std::negate());
    const std::vector<double> b = A.rhs();
    for (const Configuration& configuration : configurations) {
      Distributed system(A.row_start, A.column, b, std::max(A.dimensions, 1));
      print_once(name(kind), configuration.name, timed_solve(system, A.value, configuration, true));
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  HYPRE_Init();
  const double rows = argc > 1 ? std::stod(argv[1]) : 1e6;
  argc > 2 ? time_hard_systems(rows, argc > 3 ? argv[3] : "") : time_workloads(rows);
  HYPRE_Finalize();
  MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "roost_hypre_bench: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
