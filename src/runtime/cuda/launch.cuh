// What every kernel shares: the launch, teams of threads, and the end of a reduction.
#pragma once

#include <cuda_runtime.h>

#include "runtime/cuda/context.hpp"
#include "runtime/portable.hpp"

namespace roost::detail::gpu {

inline constexpr int warp_size = 32, block_size = 256, block_warps = block_size / warp_size;
inline constexpr unsigned whole_warp = ~0U;

/// For __launch_bounds__: this many blocks on a multiprocessor, or as many as it can hold.
constexpr int resident_blocks(int wanted) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || __CUDA_ARCH__ == 1030
  constexpr int most_threads = 2048;
#elif __CUDA_ARCH__ > 800
  constexpr int most_threads = 1536;
#else
  constexpr int most_threads = 1024;
#endif
  return wanted < most_threads / block_size ? wanted : most_threads / block_size;
}

/// Every kernel calls this first. It waits for the kernel before, and lets the next one be scheduled meanwhile.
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
    rounds = divide_up(divide_up(units, max_blocks), multiple) * multiple;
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
template <int Warps, int N>
__device__ Sums<N> block_sum(Sums<N> sums) {
  __shared__ Sums<N> of_warp[Warps];
  sums = Team(warp_size).sum(sums);
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = sums;
  __syncthreads();
  return threadIdx.x < Warps ? Team(Warps).sum(of_warp[threadIdx.x]) : sums;
}

/// Ends a block's part of a reduction. A kernel of its own adds up the parts: having the last block do it would keep
/// every block waiting on a fence.
template <int N>
__device__ void leave_partial(Sums<N> sums, const Sweep& sweep, double* partials) {
  static_assert(N <= max_sums);
  sums = block_sum<block_warps>(sums);
  if (threadIdx.x > 0) return;
  ROOST_UNROLL
  for (int k = 0; k < N; ++k) partials[k * max_blocks + sweep.block()] = sums[k];
}

template <int N>
inline constexpr int finish_threads = N <= 4 ? 1024 : 512;

template <int N, class Finish>
__global__ void __launch_bounds__(finish_threads<N>) finish_kernel(int blocks, const double* partials, Finish finish) {
  await_turn();
  Sums<N> sums{};
#pragma unroll(N <= 2 ? 8 : 1)
  for (int block = threadIdx.x; block < blocks; block += finish_threads<N>) {
    ROOST_UNROLL
    for (int k = 0; k < N; ++k) sums[k] += __ldcg(partials + k * max_blocks + block);
  }
  sums = block_sum<finish_threads<N> / warp_size>(sums);
  if (threadIdx.x == 0) finish(sums);
}

template <int N, class Finish>
void finish_sum(Context& context, const Sweep& sweep, Finish finish) {
  launch(context, finish_kernel<N, Finish>, 1, finish_threads<N>, sweep.blocks, native(context).partials(), finish);
}

}  // namespace roost::detail::gpu
