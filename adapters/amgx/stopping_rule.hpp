// AmgX's stopping rule, on the norms of a residual.
#pragma once

#include <vector>

#include "config.hpp"
#include "roost/matrix.hpp"

namespace roost::amgx {

class StoppingRule {
 public:
  /// Throws a Refusal.
  StoppingRule(const Config& config, bool single_precision);

  /// How many unknowns of a node get a norm of their own.
  [[nodiscard]] int components(int block) const { return is_scalar_ ? 1 : block; }
  [[nodiscard]] double norm(const Norms& norms) const { return norms.*norm_; }
  /// The factor by which the residual must still fall; at least 1 once the rule is met.
  [[nodiscard]] double fall_needed(const std::vector<Norms>& now, const std::vector<Norms>& start) const;

  int max_iterations;
  bool is_monitored, keeps_history, prints;

 private:
  double Norms::* norm_;
  bool is_scalar_;
  double absolute_ = 0, relative_ = 0;
};

}  // namespace roost::amgx
