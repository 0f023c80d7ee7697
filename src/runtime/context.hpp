// What stands behind a roost::Device: memory, transfers and ordering. Kernels are in backend.hpp.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "roost/device.hpp"

namespace roost::detail {

class Context {
 public:
  explicit Context(std::size_t memory_limit) : memory_limit_(memory_limit) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  virtual ~Context() = default;

  [[nodiscard]] virtual bool is_gpu() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;

  /// Uninitialised memory, in stream order. Throws MemoryError.
  void* allocate(std::size_t bytes);
  void release(void* memory, std::size_t bytes) noexcept;
  MemoryUse memory();
  virtual void trim() = 0;

  /// Lets the caller of long work end it: `f` is called at each allocation and each `poll`, and may throw.
  void poll_with(std::function<void()> f) { poll_ = std::move(f); }
  void poll() const {
    if (poll_) poll_();
  }

  /// Whether kernels should use this memory where it is.
  [[nodiscard]] virtual bool is_resident(const void* memory) const = 0;
  [[nodiscard]] virtual bool is_on_host(const void* memory) const = 0;
  /// Copies between any two kinds of memory, in stream order. A host destination is complete on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, int byte, std::size_t bytes) = 0;
  virtual void synchronize() = 0;

  /// A few doubles that kernels write and the host reads, after `synchronize`, with no copy.
  virtual double* mailbox() = 0;
  /// A few words of scratch in the device's memory.
  virtual unsigned* flags() = 0;

 protected:
  /// Returns null if there is no room.
  virtual void* take(std::size_t bytes) = 0;
  virtual void give_back(void* memory, std::size_t bytes) noexcept = 0;
  [[nodiscard]] virtual std::size_t reserved() const = 0;
  /// Around each public call. `enter` returns what `leave` needs to put the caller's state back.
  virtual int enter() { return 0; }
  virtual void leave(int /*entered*/) noexcept {}

 private:
  friend class Call;
  std::recursive_mutex mutex_;
  std::size_t memory_limit_;
  MemoryUse use_;
  std::function<void()> poll_;
};

/// One public call: it has the device to itself, starts after the caller's work, and has finished when it ends.
class Call {
 public:
  explicit Call(Context& context) : context_(context), lock_(context.mutex_), entered_(context.enter()) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { context_.leave(entered_); }

 private:
  Context& context_;
  std::lock_guard<std::recursive_mutex> lock_;
  int entered_;
};

namespace cpu {
std::shared_ptr<Context> open(const DeviceOptions& options);
DeviceInfo describe();
}  // namespace cpu

namespace gpu {
std::shared_ptr<Context> open(int index, const DeviceOptions& options);
std::vector<DeviceInfo> describe();
}  // namespace gpu

}  // namespace roost::detail

/// Calls a function that exists once per back end, in the namespace of this context's back end.
#ifdef ROOST_HAS_CUDA
#define ROOST_DISPATCH(context, call) ((context).is_gpu() ? roost::detail::gpu::call : roost::detail::cpu::call)
#else
#define ROOST_DISPATCH(context, call) (static_cast<void>(context), roost::detail::cpu::call)
#endif
