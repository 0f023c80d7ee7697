#pragma once

#include <algorithm>
#include <utility>

#include "solve/iteration.hpp"

namespace roost::detail {

/// Decides when new aggregates are cheaper than going on with refreshed ones. It counts iterations, never time.
///
/// A solve's loss is the iterations that it took beyond a fresh hierarchy's. Some loss comes back with the very next
/// change, as when an inclusion jumps about. That part is learnt after each rebuild, and no longer counted.
class RebuildPolicy {
 public:
  /// A build takes about as long as this many iterations, on either back end.
  static constexpr double build_cost = 30;

  void note_build() {
    learning_ = is_stale_ ? solves_to_learn : 0;
    is_stale_ = false;
    loss_ = unavoidable_ = 0;
  }

  void note_refresh() { is_stale_ = just_changed_ = true; }

  void note_solve(int iterations, double digits) {
    const bool changed = std::exchange(just_changed_, false);
    if (!is_stale_) {
      if (digits >= 3) per_digit_ = iterations / digits;
      return;
    }
    const double lost = iterations - 1 - digits * per_digit_;
    if (changed && learning_ > 0) {
      --learning_;
      unavoidable_ += std::max(lost, 0.0) / solves_to_learn;
    } else {
      loss_ = std::max(loss_ + lost - (changed ? unavoidable_ : 0), 0.0);
    }
  }

  [[nodiscard]] bool is_stale() const { return is_stale_; }
  [[nodiscard]] bool is_due() const { return loss_ > build_cost; }
  /// Within a solve on a stale hierarchy: when a rebuild would finish sooner.
  [[nodiscard]] Patience patience() const {
    return {std::max(12, static_cast<int>(6 * per_digit_)), build_cost, per_digit_};
  }

 private:
  static constexpr int solves_to_learn = 3;
  double per_digit_ = 2.5, loss_ = 0, unavoidable_ = 0;
  int learning_ = 0;
  bool is_stale_ = false, just_changed_ = false;
};

}  // namespace roost::detail
