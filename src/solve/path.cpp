#include "solve/path.hpp"

#include "runtime/stopwatch.hpp"
#include "runtime/text.hpp"
#include "solve/reporting.hpp"

namespace roost::detail {

Path::Rung Path::choose_first_rung() {
  is_on_shortcut_ = false;
  if (wanted_ != Method::automatic) {
    return wanted_ == Method::direct ? Rung::direct : wanted_ == Method::gmres ? Rung::gmres : Rung::usual;
  }
  if (engine_->traits().zero_diagonal) return can_afford(most_operations) ? Rung::direct : Rung::usual;
  if (!takes_shortcuts_) return Rung::usual;
  const Rung rung = is_cheap_to_factorise() ? Rung::direct : engine_->expands() ? Rung::bare : Rung::usual;
  is_on_shortcut_ = rung != Rung::usual;
  return rung;
}

Method Path::method() const {
  if (rung_ == Rung::direct) return Method::direct;
  if (rung_ == Rung::gmres) return Method::gmres;
  if (wanted_ != Method::automatic) return wanted_;
  return engine_->traits().acts_symmetric ? Method::cg : is_nodal() ? Method::gmres : Method::bicgstab;
}

bool Path::takes_one_column() const {
  return rung_ == Rung::direct ? may_reuse_factors() : rung_ == Rung::gmres || is_nodal();
}

Patience Path::patience(const Run& run) const {
  // Coarse levels cost such a matrix as much as a hundred of these iterations.
  if (rung_ == Rung::bare) return {10, 100};
  if (policy_.is_stale()) return policy_.patience();
  if (wanted_ != Method::automatic) return {run.max_iterations + 1, HUGE_VAL};
  if (rung_ == Rung::usual) return {30, 80};
  // What comes next is no faster, so a method that will finish within the limit goes on.
  // A slender body without its rotations keeps the residual level for long.
  return {is_nodal() && method() == Method::cg ? 400 : 60,
          std::max(200.0, 0.7 * (run.max_iterations - run.iterations))};
}

void Path::start_over() {
  rung_ = first_rung_;
  factorisation_ = Factorisation::unpivoted;
  factors_are_current_ = false;
  spare_iterations_ = 0;
}

void Path::prepare(Report& report) {
  const Stopwatch watch;
  Change change = engine_->follow();
  if (change == Change::cracks) {
    built_.reset();
    change = Change::values;
    leave_shortcut();
  }
  if (change != Change::none) factors_are_current_ = false;
  if (change == Change::kind) {
    built_.reset();
    direct_.reset();
    direct_plan_.reset();
    first_rung_ = choose_first_rung();
  }
  if (change == Change::values && built_ && rung_ != Rung::bare) policy_.note_refresh();
  if (change == Change::kind || (change == Change::values && rung_ != first_rung_ && --changes_to_retry_ <= 0)) {
    start_over();
  }
  if (policy_.is_due()) built_.reset();
  note_preparation(report, change == Change::values ? Preparation::refreshed : Preparation::none, watch);

  if (wanted_ == Method::cg && !engine_->traits().acts_symmetric) {
    throw InputError(
        "conjugate gradients need a symmetric matrix, and this one is not; leave the choice to the solver");
  }
  if (wanted_ == Method::direct && !can_afford(HUGE_VAL)) {
    throw MemoryError("the direct method's factors would not fit in host memory; leave the choice to the solver");
  }
  equip(report);
}

void Path::equip(Report& report) {
  if (rung_ == Rung::direct) {
    if (built_) engine_->drop_hierarchy();
    built_.reset();
    policy_ = {};
    return;
  }
  const bool careful = engine_->is_rough() || (rung_ > Rung::usual && wanted_ == Method::automatic);
  const MultigridSettings settings{engine_->traits().acts_symmetric,
                                   engine_->traits().symmetric,
                                   careful,
                                   is_nodal(),
                                   engine_->floats(),
                                   rung_ == Rung::bare};
  if (built_ == settings) return;
  const Stopwatch watch;
  engine_->build(settings);
  built_ = settings;
  policy_.note_build();
  note_preparation(report, std::exchange(ever_prepared_, true) ? Preparation::rebuilt : Preparation::built, watch);
}

bool Path::leave_shortcut() {
  if (is_on_shortcut_) first_rung_ = rung_ = Rung::usual;
  return std::exchange(is_on_shortcut_, false);
}

bool Path::move_on(Report& report) {
  if (leave_shortcut()) return true;
  if (policy_.is_stale()) {
    built_.reset();
    return true;
  }
  note(report, text(name(method()), rung_ == Rung::careful ? " with a stronger cycle" : "", " stalled"));
  if (wanted_ != Method::automatic || rung_ == Rung::direct) return false;
  if (rung_ == Rung::usual) changes_to_retry_ = retry_interval_ = std::min(2 * retry_interval_, 1024);
  if (can_afford(rung_ == Rung::gmres ? most_operations : cheap_operations)) {
    rung_ = Rung::direct;
  } else if (rung_ == Rung::gmres) {
    note(report, "the system is too large for a direct factorisation, unless that method is asked for");
    return false;
  } else {
    rung_ = rung_ == Rung::usual ? Rung::careful : Rung::gmres;
  }
  return true;
}

void Path::keep_if_best(const Run& run, Fallback& best) {
  if (!(run.worst() < std::min(best.residual, 1.0))) return;
  best = {run.worst()};
  for (int k = 0; k < run.columns; ++k) best.x.push_back(engine_->x_on_host(k));
}

void Path::set_answers(Run& run, const std::vector<std::vector<double>>& x) {
  for (int k = 0; k < run.columns; ++k) engine_->set_x(k, x.empty() ? std::vector<double>() : x[k]);
  run.residuals = engine_->verify();
}

Path::Balance Path::judge_balance(Run& run, Report& report) {
  for (int k = 0; k < run.columns; ++k) {
    const std::optional<Imbalance> piece = engine_->imbalance(k, std::max(0.9 * run.tolerance, 1e-15));
    if (!piece) continue;
    if (run.columns > 1) return Balance::again;
    if (piece->residual <= rounding_of_b_) {
      if (forgiven_ > 0) break;
      forgiven_ = piece->residual;
      note(report, "b sums to zero only up to its rounding, which was taken out");
      engine_->project_b();
      return Balance::again;
    }
    run.residuals = engine_->verify();
    if (report.status >= Status::no_solution) return Balance::lacking;
    note(report, piece->rows == 1
                     ? text("row ", piece->first_row, " (counted from 0) is empty, but b is ", piece->sum, " there")
                     : text("the matrix is singular on the connected piece of ", piece->rows, " rows that holds row ",
                            piece->first_row, " (counted from 0), where b sums to ", piece->sum, " and not to 0"));
    note(report, "fix an unknown there, or ask for b to be projected");
    return Balance::lacking;
  }
  return Balance::sound;
}

bool Path::settle_for_single(Run& run, Report& report, Fallback& best) {
  const bool came_near = run.tolerance < run.noise && std::ranges::min(run.history) <= run.noise;
  if (!came_near || rung_ == Rung::direct || policy_.is_stale()) return false;
  keep_if_best(run, best);
  const double wanted = std::exchange(run.tolerance, run.noise);
  set_answers(run, {});
  const bool is_met = iterate(*engine_, method(), run, patience(run)) == Outcome::converged;
  run.tolerance = wanted;
  if (!is_met) return false;
  note(report, "the residual is as small as the rounding of b, which is in single precision");
  report.status = std::max(report.status, Status::rounding_limit);
  return true;
}

std::optional<Outcome> Path::solve_batch(Run& run, Report& report) {
  const Balance balance = judge_balance(run, report);
  if (balance == Balance::again) return std::nullopt;
  if (balance == Balance::lacking) return Outcome::unbalanced;
  Fallback best;
  while (true) {
    const double start = run.worst();
    const int earlier = run.iterations;
    const Outcome outcome =
        rung_ == Rung::direct ? solve_directly(run, report, best) : iterate(*engine_, method(), run, patience(run));
    if (is_success(outcome)) {
      if (built_) policy_.note_solve(run.iterations - earlier, std::log10(start / std::max(run.worst(), 1e-16)));
      return outcome;
    }
    if (outcome == Outcome::stalled && settle_for_single(run, report, best)) return Outcome::converged;
    const bool was_stale = policy_.is_stale();
    if (outcome != Outcome::stalled || !move_on(report)) {
      const bool was_stopped = outcome == Outcome::cancelled || outcome == Outcome::out_of_iterations;
      if (!(run.worst() < std::min(best.residual, was_stopped ? HUGE_VAL : 1))) set_answers(run, best.x);
      return outcome;
    }
    if (!was_stale) keep_if_best(run, best);
    equip(report);
    if (takes_one_column() && run.columns > 1) return std::nullopt;
    if (run.worst() < (was_stale ? 1e3 : 1)) {
      run.residuals = engine_->verify();
    } else {
      set_answers(run, best.x);
    }
  }
}

void Path::solve(int columns, Values b, Output x, const SolveOptions& call, const SolverOptions& options,
                 Report& report) {
  const auto unload = [](Engine* engine) { engine->unload(); };
  const std::unique_ptr<Engine, decltype(unload)> loaded(engine_.get(), unload);
  const std::optional<double> absolute = call.absolute_tolerance;
  engine_->load(columns, b, call.guess, !absolute);
  rounding_of_b_ = engine_->is_b_single() ? single_rounding : double_rounding;
  forgiven_ = 0;
  if (options.project_rhs && !engine_->floats()) note(report, "b was not projected, as no piece's rows sum to zero");
  report.status = Status::converged;
  bool cancelled = false;
  bool hopeless = false;
  for (int first = 0, singles_until = 0; first < columns;) {
    // Two columns go faster one by one than in a batch with two idle lanes.
    const bool is_single = takes_one_column() || absolute || first < singles_until || columns - first < 3;
    const int count = is_single ? 1 : std::min(columns - first, batch_size);
    Run run{options.tolerance, cancelled ? 0 : options.max_iterations, options.progress, count,
            engine_->start(first, count)};
    if (absolute) run.tolerance = *absolute / std::max(engine_->norm_of_b(0), 1e-300);
    if (wanted_ == Method::automatic && rounding_of_b_ == single_rounding) run.noise = single_rounding;
    run.history.push_back(worst_of(run.residuals).plain);
    const std::optional<Outcome> outcome = solve_batch(run, report);
    if (!outcome) {
      singles_until = first + count;
      continue;
    }
    // Fitting a start to earlier answers costs more than it saves a quick factorisation.
    engine_->finish(x, is_success(*outcome) && (rung_ != Rung::direct || spare_iterations_ >= least_reuse));
    hopeless |= outcome == Outcome::stalled || outcome == Outcome::singular;
    cancelled |= outcome == Outcome::cancelled;
    summarise(run, cancelled ? Outcome::cancelled : *outcome, wanted_ == Method::automatic, report);
    first += count;
  }
  report.method = method();
  if (forgiven_ > 0) {
    // The residuals so far are those of the projected b.
    report.status = std::max(report.status, Status::rounding_limit);
    report.residual += forgiven_;
    report.scaled_residual += forgiven_;
  }
  // The slower methods did not help, so the next b need not pay for them.
  if (hopeless && rung_ != first_rung_) start_over();
}

void Path::precondition(Values r, Output z, Report& report) {
  // Nothing would tell if the smoother were too weak for the caller's method.
  if (is_on_shortcut_ && (rung_ == Rung::bare || !factorise_soundly(report)) && leave_shortcut()) equip(report);
  while (rung_ == Rung::direct && !factorise(report)) {
    if (!next_factorisation()) throw InputError("the matrix is singular, and has no factors to precondition with");
  }
  engine_->precondition(r, z);
}

Plan Path::plan() const {
  Plan plan{is_symmetric(), method()};
  engine_->describe(plan);
  return plan;
}

}  // namespace roost::detail
