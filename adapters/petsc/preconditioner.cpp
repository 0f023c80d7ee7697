// Roost as a PETSc preconditioner: -dll_append libroost_petsc.so -pc_type roost.
#include <petsc/private/kspimpl.h>
#include <petsc/private/pcimpl.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "roost/mpi.h"
#include "roost/ranks.hpp"
#include "roost/solver.hpp"

#if defined(PETSC_USE_COMPLEX) || !(defined(PETSC_USE_REAL_DOUBLE) || defined(PETSC_USE_REAL_SINGLE))
#error "Roost needs a PETSc with real scalars, in single or double precision"
#endif

namespace {

struct State {
  std::array<char, 32> device_name{"auto"};
  std::optional<roost::Ranks> ranks;
  std::optional<roost::Device> device;
  std::optional<roost::Solver> solver;
  PetscBool solves = PETSC_FALSE;
  PetscReal tolerance = 1e-8;
  PetscInt dimensions = 0;
  std::vector<PetscReal> coordinates;
};

State& state_of(PC pc) { return *static_cast<State*>(pc->data); }

/// Turns what `call` throws into a PETSc error.
template <class F>
PetscErrorCode guarded(PC pc, F call) {
  try {
    call();
  } catch (const roost::MemoryError& error) {
    SETERRQ(PetscObjectComm(reinterpret_cast<PetscObject>(pc)), PETSC_ERR_MEM, "Roost: %s", error.what());
  } catch (const std::exception& error) {
    SETERRQ(PetscObjectComm(reinterpret_cast<PetscObject>(pc)), PETSC_ERR_LIB, "Roost: %s", error.what());
  }
  return 0;
}

/// Appends a null space's vectors, if there is one.
PetscErrorCode append_vectors(MatNullSpace space, PetscInt rows, std::vector<PetscScalar>& vectors) {
  if (space == nullptr) return 0;
  PetscBool has_constant = PETSC_FALSE;
  PetscInt count = 0;
  const Vec* given = nullptr;
  PetscCall(MatNullSpaceGetVecs(space, &has_constant, &count, &given));
  // The constant alone is what Roost assumes.
  if (has_constant && count > 0) vectors.resize(rows, 1);
  for (const Vec vector : std::span(given, count)) {
    const PetscScalar* values = nullptr;
    PetscCall(VecGetArrayRead(vector, &values));
    vectors.insert(vectors.end(), values, values + rows);
    PetscCall(VecRestoreArrayRead(vector, &values));
  }
  vectors.resize(std::min<std::size_t>(vectors.size(), static_cast<std::size_t>(roost::max_near_null) * rows));
  return 0;
}

/// Makes a solver, with what PETSc knows of the matrix beside its values.
PetscErrorCode start_solver(PC pc, const roost::SparseArrays& arrays) {
  State& state = state_of(pc);
  const auto rows = static_cast<PetscInt>(arrays.rows);
  MatNullSpace null = nullptr;
  MatNullSpace near_null = nullptr;
  PetscInt block = 1;
  std::vector<PetscScalar> vectors;
  PetscCall(MatGetNullSpace(pc->pmat, &null));
  PetscCall(MatGetNearNullSpace(pc->pmat, &near_null));
  PetscCall(MatGetBlockSize(pc->pmat, &block));
  PetscCall(append_vectors(near_null != nullptr ? near_null : null, rows, vectors));

  roost::SolverOptions options{.tolerance = state.tolerance,
                               .method = roost::Method::iterative,
                               .throw_on_failure = false,
                               .project_rhs = null != nullptr};
  if (state.ranks->size() > 1) {
    PetscCall(PetscInfo(pc, "Roost: across ranks, only constants serve as near-null vectors\n"));
  } else if (!vectors.empty()) {
    options.near_null = vectors;
    options.unknowns_per_node = block > 1 && block <= roost::max_unknowns_per_node ? static_cast<int>(block) : 0;
  } else if (block > 1 && block == state.dimensions && std::ssize(state.coordinates) >= rows) {
    // Callers count either nodes or unknowns, and give a point for each node.
    options.coordinates = std::span(state.coordinates).first(rows);
    options.unknowns_per_node = static_cast<int>(block);
  }
  return guarded(pc, [&] {
    state.solver.reset();
    const std::string_view name = state.device_name.data();
    if (!state.device) state.device = name == "auto" ? state.ranks->device() : roost::Device::named(name);
    state.solver.emplace(roost::Matrix(arrays, *state.ranks, *state.device), options);
  });
}

PetscErrorCode take_matrix(PC pc, Mat A) {
  State& state = state_of(pc);
  PetscInt rows = 0;
  const PetscInt* start = nullptr;
  const PetscInt* column = nullptr;
  const PetscScalar* value = nullptr;
  PetscBool done = PETSC_FALSE;
  PetscCall(MatGetRowIJ(A, 0, PETSC_FALSE, PETSC_FALSE, &rows, &start, &column, &done));
  PetscCall(MatSeqAIJGetArrayRead(A, &value));
  const std::span values(value, start[rows]);
  const roost::SparseArrays arrays =
      roost::csr(rows, std::span(start, rows + 1), std::span(column, values.size()), values);
  const bool same_pattern = state.solver && pc->flag == SAME_NONZERO_PATTERN;
  PetscErrorCode status =
      same_pattern ? guarded(pc, [&] { state.solver->matrix().assign(values); }) : start_solver(pc, arrays);
  if (status == 0) status = guarded(pc, [&] { state.solver->plan(); });
  PetscCall(MatSeqAIJRestoreArrayRead(A, &value));
  PetscCall(MatRestoreRowIJ(A, 0, PETSC_FALSE, PETSC_FALSE, &rows, &start, &column, &done));
  return status;
}

PetscErrorCode set_up(PC pc) {
  State& state = state_of(pc);
  if (!state.ranks) {
    PetscCall(guarded(
        pc, [&] { state.ranks.emplace(roost_mpi_transport(PetscObjectComm(reinterpret_cast<PetscObject>(pc)))); }));
  }
  PetscBool is_csr = PETSC_FALSE;
  PetscCall(PetscObjectBaseTypeCompare(reinterpret_cast<PetscObject>(pc->pmat), MATSEQAIJ, &is_csr));
  if (is_csr) return take_matrix(pc, pc->pmat);
  Mat converted = nullptr;
  PetscBool is_spread_csr = PETSC_FALSE;
  PetscCall(PetscObjectBaseTypeCompare(reinterpret_cast<PetscObject>(pc->pmat), MATMPIAIJ, &is_spread_csr));
  if (!is_spread_csr) PetscCall(MatConvert(pc->pmat, MATAIJ, MAT_INITIAL_MATRIX, &converted));
  // This rank's rows, with global columns.
  Mat own_rows = nullptr;
  PetscCall(MatAIJGetLocalMat(converted != nullptr ? converted : pc->pmat, &own_rows));
  const PetscErrorCode status = take_matrix(pc, own_rows);
  PetscCall(MatDestroy(&own_rows));
  PetscCall(MatDestroy(&converted));
  return status;
}

/// f(solver, in, out), which says whether it succeeded. A failure, or input that is not finite, is left to the KSP.
template <class F>
PetscErrorCode with_arrays(PC pc, Vec in, Vec out, F f) {
  PetscInt rows = 0;
  const PetscScalar* from = nullptr;
  PetscScalar* to = nullptr;
  bool succeeded = false;
  PetscCall(VecGetLocalSize(in, &rows));
  PetscCall(VecGetArrayRead(in, &from));
  PetscCall(VecGetArray(out, &to));
  const PetscErrorCode status = guarded(pc, [&] {
    try {
      succeeded = f(*state_of(pc).solver, std::span(from, rows), std::span(to, rows));
    } catch (const roost::InputError& error) {
      PetscInfo(pc, "Roost: %s\n", error.what());
    }
  });
  PetscCall(VecRestoreArray(out, &to));
  PetscCall(VecRestoreArrayRead(in, &from));
  if (!succeeded) {
    pc->failedreason = PC_SUBPC_ERROR;
    PetscCall(VecSetInf(out));
  }
  return status;
}

template <bool Transpose>
PetscErrorCode apply(PC pc, Vec r, Vec z) {
  return with_arrays(pc, r, z, [&](roost::Solver& solver, roost::Values in, roost::Output out) {
    if (!state_of(pc).solves) return solver.precondition(in, out, Transpose), true;
    const roost::Report report = solver.solve(in, out, {.tolerance = state_of(pc).tolerance, .transpose = Transpose});
    if (!report.ok()) throw roost::InputError(report.message);
    return true;
  });
}

/// The cycle rounds to floats, so a method that takes it as exactly linear, such as GMRES, stops gaining true digits
/// near 1e-7 while it reports more. Where more were asked for, Roost's own iteration adds them.
PetscErrorCode finish_solve(PC pc, KSP ksp, Vec b, Vec x) {
  // The KSP has seen it, and the next solve starts afresh.
  pc->failedreason = PC_NOERROR;
  PetscBool is_immune = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompareAny(reinterpret_cast<PetscObject>(ksp), &is_immune, KSPPREONLY, KSPCG, KSPFGMRES,
                                      KSPRICHARDSON, ""));
  const bool is_tight =
      (ksp->reason == KSP_CONVERGED_RTOL || ksp->reason == KSP_CONVERGED_ATOL) && ksp->rnorm < 1e-6 * ksp->rnorm0;
  if (is_immune || !is_tight || pc->mat != pc->pmat) return 0;
  PetscReal of_b = 0;
  PetscCall(VecNorm(b, NORM_2, &of_b));
  const PetscReal target = of_b * std::max(ksp->rtol, ksp->abstol / ksp->rnorm0);
  return with_arrays(pc, b, x, [&](roost::Solver& solver, roost::Values in, std::span<PetscScalar> out) {
    std::vector<PetscScalar> better(out.size());
    const roost::SolveOptions options{
        .guess = out, .transpose = ksp->transpose_solve == PETSC_TRUE, .absolute_tolerance = target};
    if (solver.solve(in, better, options).ok()) std::ranges::copy(better, out.begin());
    return true;
  });
}

