#include "roost/solver.hpp"

#include "runtime/stopwatch.hpp"
#include "solve/strategy.hpp"

namespace roost {

namespace {

template <class Enum, std::size_t N>
std::string_view name_among(Enum value, const std::array<const char*, N>& names) {
  return names.at(static_cast<std::size_t>(value));
}

}  // namespace

std::string_view name(Status status) {
  return name_among(status, std::array{"converged", "rounding_limit", "no_solution", "not_converged"});
}
std::string_view name(Method method) {
  return name_among(method, std::array{"automatic", "cg", "bicgstab", "gmres", "direct", "iterative"});
}
std::string_view name(Preparation preparation) {
  return name_among(preparation, std::array{"none", "built", "refreshed", "rebuilt"});
}

Solver::Solver(Matrix matrix, SolverOptions options)
    : matrix_(std::move(matrix)),
      strategy_(std::make_unique<detail::Strategy>(matrix_.core_, matrix_.distribution_, matrix_.device().context(),
                                                   std::move(options))) {}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Report Solver::solve(Values b, Output x, const SolveOptions& options) {
  const detail::Stopwatch watch;
  Report report = strategy_->solve(b, x, options);
  report.solve_ms = watch.ms() - report.refresh_ms;
  if (!report.ok() && strategy_->options().throw_on_failure) throw SolveError(std::move(report));
  return report;
}

void Solver::fix(Indices indices, Values values) { strategy_->fix(indices, values); }
Plan Solver::plan() { return strategy_->plan(); }
void Solver::precondition(Values r, Output z, bool transpose) { strategy_->precondition(r, z, transpose); }

}  // namespace roost
