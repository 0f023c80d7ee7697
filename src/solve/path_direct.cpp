// A path's last rung: the factorisation on the host, and the iterations that go with it.
#include "solve/interruption.hpp"
#include "solve/path.hpp"
#include "solve/reporting.hpp"

namespace roost::detail {

namespace {

/// Past these numbers of entries, even counting the operations is not worth it.
constexpr int cheap_entries = 3000000, most_entries = 30000000;
/// The factors' entries are counted in 32 bits.
constexpr double most_bytes = 24e9;
/// Up to these, neither planning nor factorising takes long enough for anyone to want to stop it.
constexpr double brief_entries = 1e5, brief_operations = 1e8;

DirectPlan plan_factorisation(const HostCsr& A, Traits traits, DirectCost limit, double cheap) {
  if (!traits.zero_diagonal) {
    DirectPlan plan = plan_unpivoted(A, traits.symmetric, limit);
    // Eigen's LU works on dense blocks, and is the faster where the factors are large.
    if (traits.symmetric || plan.cost.operations <= cheap / 10) return plan;
    return plan_pivoted(A, limit, cheap);
  }
  if (traits.symmetric) {
    // If this is no saddle point, the LU that follows must be affordable too.
    const DirectCost room{limit.operations / 6, limit.bytes / 4};
    DirectPlan plan = plan_unpivoted(A, true, room);
    if (plan.cost.is_within(room)) return plan;
  }
  // So few rows are affordable however they fill in.
  return A.rows <= 2000 ? DirectPlan{} : plan_pivoted(A, limit, cheap);
}

}  // namespace

bool Path::is_cheap_to_factorise() {
  if (engine_->is_spread()) return false;
  // Planning costs a small system little, and a rod or a tree too. A GPU's multigrid takes about a millisecond for any
  // small system, and the CPU's as long as 150 operations for each entry.
  const auto entries = static_cast<double>(engine_->entries());
  const bool on_gpu = context_.is_gpu();
  const bool is_thin = !on_gpu && entries <= 3.1 * static_cast<double>(engine_->rows());
  if (entries > (on_gpu ? 3e4 : 6e4) && !is_thin) return false;
  const DirectCost limit{on_gpu ? 3e6 : 150 * entries, std::min(engine_->host_memory(), most_bytes)};
  DirectPlan plan = while_polling(context_, entries > brief_entries,
                                  [=, A = engine_->matrix_on_host(), symmetric = engine_->traits().symmetric] {
                                    return plan_unpivoted(A, symmetric, limit);
                                  });
  if (!plan.cost.is_within(limit)) return false;
  direct_plan_ = std::move(plan);
  return true;
}

bool Path::can_afford(double operations) {
  const double memory = engine_->host_memory();
  const auto entries = static_cast<double>(engine_->entries());
  const bool asked_for = wanted_ == Method::direct;
  if (12 * entries > memory) return false;
  if (!direct_plan_) {
    if (!asked_for && entries > (operations > cheap_operations ? most_entries : cheap_entries)) return false;
    const Traits traits = engine_->traits();
    const DirectCost limit{asked_for ? HUGE_VAL : most_operations, memory};
    direct_plan_ = while_polling(context_, entries > brief_entries, [=, A = engine_->matrix_on_host()] {
      return plan_factorisation(A, traits, limit, cheap_operations);
    });
  }
  const DirectCost cost = direct_plan_->cost;
  return (asked_for || cost.operations <= operations) && cost.bytes <= std::min(memory, most_bytes);
}

bool Path::factorise(Report& report) {
  if (factors_are_current_) return true;
  const Stopwatch watch;
  const DirectCost cost = direct_plan_.value().cost;
  const Preparation preparation = direct_ ? Preparation::refreshed : Preparation::rebuilt;
  if (!direct_) {
    direct_ = std::make_shared<Direct>(direct_plan_->order, engine_->traits().symmetric);
    engine_->precondition_with([this](const std::vector<double>& b) { return direct_->solve(b); });
  }
  if (direct_plan_->order.empty()) factorisation_ = std::max(factorisation_, Factorisation::lu);
  factors_are_current_ =
      while_polling(context_, cost.operations > brief_operations,
                    [direct = direct_, A = engine_->matrix_on_host(), kind = factorisation_]() mutable {
                      return direct->factorise(std::move(A), kind);
                    });
  // Dependent constraints leave pivots of mere rounding, which would make their multipliers huge.
  if (factors_are_current_ && factorisation_ == Factorisation::unpivoted && engine_->traits().zero_diagonal) {
    factors_are_current_ = !direct_->is_doubtful(plan().floating_pieces);
  }
  // An iteration reads each entry of the factors, and takes about as long for it as six operations of a factorisation.
  const bool are_sound = factors_are_current_ && factorisation_ < Factorisation::shifted;
  spare_iterations_ =
      are_sound ? cost.operations / (6 * (cost.bytes / 20 + static_cast<double>(engine_->entries()))) : 0;
  note_preparation(report, std::exchange(ever_prepared_, true) ? preparation : Preparation::built, watch);
  return factors_are_current_;
}

bool Path::factorise_soundly(Report& report) {
  return factorise(report) && !direct_->is_doubtful(plan().floating_pieces);
}

bool Path::next_factorisation() {
  // The shift is sure to work only with symmetry. The larger system takes about eight times the operations.
  if (factorisation_ == Factorisation::least_squares ||
      (factorisation_ == Factorisation::shifted && (is_symmetric() || !can_afford(most_operations / 8)))) {
    return false;
  }
  factorisation_ = static_cast<Factorisation>(static_cast<int>(factorisation_) + 1);
  factors_are_current_ = false;
  return true;
}

Outcome Path::reuse_factors(Run& run) {
  const int limit = run.max_iterations;
  const int earlier = run.iterations;
  run.max_iterations = std::min(limit, earlier + static_cast<int>(spare_iterations_));
  const Outcome outcome = iterate(*engine_, Method::gmres, run, {4, spare_iterations_});
  spare_iterations_ -= std::max(run.iterations - earlier - 1, 0);
  run.max_iterations = limit;
  return outcome;
}

Outcome Path::refine(Run& run) {
  double before = HUGE_VAL;
  for (int step = 0; run.worst() > run.tolerance; ++step) {
    if (run.worst() == HUGE_VAL) return Outcome::stalled;
    if (step > 1 && run.worst() > before / 2) {
      if (is_at_rounding_limit(*engine_, run)) return Outcome::rounding_limit;
      // With the factors for a singular matrix, only the part of b outside the range stays as it is from step to step.
      const bool on_null_space = factorisation_ >= Factorisation::shifted && std::abs(run.worst() / before - 1) < 0.1;
      return on_null_space ? Outcome::singular : Outcome::stalled;
    }
    if (run.iterations >= run.max_iterations) return Outcome::out_of_iterations;
    before = run.worst();
    std::vector<std::vector<double>> x;
    for (int k = 0; k < run.columns; ++k) {
      x.push_back(direct_->solve(engine_->residual_on_host(k)));
      std::ranges::transform(x[k], engine_->x_on_host(k), x[k].begin(), std::plus());
    }
    set_answers(run, x);
    if (!run.record(run.residuals)) return Outcome::cancelled;
  }
  return Outcome::converged;
}

Outcome Path::solve_directly(Run& run, Report& report, Fallback& best) {
  const bool reuses = may_reuse_factors() && run.columns == 1;
  const bool is_spent = run.iterations >= run.max_iterations;
  if (reuses || is_spent || run.worst() <= run.tolerance) run.residuals = engine_->verify();
  if (run.worst() <= run.tolerance) return Outcome::converged;
  if (is_spent) return Outcome::out_of_iterations;
  if (reuses) {
    const Outcome outcome = reuse_factors(run);
    if (is_success(outcome) || outcome == Outcome::cancelled) return outcome;
  }
  if (is_on_shortcut_) {
    const bool is_sound = factorise_soundly(report);
    const Outcome outcome = is_sound ? refine(run) : Outcome::stalled;
    // What stalled may be huge along a null vector.
    if (is_sound && outcome == Outcome::stalled) set_answers(run, {});
    return outcome;
  }
  while (true) {
    // From zero, as a stalled iterate may be huge along a null vector.
    set_answers(run, {});
    const Outcome outcome = factorise(report) ? refine(run) : Outcome::stalled;
    if (outcome != Outcome::stalled && outcome != Outcome::singular) return outcome;
    if (!next_factorisation()) return outcome;
    keep_if_best(run, best);
  }
}

}  // namespace roost::detail
