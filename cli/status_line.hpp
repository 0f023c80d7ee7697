#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace roost::cli {

/// While it lives, shows on stderr what is going on and for how long. It stays silent for the first half second, and
/// altogether unless stderr is a terminal.
class StatusLine {
 public:
  explicit StatusLine(std::string text);
  void set(std::string text);

 private:
  void show(const std::stop_token& stop);

  std::mutex mutex_;
  std::string text_;
  std::jthread thread_;
};

/// Calls `work` under a status line, and returns what it returns.
template <class Work>
auto with_status(std::string text, const Work& work) {
  const StatusLine status(std::move(text));
  return work();
}

}  // namespace roost::cli
