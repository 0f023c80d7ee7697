#include "boundary.hpp"

using namespace roost;
using namespace roost::c;

static_assert(ROOST_AUTOMATIC == static_cast<int>(Method::automatic) && ROOST_CG == static_cast<int>(Method::cg) &&
              ROOST_BICGSTAB == static_cast<int>(Method::bicgstab) && ROOST_GMRES == static_cast<int>(Method::gmres) &&
              ROOST_DIRECT == static_cast<int>(Method::direct) &&
              ROOST_ITERATIVE == static_cast<int>(Method::iterative));

roost_status roost_solver_create(roost_matrix* matrix, int method, double tolerance, int max_iterations,
                                 roost_solver** solver) {
  const roost_solver_options options{.tolerance = tolerance, .method = method, .max_iterations = max_iterations};
  return roost_solver_create_general(matrix, &options, solver);
}

roost_status roost_solver_create_general(roost_matrix* matrix, const roost_solver_options* options,
                                         roost_solver** solver) {
  return create(solver, "solver", [&] {
    const Matrix& A = required(matrix, "matrix").matrix;
    const roost_solver_options& given = required(options, "options");
    const int64_t vectors =
        checked(given.near_null_count, "near_null_count", given.near_null != nullptr ? 1 : 0, max_near_null);
    SolverOptions chosen{
        .method = static_cast<Method>(checked(given.method, "method", ROOST_AUTOMATIC, ROOST_ITERATIVE)),
        .throw_on_failure = false,
        .project_rhs = given.project_rhs != 0,
        .unknowns_per_node = given.unknowns_per_node,
        .coordinates = array(given.coordinates, given.coordinates != nullptr ? A.rows() : 0, "coordinates"),
        .near_null = array(given.near_null, vectors * A.rows(), "near_null")};
    if (given.tolerance != 0) chosen.tolerance = given.tolerance;
    if (given.max_iterations != 0) chosen.max_iterations = given.max_iterations;
    return Solver(A, chosen);
  });
}

roost_status roost_solver_fix(roost_solver* solver, int64_t count, const int32_t* indices, const double* values) {
  return guarded([&] {
    checked(count, "count");
    required(solver, "solver").solver.fix(array(indices, count, "indices"), array(values, count, "values"));
  });
}

void roost_solver_destroy(roost_solver* solver) { delete solver; }

roost_status roost_solve(roost_solver* solver, const double* b, double* x, roost_report* report) {
  return roost_solve_general(solver, 0, 1, b, nullptr, x, report);
}

roost_status roost_solve_general(roost_solver* solver, int transpose, int64_t columns, const double* b,
                                 const double* guess, double* x, roost_report* report) {
  return guarded([&] {
    Solver& self = required(solver, "solver").solver;
    const int64_t size = self.matrix().rows() * checked(columns, "columns", 1);
    const SolveOptions options{.guess = array(guess, guess != nullptr ? size : 0, "guess"),
                               .transpose = transpose != 0};
    const Report result = self.solve(array(b, size, "b"), array(x, size, "x"), options);
    if (report != nullptr) {
      *report = {.method = static_cast<int32_t>(result.method),
                 .iterations = result.iterations,
                 .changed = result.changed,
                 .residual = result.residual,
                 .scaled_residual = result.scaled_residual,
                 .update_ms = result.update_ms,
                 .refresh_ms = result.refresh_ms,
                 .solve_ms = result.solve_ms};
    }
    if (!result.ok()) throw SolveError(result);
  });
}

roost_status roost_precondition(roost_solver* solver, const double* r, double* z) {
  return guarded([&] {
    Solver& self = required(solver, "solver").solver;
    const int64_t n = self.matrix().rows();
    self.precondition(array(r, n, "r"), array(z, n, "z"));
  });
}
