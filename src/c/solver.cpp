#include "boundary.hpp"

using namespace roost;
using namespace roost::c;

static_assert(ROOST_AUTOMATIC == static_cast<int>(Method::automatic) && ROOST_CG == static_cast<int>(Method::cg) &&
              ROOST_BICGSTAB == static_cast<int>(Method::bicgstab) && ROOST_GMRES == static_cast<int>(Method::gmres) &&
              ROOST_DIRECT == static_cast<int>(Method::direct));

roost_status roost_solver_create(roost_matrix* matrix, int method, double tolerance, int max_iterations,
                                 roost_solver** solver) {
  return create(solver, "solver", [&] {
    SolverOptions options;
    options.method = static_cast<Method>(checked(method, "method", ROOST_AUTOMATIC, ROOST_DIRECT));
    options.throw_on_failure = false;
    if (tolerance != 0) options.tolerance = tolerance;
    if (max_iterations != 0) options.max_iterations = max_iterations;
    return Solver(required(matrix, "matrix").matrix, options);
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
