#include "status_line.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>

namespace roost::cli {

using namespace std::chrono_literals;

StatusLine::StatusLine(std::string text) : text_(std::move(text)) {
  if (isatty(STDERR_FILENO) == 1) thread_ = std::jthread([this](const std::stop_token& stop) { show(stop); });
}

void StatusLine::set(std::string text) {
  const std::scoped_lock lock(mutex_);
  text_ = std::move(text);
}

void StatusLine::show(const std::stop_token& stop) {
  constexpr const char* erase_line = "\r\x1b[K";
  winsize terminal{};
  const int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0 ? terminal.ws_col : 80;
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any timer;
  std::unique_lock lock(mutex_);
  bool shown = false;
  while (!timer.wait_for(lock, stop, shown ? 100ms : 500ms, [&] { return stop.stop_requested(); })) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const std::string line = fmt::format("{:5.1f} s  {}", elapsed.count(), text_);
    std::fputs(fmt::format("{}{:.{}}", erase_line, line, width - 1).c_str(), stderr);  // a wrapped line would stay
    shown = true;
  }
  if (shown) std::fputs(erase_line, stderr);
}

}  // namespace roost::cli
