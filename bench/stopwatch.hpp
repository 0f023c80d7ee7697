#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace roost::bench {

/// The wall time of f(), in milliseconds.
template <class F>
double time_ms(F&& f) {
  const auto start = std::chrono::steady_clock::now();
  f();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Of so many calls of measure().
template <class F>
double median(int repeats, F measure) {
  std::vector<double> results(repeats);
  std::generate(results.begin(), results.end(), measure);
  std::sort(results.begin(), results.end());
  return results[repeats / 2];
}

}  // namespace roost::bench
