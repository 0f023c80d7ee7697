// Runs a Krylov method on a batch: when to check the true residual, and when to give up.
#pragma once

#include <utility>

#include "solve/engine.hpp"

namespace roost::detail {

/// The state of one batch's solve, across the methods tried.
struct Run {
  double tolerance;
  int max_iterations;
  const std::function<bool(const Progress&)>& progress;
  int columns;
  Residuals residuals;  ///< true ones, whenever a method has ended
  int iterations = 0;
  std::vector<double> history;
  /// A residual that rebounds from below this counts as a stall: the method has begun to follow b's rounding.
  double noise = 0;

  [[nodiscard]] double worst() const { return worst_of(residuals).worst(); }
  /// Counts an iteration, and says whether the caller wants to go on.
  bool record(const Residuals& now);
};

enum class Outcome : std::uint8_t {
  converged,
  rounding_limit,
  unbalanced,
  singular,
  stalled,
  out_of_iterations,
  cancelled
};

inline bool is_success(Outcome outcome) { return outcome == Outcome::converged || outcome == Outcome::rounding_limit; }

/// When a method counts as stalled: from iteration `from` on, if the present rate needs more further iterations than
/// `allowance` plus `per_digit` for each digit still to go.
struct Patience {
  int from;
  double allowance, per_digit = 0;
};

/// The run's residuals may be estimates on entry.
Outcome iterate(Engine& engine, Method method, Run& run, Patience patience);

/// After `verify`: whether each column has converged or, with a residual under 1e-2, is at the rounding limit.
bool is_at_rounding_limit(Engine& engine, const Run& run);

}  // namespace roost::detail
