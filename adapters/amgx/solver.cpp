#include "roost/solver.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "objects.hpp"
#include "stopping_rule.hpp"

using namespace roost;
using namespace roost::amgx;

namespace {

double length_of(const std::vector<Norms>& norms) {
  double length = 0;
  for (const Norms& of_component : norms) length = std::hypot(length, of_component.l2);
  return length;
}

/// They cannot be used across ranks.
std::span<const double> coordinates_of(const AMGX_matrix& given) {
  return given.place.ranks ? std::span<const double>() : given.coordinates;
}

}  // namespace

struct AMGX_solver {
  Device device;
  StoppingRule rule;
  std::shared_ptr<Matrix> matrix;
  std::optional<Solver> solver;
  int block = 1;
  std::vector<double> coordinates;
  AMGX_SOLVE_STATUS status = AMGX_SOLVE_FAILED;
  std::vector<std::vector<double>> history;  ///< by iteration, then component

  void set_up(const AMGX_matrix& given) {
    const Matrix& A = given.uploaded();
    if (A.device().name() != device.name())
      throw Refusal(AMGX_RC_BAD_MODE, "the matrix and the solver are in different places");
    if (matrix != given.matrix || coordinates != given.coordinates) {
      solver.reset();
      matrix.reset();
      solver.emplace(A, SolverOptions{.method = Method::iterative,
                                      .throw_on_failure = false,
                                      .project_rhs = true,
                                      .unknowns_per_node = coordinates_of(given).empty() ? 0 : given.block,
                                      .coordinates = coordinates_of(given)});
      matrix = given.matrix;
      block = given.block;
      coordinates = given.coordinates;
    }
    solver->plan();
  }

  void solve(const AMGX_vector& b, AMGX_vector& x, bool from_zero) {
    if (!solver) throw InputError("the solver has no matrix; call AMGX_solver_setup first");
    if (b.place.device.name() != device.name() || x.place.device.name() != device.name()) {
      throw Refusal(AMGX_RC_BAD_MODE, "the vectors and the solver are in different places");
    }
    if (&b == &x) throw InputError("b and x are the same vector");
    if (from_zero || x.size() == 0) x.resize(b.nodes, b.block), x.clear();
    status = AMGX_SOLVE_FAILED;
    history.clear();
    const std::vector<Norms> of_b = matrix->residual_norms(b.values(), {}, rule.components(block));
    const std::vector<Norms> start = from_zero ? of_b : residual(b, x);
    record(start, 1);
    if (!std::isfinite(length_of(start))) return say("b or x holds a value that is not finite");
    const bool is_preconditioner = rule.max_iterations == 1 && length_of(start) == length_of(of_b);
    status = is_preconditioner ? cycle(b, x, start) : iterate(b, x, start, length_of(of_b));
    if (rule.prints) {
      say(fmt::format("{} iterations, from a residual of {:.3e} to {:.3e}", iterations(),
                      std::ranges::max(history.front()), std::ranges::max(history.back())));
    }
  }

  [[nodiscard]] int iterations() const { return std::max(static_cast<int>(history.size()) - 1, 0); }

 private:
  [[nodiscard]] std::vector<Norms> residual(const AMGX_vector& b, const AMGX_vector& x) const {
    return matrix->residual_norms(b.values(), x.values(), rule.components(block));
  }

  void record(const std::vector<Norms>& norms, double factor) {
    std::vector<double>& entry = history.emplace_back();
    for (const Norms& of_component : norms) entry.push_back(factor * rule.norm(of_component));
  }

  /// Without monitoring, AmgX calls any end a success.
  [[nodiscard]] AMGX_SOLVE_STATUS verdict(const std::vector<Norms>& now, const std::vector<Norms>& start) const {
    return rule.is_monitored && rule.fall_needed(now, start) < 1 ? AMGX_SOLVE_NOT_CONVERGED : AMGX_SOLVE_SUCCESS;
  }

  /// Unlike a Krylov step, this is linear in b.
  AMGX_SOLVE_STATUS cycle(const AMGX_vector& b, const AMGX_vector& x, const std::vector<Norms>& start) {
    solver->precondition(b.values(), x.output());
    const std::vector<Norms> now = rule.is_monitored ? residual(b, x) : start;
    record(now, 1);
    return verdict(now, start);
  }

