#include "roost/solver.hpp"

#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "solve/interruption.hpp"
#include "solve/path.hpp"

namespace roost {

namespace detail {

/// A solver's state: a path for A and, once one is needed, a path for its transpose.
class Strategy {
 public:
  Strategy(std::shared_ptr<MatrixCore> matrix, std::shared_ptr<Context> context, SolverOptions options)
      : context_(std::move(context)), matrix_(std::move(matrix)), options_(std::move(options)) {
    const Call call(*context_);
    seen_ = matrix_->totals();
    knowledge_.near_null = ROOST_DISPATCH(*context_, given_near_null(*matrix_, options_));
    knowledge_.project_rhs = options_.project_rhs;
    options_.coordinates = options_.near_null = {};
    context_->synchronize();
  }

  [[nodiscard]] const SolverOptions& options() const { return options_; }

  void fix(Indices indices, Values values) {
    const Call call(*context_);
    ROOST_DISPATCH(*context_, fix(*context_, knowledge_.fixed, matrix_->size().rows, indices, values));
    context_->synchronize();
  }

  Report solve(Values b, Output x, const SolveOptions& options, SolverOptions chosen) {
    const Call call(*context_);
    Report report;
    try {
      const Interruption interruption(*context_, chosen.progress);
      with_path(options.transpose, report, [&](Path& path) { path.solve(b, x, options, chosen, report); });
    } catch (const Interruption::Stopped&) {
      context_->copy(x.data(), std::vector<char>(x.bytes()).data(), x.bytes());
      context_->synchronize();
      report = {.residual = 1, .scaled_residual = 1, .history = {1}, .message = stopped_message};
    }
    return report;
  }

  /// f(path), with the path for A or Aᵀ up to date.
  template <class F>
  void with_path(bool transpose, Report& report, F f) {
    const Call call(*context_);
    const UpdateTotals now = matrix_->totals();
    const UpdateTotals before = std::exchange(seen_, now);
    report.changed = now.changed - before.changed;
    report.update_ms = now.ms - before.ms;
    try {
      // A symmetric matrix needs one path for both. A path cannot tell that of the rows that it leaves out.
      const bool may_share = transpose && knowledge_.fixed.value.empty() && paths_[0] && paths_[0]->is_symmetric();
      Path* shared = may_share ? &prepared(false, report) : nullptr;
      f(shared != nullptr && shared->is_symmetric() ? *shared : prepared(transpose, report));
      context_->synchronize();
    } catch (const InputError&) {
      throw;
    } catch (...) {
      // The work stopped halfway, so the next call starts afresh.
      for (std::optional<Path>& path : paths_) path.reset();
      throw;
    }
  }

 private:
  Path& prepared(bool transpose, Report& report) {
    std::optional<Path>& path = paths_[transpose ? 1 : 0];
    if (!path) {
      path.emplace(*context_, ROOST_DISPATCH(*context_, make_engine(*matrix_, transpose, knowledge_)), matrix_->size(),
                   options_.method);
    }
    path->prepare(report);
    return *path;
  }

  std::shared_ptr<Context> context_;
  std::shared_ptr<MatrixCore> matrix_;
  SolverOptions options_;
  Knowledge knowledge_;
  UpdateTotals seen_;
  std::array<std::optional<Path>, 2> paths_;
};

}  // namespace detail

namespace {

using detail::Path;
using detail::require_length;
using detail::text;

void check(const SolverOptions& options) {
  if (!(options.tolerance >= 0 && options.tolerance < 1)) {
    throw InputError(text("the tolerance is ", options.tolerance, "; it must be at least 0 and below 1"));
  }
  if (options.max_iterations < 0) {
    throw InputError(text("the iteration limit is ", options.max_iterations, "; it cannot be negative"));
  }
}

template <class Enum, std::size_t N>
std::string_view name_among(Enum value, const std::array<const char*, N>& names) {
  return names.at(static_cast<std::size_t>(value));
}

}  // namespace

std::string_view name(Status status) {
  return name_among(status, std::array{"converged", "rounding_limit", "no_solution", "not_converged"});
}
std::string_view name(Method method) {
  return name_among(method, std::array{"automatic", "cg", "bicgstab", "gmres", "direct"});
}
std::string_view name(Preparation preparation) {
  return name_among(preparation, std::array{"none", "built", "refreshed", "rebuilt"});
}

Solver::Solver(Matrix matrix, SolverOptions options) : matrix_(std::move(matrix)) {
  if (matrix_.rows() != matrix_.cols()) {
    throw InputError(text("the matrix is ", matrix_.rows(), " by ", matrix_.cols(), "; a solver needs a square one"));
  }
  check(options);
  strategy_ = std::make_unique<detail::Strategy>(matrix_.core_, matrix_.device().context(), std::move(options));
}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

Report Solver::solve(Values b, Output x, const SolveOptions& options) {
  const detail::Stopwatch watch;
  SolverOptions chosen = strategy_->options();
  chosen.tolerance = options.tolerance.value_or(chosen.tolerance);
  chosen.max_iterations = options.max_iterations.value_or(chosen.max_iterations);
  check(chosen);
  if (!(options.absolute_tolerance.value_or(0) >= 0)) {
    throw InputError(text("the absolute tolerance is ", *options.absolute_tolerance, "; it must be at least 0"));
  }
  const std::int64_t n = matrix_.rows();
  if (n == 0 || b.size() == 0 || b.size() % n != 0) require_length("b", b.size(), n, "rows");
  require_length("x", x.size(), b.size(), "values in b");
  if (options.guess.size() > 0) require_length("guess", options.guess.size(), b.size(), "values in b");
  if (n == 0) return {.status = Status::converged, .method = Method::direct, .history = {0}};

  Report report = strategy_->solve(b, x, options, chosen);
  report.solve_ms = watch.ms() - report.refresh_ms;
  if (!report.ok() && chosen.throw_on_failure) throw SolveError(std::move(report));
  return report;
}

void Solver::fix(Indices indices, Values values) { strategy_->fix(indices, values); }

Plan Solver::plan() {
  Plan plan{.symmetric = true, .method = Method::direct};
  Report unused;
  if (matrix_.rows() > 0) strategy_->with_path(false, unused, [&](const Path& path) { plan = path.plan(); });
  return plan;
}

void Solver::precondition(Values r, Output z, bool transpose) {
  require_length("r", r.size(), matrix_.rows(), "rows");
  require_length("z", z.size(), matrix_.rows(), "rows");
  Report unused;
  if (matrix_.rows() > 0) strategy_->with_path(transpose, unused, [&](Path& path) { path.precondition(r, z, unused); });
}

}  // namespace roost
