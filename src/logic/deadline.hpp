#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <limits>
#include <thread>

#include "runtime/stopwatch.hpp"

namespace roost::detail::logic {

/// Thrown by work that has nothing to show until it ends.
struct OutOfTime : std::exception {};

/// The time of one call, and the caller's chance to end it.
class Clock {
 public:
  explicit Clock(const std::function<void()>& poll) : poll_(poll) {}

  /// For any thread. Infinite once the caller's `poll` has thrown, so that every deadline has passed.
  double seconds() {
    const double now = stopwatch_.ms() / 1000;
    if (poll_ && std::this_thread::get_id() == caller_ && now >= next_poll_ && !ended_) {
      next_poll_ = now + 0.1;
      try {
        poll_();
      } catch (...) {
        thrown_ = std::current_exception();
        ended_ = true;
      }
    }
    return ended_ ? std::numeric_limits<double>::infinity() : now;
  }

  /// Passes on what `poll` threw.
  void rethrow() const {
    if (ended_) std::rethrow_exception(thrown_);
  }

 private:
  const std::function<void()>& poll_;
  Stopwatch stopwatch_;
  std::thread::id caller_ = std::this_thread::get_id();
  double next_poll_ = 0.1;
  std::atomic<bool> ended_ = false;
  std::exception_ptr thrown_;
};

struct Deadline {
  Clock* clock;
  double seconds = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool passed() const { return clock->seconds() >= seconds; }
  /// The moment by which this part of the time from `start` on has gone.
  [[nodiscard]] Deadline share(double part, double start) const {
    return {clock, start >= seconds ? seconds : start + part * (seconds - start)};
  }
  void check() const {
    if (!passed()) return;
    clock->rethrow();
    throw OutOfTime();
  }
};

}  // namespace roost::detail::logic
