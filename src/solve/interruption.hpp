// Lets the progress callback end a long set-up or factorisation.
#pragma once

#include <future>
#include <thread>

#include "roost/solver.hpp"
#include "runtime/context.hpp"
#include "runtime/stopwatch.hpp"

namespace roost::detail {

inline constexpr const char* stopped_message = "the progress callback stopped the solve";

/// While it lives, the context's polls call `progress` if no iteration has for a while. It wraps `progress` to know.
class Interruption {
 public:
  /// Thrown out of a poll.
  struct Stopped : std::exception {};

  Interruption(Context& context, std::function<bool(const Progress&)>& progress)
      : context_(context), progress_(std::move(progress)) {
    progress = nullptr;
    if (!progress_) return;
    progress = [this](const Progress& now) { return tell(now); };
    context_.poll_with([this] {
      if (!is_stopping_ && quiet_.ms() > 250 && !tell({last_.iteration, last_.residual, true})) throw Stopped();
    });
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { context_.poll_with(nullptr); }

 private:
  bool tell(const Progress& now) {
    last_ = now;
    quiet_ = {};
    is_stopping_ = !progress_(now);
    return !is_stopping_;
  }

  Context& context_;
  std::function<bool(const Progress&)> progress_;
  Progress last_{0, 1};
  Stopwatch quiet_;
  bool is_stopping_ = false;
};

/// The result of work that cannot poll. If a poll throws, the work goes on unseen, so it must own all that it uses.
/// Work that is not long is just done.
template <class F>
auto while_polling(const Context& context, bool is_long, F work) {
  if (!is_long) return work();
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) context.poll();
  return result.get();
}

}  // namespace roost::detail
