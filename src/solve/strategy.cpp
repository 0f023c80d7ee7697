#include "solve/strategy.hpp"

#include "runtime/text.hpp"
#include "solve/interruption.hpp"

namespace roost::detail {

namespace {

void check(const SolverOptions& options) {
  if (!(options.tolerance >= 0 && options.tolerance < 1)) {
    throw InputError(text("the tolerance is ", options.tolerance, "; it must be at least 0 and below 1"));
  }
  if (options.max_iterations < 0) {
    throw InputError(text("the iteration limit is ", options.max_iterations, "; it cannot be negative"));
  }
}

}  // namespace

Strategy::Strategy(std::shared_ptr<MatrixCore> matrix, std::shared_ptr<Distribution> distribution,
                   std::shared_ptr<Context> context, SolverOptions options)
    : context_(std::move(context)),
      matrix_(std::move(matrix)),
      distribution_(std::move(distribution)),
      peers_(distribution_ ? distribution_->peers : Ranks().peers()),
      options_(std::move(options)) {
  const Call call(*context_);
  seen_ = matrix_->totals();
  peers_->together([&] {
    const MatrixSize size = matrix_->size();
    if (!distribution_ && size.rows != size.cols) {
      throw InputError(text("the matrix is ", size.rows, " by ", size.cols, "; a solver needs a square one"));
    }
    if (distribution_ && options_.coordinates.size() + options_.near_null.size() > 0) {
      throw InputError("coordinates and near-null vectors cannot be used across ranks; leave them out");
    }
    check(options_);
    knowledge_ = {
        distribution_.get(), ROOST_DISPATCH(*context_, given_near_null(*matrix_, options_)), {}, options_.project_rhs};
    context_->synchronize();
  });
  options_.coordinates = options_.near_null = {};
}

void Strategy::fix(Indices indices, Values values) {
  const Call call(*context_);
  peers_->together([&] {
    const std::vector<int> local = distribution_ ? distribution_->local_rows(indices) : std::vector<int>();
    ROOST_DISPATCH(*context_, fix(*context_, knowledge_.fixed, matrix_->size().rows,
                                  distribution_ ? Indices(local) : indices, values));
    context_->synchronize();
  });
}

int Strategy::check_arrays(Values b, Output x, Values guess) const {
  const std::int64_t n = matrix_->size().rows;
  const std::int64_t all_rows = peers_->total(n);
  const std::int64_t columns = all_rows == 0 ? 1 : std::max<std::int64_t>(peers_->total(b.size()) / all_rows, 1);
  if (b.size() != columns * n) require_length("b", b.size(), n, "rows");
  require_length("b", b.size(), columns * n, "values in the other ranks' number of right-hand sides");
  require_length("x", x.size(), b.size(), "values in b");
  if (peers_->total(guess.size()) > 0) require_length("guess", guess.size(), b.size(), "values in b");
  return checked_size(columns, "right-hand sides");
}

void Strategy::agree(SolverOptions& chosen, const SolveOptions& call) const {
  if (!distribution_) return;
  const std::array<double, 7> own{
      chosen.tolerance,           1.0 * chosen.max_iterations, 1.0 * static_cast<int>(chosen.method),
      1.0 * chosen.project_rhs,   1.0 * call.transpose,        call.absolute_tolerance.value_or(-1),
      chosen.progress ? 1.0 : 0.0};
  bool has_progress = false;
  for (const auto& other : peers_->gather(own)) {
    if (!std::equal(own.begin(), own.end() - 1, other.begin()))
      throw InputError("the ranks' options for this solve differ");
    has_progress |= other.back() > 0;
  }
  if (!has_progress) return;
  chosen.progress = [this, own_progress = chosen.progress](const Progress& now) {
    return peers_->total(own_progress && !own_progress(now) ? 1 : 0) == 0;
  };
}

Report Strategy::solve(Values b, Output x, const SolveOptions& call) {
  const Call lock(*context_);
  SolverOptions chosen = options_;
  chosen.tolerance = call.tolerance.value_or(chosen.tolerance);
  chosen.max_iterations = call.max_iterations.value_or(chosen.max_iterations);
  int columns = 0;
  peers_->together([&] {
    if (distribution_ && distribution_->failed_update)
      std::rethrow_exception(std::exchange(distribution_->failed_update, nullptr));
    check(chosen);
    if (!(call.absolute_tolerance.value_or(0) >= 0)) {
      throw InputError(text("the absolute tolerance is ", *call.absolute_tolerance, "; it must be at least 0"));
    }
    columns = check_arrays(b, x, call.guess);
    agree(chosen, call);
  });
  if (is_empty()) return {.status = Status::converged, .method = Method::direct, .history = {0}};

  Report report;
  try {
    // It follows a clock, on which ranks would not agree.
    std::optional<Interruption> interruption;
    if (!distribution_) interruption.emplace(*context_, chosen.progress);
    with_path(call.transpose, report, [&](Path& path) { path.solve(columns, b, x, call, chosen, report); });
  } catch (const Interruption::Stopped&) {
    context_->copy(x.data(), std::vector<char>(x.bytes()).data(), x.bytes());
    context_->synchronize();
    report = {.residual = 1, .scaled_residual = 1, .history = {1}, .message = stopped_message};
  }
  return report;
}

Plan Strategy::plan() {
  Plan plan{.symmetric = true, .method = Method::direct};
  Report unused;
  if (!is_empty()) with_path(false, unused, [&](const Path& path) { plan = path.plan(); });
  return plan;
}

void Strategy::precondition(Values r, Output z, bool transpose) {
  peers_->together([&] {
    require_length("r", r.size(), matrix_->size().rows, "rows");
    require_length("z", z.size(), matrix_->size().rows, "rows");
  });
  Report unused;
  if (!is_empty()) with_path(transpose, unused, [&](Path& path) { path.precondition(r, z, unused); });
}

void Strategy::with_path(bool transpose, Report& report, const std::function<void(Path&)>& f) {
  const Call call(*context_);
  const UpdateTotals now = matrix_->totals();
  const UpdateTotals before = std::exchange(seen_, now);
  report.update_ms = now.ms - before.ms;
  try {
    peers_->together([&] {
      report.changed = peers_->total(now.changed - before.changed);
      // A symmetric matrix needs one path for both. A path cannot tell that of the rows that it leaves out.
      const bool may_share =
          transpose && paths_[0] && paths_[0]->is_symmetric() && peers_->total(std::ssize(knowledge_.fixed.value)) == 0;
      Path* shared = may_share ? &prepared(false, report) : nullptr;
      f(shared != nullptr && shared->is_symmetric() ? *shared : prepared(transpose, report));
      context_->synchronize();
    });
  } catch (const InputError&) {
    // Other ranks learn of it in the middle of their work.
    if (distribution_) paths_ = {};
    throw;
  } catch (...) {
    // The work stopped halfway, so the next call starts afresh.
    paths_ = {};
    throw;
  }
}

Path& Strategy::prepared(bool transpose, Report& report) {
  std::unique_ptr<Path>& path = paths_[transpose ? 1 : 0];
  if (!path)
    path = std::make_unique<Path>(*context_, ROOST_DISPATCH(*context_, make_engine(*matrix_, transpose, knowledge_)),
                                  options_.method);
  path->prepare(report);
  return *path;
}

}  // namespace roost::detail
