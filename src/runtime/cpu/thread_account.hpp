// Decides whether threads are worth using. Where other programs have the cores, each short loop waits milliseconds for
// a thread that is not running, and one thread alone is many times as fast.
#pragma once

#include <algorithm>

namespace roost::detail::cpu {

/// Sums the seconds that threads have saved. When that turns to a loss, they rest for twenty times as long.
class ThreadAccount {
 public:
  [[nodiscard]] bool pays(double now) const { return now >= rest_until_; }

  /// For a loop whose threads were `busy` for so long in all.
  void book(double start, double end, double busy) {
    saved_ = std::min(saved_ + busy - (end - start), most_saved);
    if (saved_ > -least_loss) return;
    rest_until_ = end + std::min(-20 * saved_, longest_rest);
    saved_ = 0;
  }

 private:
  /// What was saved earlier carries the threads over a hitch, but not for long.
  static constexpr double most_saved = 0.03, least_loss = 0.003, longest_rest = 1;
  double saved_ = 0.01;  ///< at first, enough to start them
  double rest_until_ = 0;
};

}  // namespace roost::detail::cpu
