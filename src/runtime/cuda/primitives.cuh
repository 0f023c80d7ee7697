// The basic primitives on a GPU. cpu/primitives.hpp says what each does.
#pragma once

#include "runtime/cuda/launch.cuh"

namespace roost::detail::gpu {

template <class T>
__device__ T load_shared(T* item) {
  return *static_cast<volatile T*>(item);
}
template <class T>
__device__ void store_shared(T* item, T value) {
  *static_cast<volatile T*>(item) = value;
}

// A stale read from L1 only costs an atomic operation that was not needed.
__device__ inline bool claim_bits(unsigned* word, unsigned bits) {
  return (*word & bits) == 0 && (atomicOr(word, bits) & bits) == 0;
}
__device__ inline void atomic_min(unsigned* word, unsigned value) {
  if (value < *word) atomicMin(word, value);
}

__device__ inline unsigned long long atomic_add(unsigned long long* word, int value) { return atomicAdd(word, value); }

struct Crew {
  static constexpr int size = 1024;
  int lane;
  __device__ void sync() const { __syncthreads(); }
};

struct Appender {
  ListView list;
  __device__ void push(int item) const { list.item[atomicAdd(list.count, 1U) & list.mask] = item; }
};

/// f(team, row), where all 32 threads of the warp call this, with row -1 for an idle team. Rows too long for their
/// team come afterwards, one by one, with the whole warp.
template <class F>
__device__ __forceinline__ void visit_row(int row, RowShape shape, const F& f) {
  Team team(shape.team_size);
  const bool is_long = row >= 0 && shape.start && shape.start[row + 1] - shape.start[row] > 64 * team.size;
  unsigned waiting = __ballot_sync(whole_warp, is_long && team.leads());
  for (int now = is_long ? -1 : row;; waiting &= waiting - 1) {
    if (now >= 0) f(team, now);
    if (waiting == 0) return;
    now = __shfl_sync(whole_warp, row, __ffs(waiting) - 1);
    team = Team(warp_size);
  }
}

/// Which of n rows the team k takes. A graph that is numbered by age or by degree has its hubs together at one end, so
/// there the teams of a warp take distant rows.
__device__ __forceinline__ unsigned dealt_row(unsigned k, unsigned n, RowShape shape) {
  constexpr unsigned end = 4096;
  const unsigned inward = smaller(k, n - 1 - k);
  if (inward >= end || n < 2 * end || !shape.start) return k;
  const unsigned dealt = inward % warp_size * (end / warp_size) + inward / warp_size;
  return k < end ? dealt : n - 1 - dealt;
}

/// Enough blocks for these items. Where only the device knows their number, one wave that strides over them.
inline int blocks_for(Context& context, Items items, int threads_each) {
  const std::int64_t threads = std::int64_t{items.bound} * threads_each;
  return smaller(divide_up(threads, block_size), items.count ? 8 * native(context).multiprocessors() : 1 << 22);
}

template <class F>
__global__ void __launch_bounds__(block_size) each_kernel(Items items, F f) {
  await_turn();
  const unsigned n = items.size();
  for (unsigned k = blockIdx.x * block_size + threadIdx.x; k < n; k += gridDim.x * block_size) f(items[k]);
}

template <class F>
void for_each(Context& context, Items items, F f) {
  if (items.bound > 0) launch(context, each_kernel<F>, blocks_for(context, items, 1), block_size, items, f);
}

template <class F>
__global__ void __launch_bounds__(block_size) stream_kernel(int n, Sweep sweep, F f) {
  await_turn();
  int i = static_cast<int>(sweep.first_thread());
  for (int round = 0; round < sweep.rounds && i < n; ++round, i += block_size) f(i);
}

template <class F>
void stream(Context& context, int n, F f) {
  const Sweep sweep(context, n);
  launch(context, stream_kernel<F>, sweep.blocks, block_size, n, sweep, f);
}

template <int N, class F>
__global__ void __launch_bounds__(block_size) sum_kernel(int n, Sweep sweep, double* partials, F f) {
  await_turn();
  Sums<N> sums{};
  int i = static_cast<int>(sweep.first_thread());
  for (int round = 0; round < sweep.rounds && i < n; ++round, i += block_size) sums += f(i);
  leave_partial(sums, sweep, partials);
}

template <int N, class F, class Finish>
void sum(Context& context, int n, F f, Finish finish) {
  const Sweep sweep(context, n, n > 2000000 && N > 3 ? 16 : 1);
  launch(context, sum_kernel<N, F>, sweep.blocks, block_size, n, sweep, native(context).partials(), f);
  finish_sum<N>(context, sweep, finish);
}

template <class F>
__global__ void __launch_bounds__(block_size) rows_kernel(Items rows, RowShape shape, F f) {
  await_turn();
  const unsigned n = rows.size();
  const int shift = __ffs(shape.team_size) - 1;
  const unsigned teams = block_size >> shift;
  for (unsigned first = blockIdx.x * teams; first < n; first += gridDim.x * teams) {
    const unsigned k = first + (threadIdx.x >> shift);
    visit_row(k < n ? rows[dealt_row(k, n, shape)] : -1, shape, f);
  }
}

template <class F>
void for_each_row(Context& context, Items rows, RowShape shape, F f) {
  if (rows.bound == 0) return;
  launch(context, rows_kernel<F>, blocks_for(context, rows, shape.team_size), block_size, rows, shape, f);
}

template <int N, class F>
__global__ void __launch_bounds__(block_size)
    sum_rows_kernel(int rows, RowShape shape, Sweep sweep, double* partials, F f) {
  await_turn();
  Sums<N> sums{};
  const int shift = __ffs(shape.team_size) - 1;
  std::int64_t thread = sweep.first_thread();
  for (int round = 0; round < sweep.rounds; ++round, thread += block_size) {
    const std::int64_t row = thread >> shift;
    visit_row(row < rows ? static_cast<int>(dealt_row(row, rows, shape)) : -1, shape, [&](const Team& team, int i) {
      const Sums<N> of_row = f(team, i);
      if (team.leads()) sums += of_row;
    });
  }
  leave_partial(sums, sweep, partials);
}

template <int N, class F, class Finish>
void sum_rows(Context& context, int rows, RowShape shape, F f, Finish finish) {
  const Sweep sweep(context, std::int64_t{rows} * shape.team_size);
  launch(context, sum_rows_kernel<N, F>, sweep.blocks, block_size, rows, shape, sweep, native(context).partials(), f);
  finish_sum<N>(context, sweep, finish);
}

template <class F>
void collect(Context& context, Items items, RowShape shape, ListView list, F f) {
  for_each_row(context, items, shape, [=] __device__(const Team& team, int item) {
    Appender appender{list};
    f(team, item, appender);
  });
}

inline constexpr int together_scratch = 6000;

template <class F>
__global__ void __launch_bounds__(Crew::size) together_kernel(F f) {
  __shared__ double scratch[together_scratch];
  await_turn();
  f(Crew{static_cast<int>(threadIdx.x)}, scratch);
}

template <class F>
void together(Context& context, F f) {
  launch(context, together_kernel<F>, 1, Crew::size, f);
}

class Recording {
 public:
  template <class F>
  void run(Context& context, F kernels) {
    if (!executable_) record(native(context), kernels);
    check(cudaGraphLaunch(executable_.get(), native(context).stream()), "launching a graph");
  }

 private:
  using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;

  template <class F>
  void record(GpuContext& context, F kernels) {
    context.begin_capture();
    try {
      kernels();
    } catch (...) {
      const Graph unfinished(context.end_capture());
      throw;
    }
    const Graph graph(context.end_capture());
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph.get()), "preparing a graph");
    executable_.reset(executable);
  }

  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace roost::detail::gpu
