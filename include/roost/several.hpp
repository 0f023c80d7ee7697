// One piece of work on several devices at the same time.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "roost/device.hpp"

namespace roost {

/// What one entry of a list of devices is to do.
class Part {
 public:
  Device device;           ///< has a stream that no other part uses
  int index, count;        ///< its place in the list, and the length of the list
  std::size_t begin, end;  ///< its items; the parts' ranges follow each other, and some may be empty

  Part(Device own, int place, int parts, std::size_t items, std::mutex& gpu);

  [[nodiscard]] std::size_t size() const { return end - begin; }
  /// Its items, out of a contiguous range of all of them.
  template <class Range>
  [[nodiscard]] auto slice(Range& all) const {
    return std::span(all).subspan(begin, size());
  }
  /// Waits until no other part of this call holds the same GPU, and then holds it until this part's kernels have ended.
  /// A GPU has one copy of each `__constant__` or `__device__` variable, so call this before writing to one.
  void hold_gpu() const;

 private:
  mutable std::unique_lock<std::mutex> hold_;
};

/// Shares out `items` evenly, and calls `work` for each device on a thread of its own, where that GPU is the current
/// one. Returns when all have ended, with what they put on their streams.
///
/// The list may name a GPU or the CPU more than once. Where it holds copies of one Device, the later ones are replaced
/// by `another()` for this call.
///
/// If parts fail, the others still run to their end. The exception then names each failed part and its device. It is
/// of the kind of the first if that is an InputError, MemoryError or DeviceError, or else an Error, and it holds the
/// first as a std::nested_exception.
void on_each(const std::vector<Device>& devices, std::size_t items, const std::function<void(const Part&)>& work);

/// Every usable GPU, or else the CPU.
std::vector<Device> every_gpu();

}  // namespace roost
