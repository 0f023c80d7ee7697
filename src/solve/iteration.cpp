#include "solve/iteration.hpp"

namespace roost::detail {

namespace {

/// A single-precision residual is replaced by the true one when it has fallen this far below its peak.
constexpr double reliable_fall = 1e-5;
constexpr int polishing_steps = 8;
constexpr double divergence = 1e10, rebound = 1e3;

/// Judges by the last half of the best residuals so far, as single iterations are erratic.
bool is_too_slow(const std::vector<double>& best, double tolerance, Patience patience) {
  const int steps = static_cast<int>(best.size());
  if (steps < patience.from) return false;
  const int window = steps / 2;
  const double digits_a_step = std::log10(best[steps - 1 - window] / best.back()) / window;
  const double digits_to_go = std::log10(best.back() / std::max(tolerance, 1e-16));
  return digits_a_step == 0 || digits_to_go > digits_a_step * (patience.allowance + patience.per_digit * digits_to_go);
}

}  // namespace

bool Run::record(const Residuals& now) {
  ++iterations;
  history.push_back(worst_of(now).plain);
  return !progress || progress({iterations, history.back()});
}

bool is_at_rounding_limit(Engine& engine, const Run& run) {
  for (int k = 0; k < run.columns; ++k) {
    const double residual = run.residuals[k].worst();
    if (residual > run.tolerance && !(residual < 1e-2 && engine.is_at_rounding_limit(k))) return false;
  }
  return true;
}

Outcome iterate(Engine& engine, Method method, Run& run, Patience patience) {
  const auto verified = [&] {
    run.residuals = engine.verify();
    run.history.back() = worst_of(run.residuals).plain;
    return run.worst();
  };
  const auto end = [&](Outcome outcome) { return verified() <= run.tolerance ? Outcome::converged : outcome; };
  if (run.worst() <= run.tolerance && verified() <= run.tolerance) return Outcome::converged;

  const double start = run.worst();
  double last_true = start;
  double peak = start;
  int setbacks = 0;
  int polishing = 0;
  std::vector<double> best;
  engine.restart(method);
  while (run.iterations < run.max_iterations) {
    const Residuals estimates = engine.step();
    if (!run.record(estimates)) return end(Outcome::cancelled);
    double now = worst_of(estimates).worst();
    if (!(now < divergence * std::max(start, 1.0))) return end(Outcome::stalled);
    if (!best.empty() && best.back() <= run.noise && now > rebound * best.back()) return end(Outcome::stalled);
    peak = std::max(peak, now);

    // A replacement just before the final check would gain nothing.
    const bool drifted = method != Method::gmres && now < reliable_fall * peak && now > 100 * run.tolerance;
    const bool is_due = polishing > 0 ? --polishing == 0 : now <= run.tolerance || drifted;
    if (is_due || engine.is_full()) {
      const double estimate = std::exchange(now, verified());
      if (now <= run.tolerance) return Outcome::converged;
      const bool misled = now > (estimate <= run.tolerance ? 1.1 : 2) * estimate;
      if (misled && now > last_true / 2) {
        if (is_at_rounding_limit(engine, run)) return Outcome::rounding_limit;
        if (++setbacks == 5) return Outcome::stalled;
        // The norms are down to the rounding of the heaviest rows, but light ones may have digits to gain.
        polishing = polishing_steps;
      }
      if (misled || engine.is_full()) engine.restart(method);
      peak = last_true = now;
    }
    best.push_back(best.empty() ? now : std::min(now, best.back()));
    if (setbacks == 0 && is_too_slow(best, run.tolerance, patience)) {
      const Outcome outcome = end(Outcome::stalled);
      return outcome == Outcome::stalled && is_at_rounding_limit(engine, run) ? Outcome::rounding_limit : outcome;
    }
  }
  return end(Outcome::out_of_iterations);
}

}  // namespace roost::detail
