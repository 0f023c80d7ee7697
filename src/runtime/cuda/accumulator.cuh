// Sums terms into the rows of a sparse matrix, on a GPU. cpu/accumulator.hpp says what each call does.
//
// A row is summed in a table: a small hash table in shared memory for a warp, a larger one for a block, or, for the
// longest rows, an array in global memory with a cell for every column.
#pragma once

#include "runtime/cuda/row_tables.cuh"
#include "runtime/row_pool.hpp"

namespace roost::detail::gpu {

inline constexpr int warp_cells = 128, block_cells = 2048, too_long = -1;

template <int Threads>
struct HashedRows {
  static constexpr int threads = Threads < block_size ? block_size : Threads;  ///< of a block
  static constexpr int groups = threads / Threads;
  static constexpr int cells = Threads == warp_size ? warp_cells : block_cells;
  static constexpr int longest = cells / 4 * 3;

  __device__ static int group() { return threadIdx.x / Threads; }
  __device__ static Share share() { return {static_cast<int>(threadIdx.x % Threads), Threads}; }
  __device__ static void sync() { Threads == warp_size ? __syncwarp() : __syncthreads(); }

  template <class Terms, class Sink>
  __device__ static auto sum_terms(const Terms& terms, int row, Sink sink) {
    std::conditional_t<Threads == warp_size, Sink, Merging<Sink>> own(sink);
    return terms(Team(warp_size), share(), row, own);
  }
};

struct ValuesTarget {
  const int *start, *column;
  double* value;
  int longer_than;  ///< rows up to this length belong to a smaller table
};

template <int Threads, class Terms>
__global__ void __launch_bounds__(HashedRows<Threads>::threads)
    hashed_pattern_kernel(int rows, Terms terms, RowPool::View pool, bool only_too_long) {
  using Rows = HashedRows<Threads>;
  __shared__ int column[Rows::groups][Rows::cells], listed[Rows::groups][Rows::cells];
  __shared__ int count[Rows::groups], overflowed[Rows::groups], first[Rows::groups];
  await_turn();
  const int group = Rows::group();
  const Share share = Rows::share();
  for (int row = blockIdx.x * Rows::groups + group; row < rows; row += gridDim.x * Rows::groups) {
    if (only_too_long && pool.length[row] != too_long) continue;
    for (int cell = share.index; cell < Rows::cells; cell += Threads) column[group][cell] = no_column;
    if (share.index == 0) count[group] = overflowed[group] = 0;
    Rows::sync();
    Rows::sum_terms(terms, row, ColumnSet{{}, column[group], Rows::cells, overflowed + group});
    Rows::sync();
    for (int cell = share.index; cell < Rows::cells; cell += Threads) {
      if (column[group][cell] != no_column) listed[group][atomicAdd(count + group, 1)] = column[group][cell];
    }
    Rows::sync();
    const int length = count[group] > Rows::longest ? too_long : count[group];
    if (share.index == 0) first[group] = pool.claim(row, length);
    Rows::sync();
    for (int k = share.index; k < length && first[group] >= 0; k += Threads) {
      const int own = listed[group][k];
      int rank = 0;
      for (int other = 0; other < length; ++other) rank += listed[group][other] < own;
      pool.column[first[group] + rank] = own;
    }
    Rows::sync();
  }
}

template <int Threads, class Terms>
__global__ void __launch_bounds__(HashedRows<Threads>::threads)
    hashed_values_kernel(Items rows, Terms terms, ValuesTarget to) {
  using Rows = HashedRows<Threads>;
  __shared__ int column[Rows::groups][Rows::cells];
  __shared__ unsigned low[Rows::groups][Rows::cells], high[Rows::groups][Rows::cells];
  await_turn();
  const int group = Rows::group();
  const Share share = Rows::share();
  const unsigned n = rows.size();
  for (unsigned k = blockIdx.x * Rows::groups + group; k < n; k += gridDim.x * Rows::groups) {
    const int row = rows[k];
    const int first = to.start[row], end = to.start[row + 1];
    if (end - first <= to.longer_than || end - first > Rows::longest) continue;
    // A sparse table has short probes.
    const int size = smaller(Rows::cells, 1 << (32 - __clz(larger(8 * (end - first) - 1, 31))));
    const HashedSums table{{}, {{}, column[group], size}, {low[group], high[group]}};
    for (int cell = share.index; cell < size; cell += Threads) {
      column[group][cell] = no_column;
      table.sums.clear(cell);
    }
    Rows::sync();
    for (int p = first + share.index; p < end; p += Threads) table.columns.add(to.column[p], 0);
    Rows::sync();
    const auto unit = Rows::sum_terms(terms, row, table);
    Rows::sync();
    for (int p = first + share.index; p < end; p += Threads)
      to.value[p] = unit(to.column[p], table.sums[table.columns.find(to.column[p])]);
    Rows::sync();
  }
}

template <class Terms>
__global__ void __launch_bounds__(block_size)
    dense_pattern_kernel(int rows, Terms terms, RowPool::View pool, int cols, unsigned long long* memory) {
  __shared__ int of_warp[block_warps], first;
  await_turn();
  DenseCells<false> marks{{}, memory + static_cast<std::size_t>(cols) * blockIdx.x};
  const Team warp(warp_size);
  const int w = threadIdx.x / warp_size, stretch = divide_up(cols, block_warps);
  const int begin = smaller(cols, w * stretch), end = smaller(cols, begin + stretch);
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    if (pool.length[row] != too_long) continue;
    terms(warp, Share{static_cast<int>(threadIdx.x), block_size}, row, marks);
    __syncthreads();
    int used = 0;
    for (int j = begin + warp.lane; j < end; j += warp_size) used += load_shared(marks.cell + j) != 0;
    used = warp.sum(used);
    if (warp.leads()) of_warp[w] = used;
    __syncthreads();
    int before = 0;
    for (int other = 0; other < w; ++other) before += of_warp[other];
    if (threadIdx.x == block_size - 1) first = pool.claim(row, before + used);
    __syncthreads();
    for (int base = begin; base < end; base += warp_size) {
      const int j = base + warp.lane;
      const bool present = j < end && marks.take(j) != 0;
      const unsigned others = __ballot_sync(whole_warp, present);
      if (present && first >= 0) pool.column[first + before + __popc(others & ((1U << warp.lane) - 1))] = j;
      before += __popc(others);
    }
    __syncthreads();
  }
}

