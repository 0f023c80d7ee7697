#include "roost/device.hpp"

#include <charconv>

#include "roost/error.hpp"
#include "runtime/callers_kernels.hpp"
#include "runtime/context.hpp"

namespace roost {

#ifndef ROOST_HAS_CUDA
namespace detail::gpu {
std::vector<DeviceInfo> describe() { return {{"cuda", false, "this build of Roost has no CUDA back end", 0}}; }
std::shared_ptr<Context> open(int /*index*/, const DeviceOptions& /*options*/) {
  throw DeviceError(describe()[0].description + "; build it with nvcc on the PATH, or use the CPU");
}
}  // namespace detail::gpu
#endif

Device::Device(int index, std::shared_ptr<detail::Context> context, std::size_t memory_limit)
    : context_(std::move(context)),
      index_(index),
      stream_(ROOST_DISPATCH(*context_, stream_of(*context_))),
      memory_limit_(memory_limit) {}

Device Device::cpu(const DeviceOptions& options) {
  if (options.stream != nullptr) throw InputError("a CUDA stream was given for the CPU; leave it out, or use a GPU");
  return {-1, detail::cpu::open(options), options.memory_limit};
}

Device Device::cuda(int index, const DeviceOptions& options) {
  return {index, detail::gpu::open(index, options), options.memory_limit};
}

Device Device::best(const DeviceOptions& options) {
  const std::vector<DeviceInfo> gpus = detail::gpu::describe();
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    if (gpus[index].usable) return cuda(static_cast<int>(index), options);
  }
  return cpu(options);
}

Device Device::named(std::string_view name, const DeviceOptions& options) {
  if (name == "auto") return best(options);
  if (name == "cpu") return cpu(options);
  if (name == "cuda") return cuda(0, options);
  if (constexpr std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    int index = -1;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + prefix.size(), end, index).ptr == end && index >= 0) return cuda(index, options);
  }
  throw InputError("the device is '" + std::string(name) + "', but must be auto, cpu, cuda or cuda:N");
}

Device Device::another() const {
  const DeviceOptions options{.memory_limit = memory_limit_};
  return is_gpu() ? cuda(index_, options) : cpu(options);
}

bool Device::is_gpu() const { return context_->is_gpu(); }
std::string Device::name() const { return context_->name(); }
MemoryUse Device::memory() const { return context_->memory(); }

void Device::trim() const {
  const detail::Call call(*context_);
  context_->trim();
}

std::vector<DeviceInfo> devices() {
  std::vector<DeviceInfo> all = detail::gpu::describe();
  all.insert(all.begin(), detail::cpu::describe());
  return all;
}

}  // namespace roost
