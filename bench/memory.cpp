#include "memory.hpp"

#include <cstdlib>
#include <cstring>

#ifdef ROOST_BENCH_CUDA
#include "by_hand.hpp"
#endif

namespace roost::bench {

std::shared_ptr<void> allocate(std::size_t bytes, [[maybe_unused]] bool on_gpu) {
#ifdef ROOST_BENCH_CUDA
  if (on_gpu) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return {memory, cudaFree};
  }
#endif
  return {std::malloc(bytes), std::free};
}

void copy(void* to, const void* from, std::size_t bytes, [[maybe_unused]] bool on_gpu) {
#ifdef ROOST_BENCH_CUDA
  if (on_gpu) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
    return;
  }
#endif
  std::memcpy(to, from, bytes);
}

}  // namespace roost::bench
