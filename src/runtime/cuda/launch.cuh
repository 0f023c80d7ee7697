// What every kernel shares: the launch, teams of threads, and the end of a reduction.
#pragma once

#include <cuda_runtime.h>

#include "runtime/cuda/context.hpp"
#include "runtime/portable.hpp"

namespace roost::detail::gpu {

inline constexpr int warp_size = 32, block_size = 256, block_warps = block_size / warp_size;
inline constexpr unsigned whole_warp = ~0U;

/// Every kernel starts with this. It waits for the kernel before, and lets the next one be scheduled meanwhile.
__device__ __forceinline__ void await_turn() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

template <class... Parameters, class... Arguments>
void launch(Context& context, void (*kernel)(Parameters...), int blocks, int threads, const Arguments&... arguments) {
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(blocks);
  config.blockDim = dim3(threads);
  config.stream = native(context).stream();
  config.attrs = &overlap;
  config.numAttrs = native(context).overlaps_launches() ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

/// How a kernel covers its threads' worth of work: each block takes a stretch of `rounds` × `block_size`. It depends
/// on the size alone, so sums keep their order.
struct Sweep {
  int blocks, rounds;
  bool backwards;

  Sweep(Context& context, std::int64_t threads, int multiple = 1) : backwards(native(context).next_direction()) {
    const int units = larger(divide_up(threads, block_size), 1);
    rounds = divide_up(divide_up(units, Partials::max_blocks), multiple) * multiple;
    blocks = divide_up(units, rounds);
  }
  [[nodiscard]] __device__ int block() const { return backwards ? blocks - 1 - blockIdx.x : blockIdx.x; }
  [[nodiscard]] __device__ std::int64_t first_thread() const {
    return static_cast<std::int64_t>(block()) * rounds * block_size + threadIdx.x;
  }
};

struct Team {
  int lane, size;
  unsigned mask;

  __device__ explicit Team(int threads)
      : lane(threadIdx.x & (threads - 1)),
        size(threads),
        mask((whole_warp >> (warp_size - threads)) << (threadIdx.x % warp_size - lane)) {}

  [[nodiscard]] __device__ bool leads() const { return lane == 0; }

  template <class T, class F>
  __device__ T reduce(T value, F combine) const {
    for (int distance = size / 2; distance > 0; distance /= 2) {
      value = combine(value, __shfl_xor_sync(mask, value, distance));
    }
    return value;
  }
  template <class T>
  __device__ T sum(T value) const {
    return reduce(value, [](T a, T b) { return a + b; });
  }
  template <class T, int N>
  __device__ Vec<T, N> sum(Vec<T, N> values) const {
    ROOST_UNROLL
    for (int k = 0; k < N; ++k) values[k] = sum(values[k]);
    return values;
  }
  template <class T>
  __device__ T max(T value) const {
    return reduce(value, [](T a, T b) { return larger(a, b); });
  }
  template <class T>
  __device__ T min(T value) const {
    return reduce(value, [](T a, T b) { return smaller(a, b); });
  }
  [[nodiscard]] __device__ bool any(bool value) const { return size == 1 ? value : __any_sync(mask, value); }
  __device__ void sync() const { __syncwarp(mask); }
};

/// The block's sums, in thread 0.
template <int N>
__device__ Sums<N> block_sum(Sums<N> sums) {
  __shared__ Sums<N> of_warp[block_warps];
  const Team warp(warp_size);
  sums = warp.sum(sums);
  if (warp.leads()) of_warp[threadIdx.x / warp_size] = sums;
  __syncthreads();
  if (threadIdx.x == 0) {
#pragma unroll 1
    for (int w = 1; w < block_warps; ++w) sums += of_warp[w];
  }
  return sums;
}

/// Adds up the threads' sums. The last block to arrive adds up the blocks', in their order, and calls `finish`.
template <int N, class Finish>
__device__ void finish_sum(Sums<N> sums, const Sweep& sweep, Partials partials, const Finish& finish) {
  static_assert(N <= max_sums);
  __shared__ bool is_last;
  sums = block_sum(sums);
  if (threadIdx.x == 0) {
    ROOST_UNROLL
    for (int k = 0; k < N; ++k) __stcg(partials.sums + k * Partials::max_blocks + sweep.block(), sums[k]);
    __threadfence();
    is_last = atomicInc(partials.arrived, sweep.blocks - 1) == sweep.blocks - 1;
    if (is_last) __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  sums = {};
#pragma unroll(N <= 2 ? 4 : 1)
  for (int block = threadIdx.x; block < sweep.blocks; block += block_size) {
    ROOST_UNROLL
    for (int k = 0; k < N; ++k) sums[k] += __ldcg(partials.sums + k * Partials::max_blocks + block);
  }
  sums = block_sum(sums);
  if (threadIdx.x == 0) finish(sums);
}

}  // namespace roost::detail::gpu
