// What the benchmarks of circles and comparisons share.
#pragma once

#include <algorithm>
#include <cstdio>
#include <functional>
#include <span>
#include <string>

#include "../stopwatch.hpp"
#include "roost/device.hpp"
#include "runtime/buffer.hpp"

namespace roost::bench {

/// The median wall time of calls that follow a warm-up, in milliseconds.
inline double median_ms(const std::function<void()>& call) {
  call();
  std::vector<double> times;
  for (double total = 0; times.size() < 3 || (total < 30 && times.size() < 200); total += times.back()) {
    times.push_back(time_ms(call));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// An array in a device's memory.
template <class T>
class DeviceArray {
 public:
  DeviceArray(const Device& device, std::size_t size) : buffer_(*device.context(), size) {}
  /// Filled with copies of a pattern.
  DeviceArray(const Device& device, std::size_t size, const std::vector<T>& pattern) : DeviceArray(device, size) {
    detail::Context& context = *device.context();
    const detail::Call call(context);
    std::size_t done = std::min(size, pattern.size());
    context.copy(buffer_.data(), pattern.data(), done * sizeof(T));
    for (; done < size; done *= 2)
      context.copy(buffer_.data() + done, buffer_.data(), std::min(done, size - done) * sizeof(T));
  }

  [[nodiscard]] std::span<T> first(std::size_t size) const { return {buffer_.data(), size}; }

 private:
  detail::Buffer<T> buffer_;
};

/// Runs a benchmark on the best device. The program's argument, if any, divides the large sizes.
inline int run(int argc, char** argv, const std::function<void(const Device&, std::size_t)>& benchmark) {
  try {
    const Device device = Device::best();
    std::printf("%s, milliseconds\n", device.name().c_str());
    benchmark(device, argc > 1 ? std::clamp(std::stoi(argv[1]), 1, 10000) : device.is_gpu() ? 1 : 16);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace roost::bench