PetscErrorCode set_from_options(PC pc, PetscOptionItems* PetscOptionsObject) {
  State& state = state_of(pc);
  PetscOptionsHeadBegin(PetscOptionsObject, "Roost options");
  PetscCall(PetscOptionsBool("-pc_roost_solve", "Solve in full, in place of one cycle", nullptr, state.solves,
                             &state.solves, nullptr));
  PetscCall(PetscOptionsReal("-pc_roost_tolerance", "The relative residual of a full solve", nullptr, state.tolerance,
                             &state.tolerance, nullptr));
  PetscCall(PetscOptionsString("-pc_roost_device", "auto, cpu, cuda or cuda:N", nullptr, state.device_name.data(),
                               state.device_name.data(), state.device_name.size(), nullptr));
  PetscOptionsHeadEnd();
  return 0;
}

PetscErrorCode view(PC pc, PetscViewer viewer) {
  State& state = state_of(pc);
  PetscBool is_text = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(viewer), PETSCVIEWERASCII, &is_text));
  if (!is_text || !state.solver) return 0;
  roost::Plan plan;
  PetscCall(guarded(pc, [&] { plan = state.solver->plan(); }));
  std::string rows;
  for (const roost::LevelSize& level : plan.levels) rows.append(" ").append(std::to_string(level.rows));
  return PetscViewerASCIIPrintf(viewer,
                                "  Roost " ROOST_VERSION " on %s: %s, with %d near-null vectors; rows by level:%s\n",
                                state.solver->matrix().device().name().c_str(),
                                state.solves ? "a full solve" : "one cycle", plan.near_null_vectors, rows.c_str());
}

