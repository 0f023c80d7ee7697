// Include runtime/chains.hpp instead.
#pragma once

namespace roost::detail::gpu {

inline constexpr bool on_gpu = true;

__device__ inline void prefetch(const void* memory) { asm volatile("prefetch.global.L2 [%0];" ::"l"(memory)); }

template <class T>
__device__ T load_once(const T* item) {
  return __ldcs(item);
}
template <class T>
__device__ void store_once(T* item, T value) {
  __stcs(item, value);
}

template <class T>
__device__ void store_once(T* items, T first, T second) {
  if (reinterpret_cast<std::uintptr_t>(items) % (2 * sizeof(T)) != 0) {
    store_once(items, first);
    store_once(items + 1, second);
  } else if constexpr (sizeof(T) == 4) {
    __stcs(reinterpret_cast<int2*>(items), make_int2(first, second));
  } else {
    __stcs(reinterpret_cast<longlong2*>(items), make_longlong2(first, second));
  }
}

__device__ inline void raise_to(unsigned long long* word, unsigned long long value) { atomicMax(word, value); }

template <int Together, class Lookup>
__global__ void __launch_bounds__(block_size) look_up_kernel(unsigned n, Lookup lookup) {
  await_turn();
  const unsigned first = blockIdx.x * Together * blockDim.x + threadIdx.x;
  if (first >= n) return;
  using Query = decltype(lookup.query(0));
  Query query[Together];
  decltype(lookup.open(Query{})) state[Together];
  ROOST_UNROLL
  for (int k = 0; k < Together; ++k) query[k] = lookup.query(smaller(first + k * blockDim.x, n - 1));
  ROOST_UNROLL
  for (int k = 0; k < Together; ++k) state[k] = lookup.open(query[k]);
  for (int left = lookup.steps() - 1; left >= 0; --left) {
    ROOST_UNROLL
    for (int k = 0; k < Together; ++k) lookup.step(left, query[k], state[k]);
  }
  ROOST_UNROLL
  for (int k = 0; k < Together; ++k) {
    if (first + k * blockDim.x < n) lookup.finish(first + k * blockDim.x, query[k], state[k]);
  }
}

template <int Together, class Lookup>
void look_up(Context& context, int n, const Lookup& lookup) {
  // Small blocks spread few items over more multiprocessors.
  const int threads = n < 50'000 ? block_size / 4 : block_size;
  if (n > 0) launch(context, look_up_kernel<Together, Lookup>, divide_up(n, Together * threads), threads, n, lookup);
}

inline constexpr int narrow_width = 2048, cluster_blocks = narrow_width / block_size;

// One block, or one cluster of them: a single multiprocessor is slow to gather scattered lines.
template <class Plan>
__global__ void __launch_bounds__(Crew::size) narrow_steps_kernel(int first, const __grid_constant__ Plan plan) {
  await_turn();
  // Consecutive warps lie in different blocks, unless one block can take the whole step.
  const int spread = (threadIdx.x / warp_size * gridDim.x + blockIdx.x) * warp_size + threadIdx.x % warp_size;
  for (int step = first, width = plan.width(first); true;) {
    const bool alone = width <= block_size / 2;
    const int thread = alone ? blockIdx.x * blockDim.x + threadIdx.x : spread;
    for (int k = thread; k < width; k += gridDim.x * blockDim.x) plan(step, k);
    if (++step == plan.steps()) return;
    width = plan.width(step);
#if __CUDA_ARCH__ >= 900
    if (!alone || width > block_size / 2) {
      __cluster_barrier_arrive();
      __cluster_barrier_wait();
      continue;
    }
#endif
    __syncthreads();
  }
}

template <class Plan>
void launch_narrow(Context& context, int first, const Plan& plan, int widest) {
  // Clusters came with the same architecture as overlapping launches.
  if (!native(context).overlaps_launches() || widest <= block_size / 2) {
    return launch(context, narrow_steps_kernel<Plan>, 1, widest <= block_size ? block_size : Crew::size, first, plan);
  }
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {cluster_blocks, 1, 1};
  const cudaLaunchConfig_t config{cluster_blocks, block_size, 0, native(context).stream(), &cluster, 1};
  check(cudaLaunchKernelEx(&config, narrow_steps_kernel<Plan>, first, plan), "launching a kernel");
}

template <class Plan>
__global__ void __launch_bounds__(block_size) wide_step_kernel(int step, int width, const __grid_constant__ Plan plan) {
  await_turn();
  const int k = blockIdx.x * block_size + threadIdx.x;
  if (k < width) plan(step, k);
}

template <class Plan>
void in_steps(Context& context, const Plan& plan) {
  int narrow = plan.steps();
  int widest = 0;
  while (narrow > 0 && plan.width(narrow - 1) <= narrow_width) widest = larger(widest, plan.width(--narrow));
  for (int step = 0; step < narrow; ++step) {
    const int width = plan.width(step);
    if (width > 0) launch(context, wide_step_kernel<Plan>, divide_up(width, block_size), block_size, step, width, plan);
  }
  if (narrow < plan.steps()) launch_narrow(context, narrow, plan, widest);
}

__device__ inline int first_lane(const Team& team, bool condition) {
  const unsigned lanes = __ballot_sync(team.mask, condition) >> (threadIdx.x % warp_size - team.lane);
  return lanes == 0 ? team.size : __ffs(lanes) - 1;
}

__device__ inline bool held_by_earlier_lane(const Team& team, int value) {
  return team.size > 1 && (__match_any_sync(team.mask, value) & ((1U << threadIdx.x % warp_size) - 1)) != 0;
}

// Blocks take their tasks by ticket, as CUDA does not promise to start them in order. The whole warp takes each turn
// together, so that no team waits for one that is parked at the end of a loop.
template <class Tasks>
__global__ void __launch_bounds__(block_size) in_order_kernel(int n, int team_size, unsigned* tickets, Tasks tasks) {
  __shared__ unsigned ticket;
  await_turn();
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const Team team(team_size);
  const int shift = __ffs(team_size) - 1;
  const int i = ticket * (block_size >> shift) + (threadIdx.x >> shift);
  auto state = tasks.open(team, smaller(i, n - 1));
  Turn turn = i < n ? Turn::advanced : Turn::done;
  while (true) {
    if (turn != Turn::done) turn = tasks.turn(team, state);
    if (__all_sync(whole_warp, turn == Turn::done)) return;
    if (__all_sync(whole_warp, turn != Turn::advanced)) __nanosleep(200);
  }
}

template <class Tasks>
void in_order(Context& context, int n, int team_size, const Tasks& tasks) {
  if (n == 0) return;
  context.fill(context.flags(), 0, sizeof(unsigned));
  launch(context, in_order_kernel<Tasks>, divide_up(n, block_size / team_size), block_size, n, team_size,
         context.flags(), tasks);
}

}  // namespace roost::detail::gpu
