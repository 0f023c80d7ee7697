// Constants for each of several devices, in files that nvcc compiles.
#pragma once

#include <cuda_runtime.h>

#include <string>
#include <type_traits>

#include "roost/error.hpp"
#include "roost/kernel.hpp"
#include "roost/several.hpp"

namespace roost {

/// Gives a `__constant__` or `__device__` variable this value for the part's later kernels. Parts on one GPU share the
/// variable, so they take turns from here on. On the CPU, which cannot read such variables, it throws DeviceError.
template <class T>
void set_constant(const Part& part, T& symbol, const std::type_identity_t<T>& value) {
  static_assert(std::is_trivially_copyable_v<T>, "a constant must be trivially copyable");
  if (!part.device.is_gpu()) {
    throw DeviceError(
        "the CPU has no __constant__ memory; let the kernel capture the value, which works on any device");
  }
  part.hold_gpu();
  detail::launch_on(part.device, [&] {
    const auto stream = static_cast<cudaStream_t>(part.device.stream());
    const cudaError_t status = cudaMemcpyToSymbolAsync(symbol, &value, sizeof(T), 0, cudaMemcpyHostToDevice, stream);
    if (status == cudaSuccess) return;
    cudaGetLastError();
    throw DeviceError(std::string("CUDA failed while setting a constant: ") + cudaGetErrorString(status));
  });
}

}  // namespace roost
