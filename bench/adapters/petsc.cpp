// Steps through PETSc, with the solver that its options choose. It does not link Roost's solver.
//
// Usage: [mpirun -n RANKS] roost_petsc_bench [-rows N] [PETSc's options]
#include <petscksp.h>

#include <stdexcept>

#include "steps.hpp"

using namespace roost;

namespace {

void check(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error("a PETSc call failed");
}

void time_workload(workloads::Kind kind, double rows) {
  const workloads::Workload workload = bench::workload_of(kind, rows);
  Vec b = nullptr;
  Vec x = nullptr;
  PetscInt first = 0;
  PetscInt end = 0;
  check(VecCreateMPI(PETSC_COMM_WORLD, PETSC_DECIDE, workload.rows(), &b));
  check(VecDuplicate(b, &x));
  check(VecGetOwnershipRange(b, &first, &end));
  std::vector<PetscInt> row;
  std::vector<PetscInt> column;
  for (PetscInt i = first; i < end; ++i) {
    check(VecSetValue(b, i, workload.rhs()[i], INSERT_VALUES));
    for (int p = workload.row_start()[i]; p < workload.row_start()[i + 1]; ++p)
      row.push_back(i), column.push_back(workload.column()[p]);
  }
  check(VecAssemblyBegin(b));
  check(VecAssemblyEnd(b));
  Mat A = nullptr;
  check(MatCreate(PETSC_COMM_WORLD, &A));
  check(MatSetSizes(A, end - first, end - first, PETSC_DECIDE, PETSC_DECIDE));
  check(MatSetType(A, MATAIJ));
  check(MatSetPreallocationCOO(A, std::ssize(row), row.data(), column.data()));

  KSP ksp = nullptr;
  check(KSPCreate(PETSC_COMM_WORLD, &ksp));
  check(KSPSetOperators(ksp, A, A));
  check(KSPSetType(ksp, kind == workloads::Kind::flow3d ? KSPBCGS : KSPCG));
  check(KSPSetTolerances(ksp, 1e-8, 0, 1e20, 500));
  check(KSPSetFromOptions(ksp));
  PetscBool is_direct = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(ksp), KSPPREONLY, &is_direct));
  if (!is_direct) {
    check(KSPSetNormType(ksp, KSP_NORM_UNPRECONDITIONED));
    check(KSPSetInitialGuessNonzero(ksp, PETSC_TRUE));
  }

  const auto prepare = [&](const std::vector<double>& values) {
    check(MatSetValuesCOO(A, values.data() + workload.row_start()[first], INSERT_VALUES));
    MPI_Barrier(PETSC_COMM_WORLD);
  };
  const auto solve = [&](int /*step*/) {
    PetscInt iterations = 0;
    check(KSPSolve(ksp, b, x));
    check(KSPGetIterationNumber(ksp, &iterations));
    return static_cast<double>(iterations);
  };
  const auto answer = [&] {
    std::vector<double> whole(workload.rows());
    const PetscScalar* own = nullptr;
    check(VecGetArrayRead(x, &own));
    std::copy(own, own + (end - first), whole.begin() + first);
    check(VecRestoreArrayRead(x, &own));
    MPI_Allreduce(MPI_IN_PLACE, whole.data(), workload.rows(), MPI_DOUBLE, MPI_SUM, PETSC_COMM_WORLD);
    return whole;
  };
  bench::time_steps(first == 0 ? std::string(name(kind)) : "", workload, 3, prepare, solve, answer);
  check(KSPDestroy(&ksp));
  check(MatDestroy(&A));
  check(VecDestroy(&b));
  check(VecDestroy(&x));
}

}  // namespace

int main(int argc, char** argv) try {
  check(PetscInitialize(&argc, &argv, nullptr, nullptr));
  PetscReal rows = 1e6;
  check(PetscOptionsGetReal(nullptr, nullptr, "-rows", &rows, nullptr));
  for (const workloads::Kind kind : workloads::all_kinds) time_workload(kind, rows);
  return PetscFinalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "roost_petsc_bench: %s\n", error.what());
  return 1;
}
