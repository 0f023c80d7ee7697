// A path's last rung: the factorisation on the host, and the iterations that go with it.
#include "solve/interruption.hpp"
#include "solve/path.hpp"
#include "solve/reporting.hpp"

namespace roost::detail {

namespace {

/// Past these numbers of entries, even counting the operations is not worth it.
constexpr int cheap_entries = 3000000, most_entries = 30000000;

}  // namespace

bool Path::can_afford(double operations) {
  const double memory = engine_->host_memory();
  const bool asked_for = wanted_ == Method::direct;
  if (12 * static_cast<double>(engine_->entries()) > memory) return false;
  if (!direct_cost_) {
    if (!asked_for && engine_->entries() > (operations > cheap_operations ? most_entries : cheap_entries)) return false;
    const Traits traits = engine_->traits();
    direct_cost_ = while_polling(context_, [=, A = engine_->matrix_on_host()] {
      return estimate_direct_cost(A, traits.symmetric && !traits.zero_diagonal,
                                  {asked_for ? HUGE_VAL : most_operations, memory});
    });
  }
  // Eigen counts the factors' entries in 32 bits.
  return (asked_for || direct_cost_->operations <= operations) && direct_cost_->bytes <= std::min(memory, 12.0 * 2e9);
}

bool Path::factorise(Report& report) {
  if (factors_are_current_) return true;
  const Stopwatch watch;
  const Preparation preparation = direct_ ? Preparation::refreshed : Preparation::rebuilt;
  if (!direct_) {
    direct_ = std::make_shared<Direct>();
    engine_->precondition_with([this](const std::vector<double>& b) { return direct_->solve(b); });
  }
  const Traits traits = engine_->traits();
  if (!traits.symmetric || traits.zero_diagonal) factorisation_ = std::max(factorisation_, Factorisation::lu);
  factors_are_current_ = while_polling(context_, [direct = direct_, A = engine_->matrix_on_host(),
                                                  kind = factorisation_] { return direct->factorise(A, kind); });
  // An iteration reads each entry of the factors, and takes about as long for it as six operations of a factorisation.
  const bool are_sound = factors_are_current_ && factorisation_ < Factorisation::shifted;
  spare_iterations_ =
      are_sound ? direct_cost_->operations / (6 * (direct_cost_->bytes / 12 + static_cast<double>(engine_->entries())))
                : 0;
  note_preparation(report, std::exchange(ever_prepared_, true) ? preparation : Preparation::built, watch);
  return factors_are_current_;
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
  run.residuals = engine_->verify();
  if (run.worst() <= run.tolerance) return Outcome::converged;
  if (!factors_are_current_ && spare_iterations_ >= 3 && run.columns == 1) {
    const Outcome outcome = reuse_factors(run);
    if (is_success(outcome) || outcome == Outcome::cancelled) return outcome;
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
