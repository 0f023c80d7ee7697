#include "workloads/placed.hpp"

#include <cstring>
#include <stdexcept>

#ifdef ROOST_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace roost::workloads {

namespace {

#ifdef ROOST_HAS_CUDA
std::shared_ptr<void> cuda_allocate(std::size_t bytes, Memory memory) {
  void* data = nullptr;
  check(memory == Memory::pinned ? cudaMallocHost(&data, bytes) : cudaMalloc(&data, bytes));
  return {data, memory == Memory::pinned ? cudaFreeHost : cudaFree};
}

void cuda_copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  check(cudaStreamSynchronize(nullptr));  // from pageable memory, the copy may still be under way
}
#else
[[noreturn]] void no_cuda() { throw std::logic_error("this was built without CUDA"); }
std::shared_ptr<void> cuda_allocate(std::size_t, Memory) { no_cuda(); }
void cuda_copy(void*, const void*, std::size_t) { no_cuda(); }
#endif

}  // namespace

std::shared_ptr<void> allocate(std::size_t bytes, Memory memory) {
  if (memory != Memory::pageable) return cuda_allocate(bytes, memory);
  return {::operator new(bytes), [](void* data) { ::operator delete(data); }};
}

void copy_bytes(void* to, const void* from, std::size_t bytes, Memory memory) {
  if (bytes == 0) return;
  if (memory == Memory::device) {
    cuda_copy(to, from, bytes);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace roost::workloads