template <class Terms>
__global__ void __launch_bounds__(block_size)
    dense_values_kernel(Items rows, Terms terms, ValuesTarget to, int cols, unsigned long long* memory) {
  await_turn();
  DenseCells<true> sums{{}, memory + static_cast<std::size_t>(cols) * blockIdx.x};
  const unsigned n = rows.size();
  for (unsigned k = blockIdx.x; k < n; k += gridDim.x) {
    const int row = rows[k];
    const int first = to.start[row], end = to.start[row + 1];
    if (end - first <= to.longer_than) continue;
    const auto unit = terms(Team(warp_size), Share{static_cast<int>(threadIdx.x), block_size}, row, sums);
    __syncthreads();
    for (int p = first + threadIdx.x; p < end; p += block_size)
      to.value[p] = unit(to.column[p], sums.take(to.column[p]));
    __syncthreads();
  }
}

class Accumulator {
 public:
  Accumulator() = default;
  /// A block takes each row if the rows are too few to fill the GPU, or each has many terms.
  Accumulator(Context& /*context*/, int rows, int cols, std::int64_t terms)
      : rows_(rows), cols_(cols), by_warp_(rows > 4000 && terms / rows < 4000), by_block_(!by_warp_) {}

  template <class Terms>
  SummedRows build(Context& context, Terms terms, int most_entries) {
    RowPool pool(context, rows_, most_entries, false);
    find_pattern(context, terms, pool.view());
    SummedRows rows = pool.take(context);
    if (!rows.start.empty())
      refresh(context, Items{rows_}, terms, rows.start.data(), rows.column.data(), rows.value.data());
    return rows;
  }

  template <class Terms>
  void find_pattern(Context& context, Terms terms, RowPool::View pool) {
    if (by_warp_) {
      launch(context, hashed_pattern_kernel<warp_size, Terms>, divide_up(rows_, block_warps), block_size, rows_, terms,
             pool, false);
      by_block_ = any_too_long(context, pool.length, rows_);
    }
    if (!by_block_) return;
    if (is_tiny()) {
      launch(context, hashed_pattern_kernel<large_block, Terms>, rows_, large_block, rows_, terms, pool, false);
    } else {
      launch(context, hashed_pattern_kernel<block_size, Terms>, block_rows(rows_), block_size, rows_, terms, pool,
             by_warp_);
    }
    if (cols_ <= HashedRows<block_size>::longest || !any_too_long(context, pool.length, rows_)) return;
    dense_blocks_ = smaller(larger((32 << 20) / cols_, 1), 2 * native(context).multiprocessors());
    dense_ = Buffer<unsigned long long>::zeros(context, static_cast<std::size_t>(cols_) * dense_blocks_);
    launch(context, dense_pattern_kernel<Terms>, dense_blocks_, block_size, rows_, terms, pool, cols_, dense_.data());
  }

  void widen(Context& context, int n) {
    rows_ = cols_ = n;
    if (!dense_.empty())
      dense_ = Buffer<unsigned long long>::zeros(context, static_cast<std::size_t>(n) * dense_blocks_);
  }

  template <class Terms>
  void refresh(Context& context, Items rows, Terms terms, const int* start, const int* column, double* value) {
    ValuesTarget to{start, column, value, -1};
    if (by_warp_) {
      launch(context, hashed_values_kernel<warp_size, Terms>, blocks_for(context, rows, warp_size), block_size, rows,
             terms, to);
      to.longer_than = HashedRows<warp_size>::longest;
    }
    if (is_tiny()) {
      launch(context, hashed_values_kernel<large_block, Terms>, rows_, large_block, rows, terms, to);
    } else if (by_block_) {
      // Rows take long, so many blocks balance them better than one wave would.
      const int blocks = block_rows(smaller(rows.bound, rows.count ? 4096 : INT_MAX));
      launch(context, hashed_values_kernel<block_size, Terms>, blocks, block_size, rows, terms, to);
    }
    to.longer_than = HashedRows<block_size>::longest;
    if (dense_.empty()) return;
    launch(context, dense_values_kernel<Terms>, dense_blocks_, block_size, rows, terms, to, cols_, dense_.data());
  }

  static bool any_too_long(Context& context, const int* length, int rows) {
    return first_where(context, rows, [=] __device__(int row) { return length[row] == too_long; }) >= 0;
  }

 private:
  static constexpr int large_block = 1024;
  [[nodiscard]] bool is_tiny() const { return rows_ <= 600; }
  /// After the warps, few rows are left for the blocks, so those stride over them.
  [[nodiscard]] int block_rows(int blocks) const { return by_warp_ ? smaller(blocks, 2048) : blocks; }

  int rows_ = 0, cols_ = 0;
  bool by_warp_ = false, by_block_ = false;
  int dense_blocks_ = 0;
  Buffer<unsigned long long> dense_;
};

}  // namespace roost::detail::gpu
