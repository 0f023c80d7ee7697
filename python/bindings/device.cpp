#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"

#ifdef ROOST_PYTHON_CUDA
#include <cuda_runtime_api.h>
#endif

namespace roost::python {

namespace {

using namespace nb::literals;
using GpuArray = nb::ndarray<nb::array_api>;

Device open(const std::string& name, std::uintptr_t stream, std::size_t memory_limit) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python libraries give streams as integers.
  return Device::named(name, {reinterpret_cast<void*>(stream), memory_limit});
}

#ifdef ROOST_PYTHON_CUDA
// JAX's arrays may not be written to, so its results are made here and handed over. cudaFree waits for the GPU, which
// makes it safe whatever stream the new owner works on.
GpuArray gpu_array(int index, std::size_t size, bool single) {
  const std::size_t bytes = size * (single ? sizeof(float) : sizeof(double));
  void* memory = nullptr;
  int before = 0;
  cudaError_t status = cudaGetDevice(&before);
  if (status == cudaSuccess) status = cudaSetDevice(index);
  if (status == cudaSuccess) status = cudaMalloc(&memory, bytes);
  if (before != index) cudaSetDevice(before);
  if (status != cudaSuccess) {
    cudaGetLastError();
    const std::string message = "allocating " + std::to_string(bytes) + " bytes for a result: ";
    if (status == cudaErrorMemoryAllocation) throw MemoryError(message + cudaGetErrorString(status));
    throw DeviceError(message + cudaGetErrorString(status));
  }
  const nb::capsule owner(memory, [](void* owned) noexcept { cudaFree(owned); });
  return {memory, {size}, owner, {}, single ? nb::dtype<float>() : nb::dtype<double>(), nb::device::cuda::value, index};
}
#else
GpuArray gpu_array(int /*index*/, std::size_t /*size*/, bool /*single*/) {
  throw DeviceError(devices().back().description);
}
#endif

}  // namespace

void bind_device(nb::module_& module) {
  nb::class_<Device>(module, "Device")
      .def(
          "__init__",
          [](Device* self, const std::string& name, std::uintptr_t stream, nb::handle /*stream_owner*/,
             std::size_t memory_limit) {
            new (self) Device(without_gil([&] { return open(name, stream, memory_limit); }));
          },
          "name"_a, "stream"_a, "stream_owner"_a.none(), "memory_limit"_a, nb::keep_alive<1, 4>())
      .def("name", &Device::name)
      .def("trim", &Device::trim, nb::call_guard<WithoutGil>())
      .def("memory", [](const Device& device) {
        const MemoryUse use = without_gil([&] { return device.memory(); });
        return std::tuple(use.held, use.peak, use.reserved);
      });

  module.def("devices", [] {
    std::vector<std::tuple<std::string, bool, std::string, std::size_t>> all;
    for (const DeviceInfo& info : without_gil(devices)) {
      all.emplace_back(info.name, info.usable, info.description, info.memory);
    }
    return all;
  });
  module.def("gpu_array", gpu_array, "index"_a, "size"_a, "single"_a,
             nb::sig("def gpu_array(index: int, size: int, single: bool) -> object"));
}

}  // namespace roost::python