PetscErrorCode set_coordinates(PC pc, PetscInt dimensions, PetscInt count, PetscReal* coordinates) {
  State& state = state_of(pc);
  PetscInt rows = count * dimensions;
  if (pc->pmat != nullptr) PetscCall(MatGetLocalSize(pc->pmat, &rows, nullptr));
  state.dimensions = dimensions;
  state.coordinates.assign(coordinates, coordinates + std::min(count * dimensions, rows));
  return 0;
}

PetscErrorCode reset(PC pc) {
  state_of(pc).solver.reset();
  return 0;
}

PetscErrorCode destroy(PC pc) {
  delete &state_of(pc);
  pc->data = nullptr;
  return PetscObjectComposeFunction(reinterpret_cast<PetscObject>(pc), "PCSetCoordinates_C", nullptr);
}

PetscErrorCode create(PC pc) {
  PetscCall(guarded(pc, [&] { pc->data = new State; }));
  pc->ops->setup = set_up;
  pc->ops->apply = apply<false>;
  pc->ops->applytranspose = apply<true>;
  pc->ops->postsolve = finish_solve;
  pc->ops->setfromoptions = set_from_options;
  pc->ops->view = view;
  pc->ops->reset = reset;
  pc->ops->destroy = destroy;
  return PetscObjectComposeFunction(reinterpret_cast<PetscObject>(pc), "PCSetCoordinates_C", set_coordinates);
}

}  // namespace

/// PETSc looks for this name, which follows the library's. A program that links the library calls it itself.
extern "C" __attribute__((visibility("default"))) PetscErrorCode PetscDLLibraryRegister_roost_petsc() {
  return PCRegister("roost", create);
}
