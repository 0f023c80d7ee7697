#include "memory.hpp"

#include <cstring>

#include "boundary.hpp"

#ifdef ROOST_AMGX_CUDA
#include <cuda_runtime.h>
#endif

namespace roost::amgx {

namespace {

std::shared_ptr<void> allocate_on_host(std::size_t bytes) { return std::make_shared<char[]>(bytes); }

void copy_on_host(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

}  // namespace

#ifdef ROOST_AMGX_CUDA

namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Refusal(status == cudaErrorMemoryAllocation ? AMGX_RC_NO_MEMORY : AMGX_RC_CUDA_FAILURE,
                cudaGetErrorString(status));
}

bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

}  // namespace

std::shared_ptr<void> allocate(const Device& device, std::size_t bytes) {
  if (!device.is_gpu()) return allocate_on_host(bytes);
  void* memory = nullptr;
  check(cudaSetDevice(device.index()));
  check(cudaMalloc(&memory, bytes));
  std::shared_ptr<void> owner(memory, cudaFree);
  clear(device, memory, bytes);
  return owner;
}

void clear(const Device& device, void* memory, std::size_t bytes) {
  if (!device.is_gpu()) return static_cast<void>(std::memset(memory, 0, bytes));
  check(cudaMemset(memory, 0, bytes));
  check(cudaStreamSynchronize(nullptr));
}

bool is_on_gpu(const void* memory) {
  cudaPointerAttributes attributes{};
  return has_gpu() && cudaPointerGetAttributes(&attributes, memory) == cudaSuccess &&
         attributes.type == cudaMemoryTypeDevice;
}

void copy(void* to, const void* from, std::size_t bytes) {
  if (!is_on_gpu(to) && !is_on_gpu(from)) return copy_on_host(to, from, bytes);
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  check(cudaStreamSynchronize(nullptr));
}

void pin(void* memory, std::size_t bytes) {
  if (has_gpu() && bytes > 0) check(cudaHostRegister(memory, bytes, cudaHostRegisterPortable));
}

void unpin(void* memory) {
  // Nothing was registered for an empty array.
  if (has_gpu() && cudaHostUnregister(memory) != cudaSuccess) cudaGetLastError();
}

#else

std::shared_ptr<void> allocate(const Device& /*device*/, std::size_t bytes) { return allocate_on_host(bytes); }
void clear(const Device& /*device*/, void* memory, std::size_t bytes) { std::memset(memory, 0, bytes); }
bool is_on_gpu(const void* /*memory*/) { return false; }
void copy(void* to, const void* from, std::size_t bytes) { copy_on_host(to, from, bytes); }
void pin(void* /*memory*/, std::size_t /*bytes*/) {}
void unpin(void* /*memory*/) {}

#endif

}  // namespace roost::amgx
