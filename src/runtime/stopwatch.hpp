#pragma once

#include <chrono>

namespace roost::detail {

/// Wall time for reports. No choice may depend on it, so that equal input gives equal bits.
class Stopwatch {
 public:
  [[nodiscard]] double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace roost::detail
