// The caller's own kernels, written once for the CPU and for GPUs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "roost/device.hpp"
#include "roost/error.hpp"

/// Marks a lambda or a function that may run in a kernel. For lambdas, nvcc needs --extended-lambda.
#ifdef __CUDACC__
#define ROOST_HOST_DEVICE __host__ __device__
#define ROOST_COMPILER by_nvcc
#else
#define ROOST_HOST_DEVICE
#define ROOST_COMPILER by_host_compiler
#endif

namespace roost {

namespace detail {

/// f(begin, end) for each block of [0, n), on all threads. Of the exceptions thrown, the first block's is passed on.
void in_blocks(std::size_t n, std::size_t block, const std::function<void(std::size_t, std::size_t)>& f);
/// Writes to the pages of memory that is about to be filled, so that they fault in on all threads.
void touch_pages(void* memory, std::size_t bytes);
/// Calls `launch` with the device current, waits for its stream, and throws DeviceError if a kernel failed.
void launch_on(const Device& device, const std::function<void()>& launch);

#ifdef __CUDACC__
template <class F>
__global__ void callers_kernel(std::size_t n, F f) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) f(i);
}
#endif

}  // namespace detail

// The two compilers see different bodies, which the linker must keep apart.
inline namespace ROOST_COMPILER {

/// Calls f(i) for each i below n, in parallel, and waits. For a GPU, nvcc must compile the calling file.
template <class F>
void for_each(const Device& device, std::size_t n, const F& f) {
  if (!device.is_gpu()) {
    detail::in_blocks(n, std::clamp<std::size_t>(n / 256, 64, 16384), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) f(i);
    });
    return;
  }
#ifdef __CUDACC__
  if (n == 0) return;
  detail::launch_on(device, [&] {
    constexpr unsigned threads = 256;
    const auto stream = static_cast<cudaStream_t>(device.stream());
    detail::callers_kernel<<<static_cast<unsigned>((n + threads - 1) / threads), threads, 0, stream>>>(n, f);
  });
#else
  throw DeviceError("for_each cannot run on " + device.name() +
                    ", as nvcc did not compile the file that calls it; make that a .cu file, or use Device::cpu()");
#endif
}

}  // namespace ROOST_COMPILER
}  // namespace roost
