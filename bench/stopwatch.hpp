#pragma once

#include <chrono>

namespace roost::bench {

/// The wall time of f(), in milliseconds.
template <class F>
double time_ms(F&& f) {
  const auto start = std::chrono::steady_clock::now();
  f();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace roost::bench