  /// Roost stops by the 2-norm. The rule's norms are taken to fall alike, and it goes on if they have not.
  AMGX_SOLVE_STATUS iterate(const AMGX_vector& b, const AMGX_vector& x, const std::vector<Norms>& start, double of_b) {
    for (std::vector<Norms> now = start; rule.fall_needed(now, start) < 1;) {
      if (iterations() >= rule.max_iterations) return verdict(now, start);
      const double before = length_of(now);
      // Roost knows a better start than an x that is worse than zero.
      const Report report = solver->solve(b.values(), x.output(),
                                          {.max_iterations = rule.max_iterations - iterations(),
                                           .guess = before < of_b ? x.values() : Values(),
                                           .absolute_tolerance = 0.999 * rule.fall_needed(now, start) * before});
      for (int k = 1; k < report.iterations; ++k) record(now, report.history[k] * of_b / before);
      now = residual(b, x);
      record(now, 1);
      if (report.status == Status::no_solution || (!report.ok() && iterations() < rule.max_iterations)) {
        say(report.message);
        return report.status == Status::no_solution ? AMGX_SOLVE_FAILED : AMGX_SOLVE_NOT_CONVERGED;
      }
      // Rounding, to doubles or to floats, leaves nothing more to gain; nor does a b that had to be projected.
      if (report.status == Status::rounding_limit || (report.ok() && length_of(now) > 2 * report.residual * of_b)) {
        return verdict(now, start);
      }
    }
    return AMGX_SOLVE_SUCCESS;
  }
};

AMGX_RC AMGX_solver_create(AMGX_solver_handle* solver, AMGX_resources_handle resources, AMGX_Mode mode,
                           AMGX_config_handle config) {
  static std::atomic_flag has_said;
  return create(solver, [&] {
    const Place place = required(resources, "the resources").place(mode);
    AMGX_solver made{place.device, StoppingRule(required(config, "the configuration"), place.single_vectors)};
    if (!has_said.test_and_set()) {
      say("this AmgX interface keeps the configuration's stopping rule, and chooses the method itself");
    }
    return made;
  });
}

AMGX_RC AMGX_solver_destroy(AMGX_solver_handle solver) { return destroy(solver); }

AMGX_RC AMGX_solver_setup(AMGX_solver_handle solver, AMGX_matrix_handle matrix) {
  return guarded([&] { required(solver, "the solver").set_up(required(matrix, "the matrix")); });
}

AMGX_RC AMGX_solver_resetup(AMGX_solver_handle solver, AMGX_matrix_handle matrix) {
  return AMGX_solver_setup(solver, matrix);
}

AMGX_RC AMGX_solver_solve(AMGX_solver_handle solver, AMGX_vector_handle b, AMGX_vector_handle x) {
  return guarded([&] { required(solver, "the solver").solve(required(b, "b"), required(x, "x"), false); });
}

AMGX_RC AMGX_solver_solve_with_0_initial_guess(AMGX_solver_handle solver, AMGX_vector_handle b, AMGX_vector_handle x) {
  return guarded([&] { required(solver, "the solver").solve(required(b, "b"), required(x, "x"), true); });
}

AMGX_RC AMGX_solver_get_iterations_number(AMGX_solver_handle solver, int* iterations) {
  return guarded([&] { required(iterations, "iterations") = required(solver, "the solver").iterations(); });
}

AMGX_RC AMGX_solver_get_status(AMGX_solver_handle solver, AMGX_SOLVE_STATUS* status) {
  return guarded([&] { required(status, "status") = required(solver, "the solver").status; });
}

AMGX_RC AMGX_solver_get_iteration_residual(AMGX_solver_handle solver, int iteration, int component, double* norm) {
  return guarded([&] {
    const AMGX_solver& self = required(solver, "the solver");
    if (!self.rule.keeps_history)
      throw InputError("residuals are kept only with store_res_history=1 and monitor_residual=1");
    if (iteration < 0 || iteration >= std::ssize(self.history) || component < 0 ||
        component >= std::ssize(self.history[iteration])) {
      throw InputError(fmt::format("there is no residual for iteration {} and component {}", iteration, component));
    }
    required(norm, "norm") = self.history[iteration][component];
  });
}

AMGX_RC AMGX_solver_calculate_residual_norm(AMGX_solver_handle solver, AMGX_matrix_handle matrix, AMGX_vector_handle b,
                                            AMGX_vector_handle x, void* norms) {
  return guarded([&] {
    const StoppingRule& rule = required(solver, "the solver").rule;
    const AMGX_matrix& A = required(matrix, "the matrix");
    A.check_place(required(b, "b"));
    A.check_place(required(x, "x"));
    std::vector<double> found;
    for (const Norms& each : A.uploaded().residual_norms(b->values(), x->values(), rule.components(A.block)))
      found.push_back(rule.norm(each));
    in_precision(found, b->place.single_vectors, [&](Values typed) {
      copy(&required(static_cast<char*>(norms), "norms"), typed.data(), typed.bytes());
    });
  });
}
