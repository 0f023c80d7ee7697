#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace roost {

namespace detail {
class Context;
}

struct DeviceOptions {
  /// A `cudaStream_t` to work on, which must outlive the device. Without one, Roost uses a stream of its own, and
  /// orders each call after the caller's default-stream work. Either way a call has finished when it returns.
  void* stream = nullptr;
  /// The most bytes that objects on this device may hold together; 0 for no limit.
  std::size_t memory_limit = 0;
};

struct MemoryUse {
  std::size_t held = 0;      ///< bytes in use now
  std::size_t peak = 0;      ///< the most bytes in use at once
  std::size_t reserved = 0;  ///< bytes taken from the system: those held, and those that the pool keeps for reuse
  std::size_t allocations = 0;
};

/// Where data lives and work runs: the CPU or one GPU, with a stream and a memory pool.
///
/// Copies share the stream and the pool, which last as long as any copy or any object made on it. Calls on objects
/// that share a device take turns; give each thread its own device to run them side by side.
class Device {
 public:
  /// The first usable GPU, or else the CPU.
  static Device best(const DeviceOptions& options = {});
  /// The CPU, with OpenMP's threads. It takes arrays in host memory only.
  static Device cpu(const DeviceOptions& options = {});
  /// The GPU with this index. Throws DeviceError, with the reason, if it cannot be used.
  static Device cuda(int index = 0, const DeviceOptions& options = {});
  /// By "auto" (the best), "cpu", "cuda" or "cuda:N". Throws InputError for any other name.
  static Device named(std::string_view name, const DeviceOptions& options = {});

  /// The same CPU or GPU, with a stream, a pool and a `memory_limit` of its own.
  [[nodiscard]] Device another() const;

  [[nodiscard]] bool is_gpu() const;
  /// CUDA's number for the GPU, or -1 for the CPU.
  [[nodiscard]] int index() const { return index_; }
  /// The `cudaStream_t` that Roost works on, or null for the CPU. Later calls on this device follow what is put there.
  [[nodiscard]] void* stream() const { return stream_; }
  /// "cpu" or "cuda:N".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] MemoryUse memory() const;
  /// Returns the pool's spare memory to the system.
  void trim() const;

  [[nodiscard]] const std::shared_ptr<detail::Context>& context() const { return context_; }

 private:
  Device(int index, std::shared_ptr<detail::Context> context, std::size_t memory_limit);

  std::shared_ptr<detail::Context> context_;
  int index_;
  void* stream_;
  std::size_t memory_limit_;
};

struct DeviceInfo {
  std::string name;  ///< "cpu", "cuda:N", or "cuda" when no GPU can be listed
  bool usable = false;
  std::string description;  ///< what it is or, if it is not usable, why not
  std::size_t memory = 0;   ///< bytes
};

/// The CPU, then every GPU.
std::vector<DeviceInfo> devices();

}  // namespace roost
