// Sums terms into the rows of a sparse matrix, on a GPU. cpu/accumulator.hpp says what each call does.
//
// A row is summed in a table: a small hash table in shared memory for a warp, a larger one for a block, or, for the
// longest rows, an array in global memory with a cell for every column.
#pragma once

#include "runtime/backend.hpp"

namespace roost::detail::gpu {

enum class Pass { count, fill, refresh };

inline constexpr int warp_cells = 128, block_cells = 2048, no_column = INT_MAX, too_long = -1;

/// The longest row that a hash table of this size takes.
ROOST_INLINE constexpr int longest_for(int cells) { return cells / 4 * 3; }

/// Shared memory has no 64-bit atomic add, so a cell is two 32-bit words with a carry.
template <Pass P, bool Hashed>
struct Table {
  static constexpr bool wants_values = P != Pass::count;
  int* column;
  unsigned *low, *high;
  int size;
  int* overflowed;

  [[nodiscard]] __device__ int home(int wanted) const { return __umulhi(wanted * 0x9E3779B1U, size); }

  /// The cell of a column that is in the table.
  [[nodiscard]] __device__ int find(int wanted) const {
    int cell = home(wanted);
    while (column[cell] != wanted) cell = (cell + 1) & (size - 1);
    return cell;
  }

  /// The column's cell, which is claimed if it is new; -1 if the table is full.
  __device__ int insert(int wanted) const {
    for (int cell = home(wanted), probes = 0;; cell = (cell + 1) & (size - 1)) {
      const int found = atomicCAS(column + cell, no_column, wanted);
      if (found == wanted || found == no_column) return cell;
      if (!wants_values && ++probes % 16 == 0 && atomicOr(overflowed, probes > size) != 0) return -1;
    }
  }

  __device__ void add(int to, std::int64_t term) const {
    const int cell = !Hashed ? column[to] = to : P == Pass::refresh ? find(to) : insert(to);
    if (!wants_values || term == 0) return;
    const auto low_bits = static_cast<unsigned>(term);
    const bool carry = atomicAdd(low + cell, low_bits) + low_bits < low_bits;
    atomicAdd(high + cell, static_cast<unsigned>(term >> 32) + carry);
  }

  __device__ void clear(Share share) const {
    for (int cell = share.index; cell < size; cell += share.count) {
      column[cell] = no_column;
      if (wants_values) low[cell] = high[cell] = 0;
    }
    if (share.index == 0) *overflowed = 0;
  }

  [[nodiscard]] __device__ std::int64_t sum(int cell) const {
    return static_cast<std::int64_t>(std::uint64_t{load_shared(high + cell)} << 32 | load_shared(low + cell));
  }

  /// The cells in use among these, counted by one warp.
  [[nodiscard]] __device__ int used(int begin, int end) const {
    int count = 0;
    for (int cell = begin + threadIdx.x % warp_size; cell < end; cell += warp_size) {
      count += load_shared(column + cell) != no_column;
    }
    return Team(warp_size).sum(count);
  }
};

struct AccumulatorTarget {
  int* count;
  const int* start;
  int* column;
  double* value;
  int longer_than;  ///< rows up to this length belong to a smaller table
};

template <Pass P, class T, class Unit>
__device__ void write_hashed_row(const T& table, Share share, int first, int length, Unit unit,
                                 const AccumulatorTarget& to) {
  for (int p = first + share.index; P == Pass::refresh && p < first + length; p += share.count) {
    to.value[p] = unit(to.column[p], table.sum(table.find(to.column[p])));
  }
  for (int cell = share.index; P == Pass::fill && cell < table.size; cell += share.count) {
    const int column = table.column[cell];
    if (column == no_column) continue;
    int rank = 0;
    for (int other = 0; other < table.size; other += 4) {
      const int4 four = *reinterpret_cast<const int4*>(table.column + other);
      rank += (four.x < column) + (four.y < column) + (four.z < column) + (four.w < column);
    }
    to.column[first + rank] = column;
    to.value[first + rank] = unit(column, table.sum(cell));
  }
}

/// `Threads` threads, a warp or a block, take each row.
template <Pass P, int Threads, class Terms>
__global__ void __launch_bounds__(block_size) hashed_rows_kernel(Items rows, Terms terms, AccumulatorTarget to) {
  constexpr int groups = block_size / Threads, cells = Threads == warp_size ? warp_cells : block_cells;
  constexpr int value_cells = P == Pass::count ? 1 : cells;
  __shared__ alignas(16) int column[groups][cells];
  __shared__ unsigned low[groups][value_cells], high[groups][value_cells];
  __shared__ int overflowed[groups];
  const auto sync = [] { Threads == warp_size ? __syncwarp() : __syncthreads(); };
  await_turn();
  const int group = threadIdx.x / Threads;
  const Share share{static_cast<int>(threadIdx.x % Threads), Threads};
  const unsigned n = rows.size();
  for (unsigned k = blockIdx.x * groups + group; k < n; k += gridDim.x * groups) {
    const int row = rows[k];
    Table<P, true> table{column[group], low[group], high[group], cells, overflowed + group};
    int first = 0, length = 0;
    if (P == Pass::count) {
      if (to.longer_than >= 0 && to.count[row] != too_long) continue;
    } else {
      first = to.start[row];
      length = to.start[row + 1] - first;
      if (length <= to.longer_than || length > longest_for(cells)) continue;
      table.size = smaller(cells, 1 << (32 - __clz(larger(2 * length - 1, 31))));
    }
    table.clear(share);
    sync();
    if (P == Pass::refresh) {
      for (int p = first + share.index; p < first + length; p += share.count) table.insert(to.column[p]);
      sync();
    }
    const auto unit = terms(Team(warp_size), share, row, table);
    sync();
    if (P != Pass::count) {
      write_hashed_row<P>(table, share, first, length, unit, to);
    } else if (share.index < warp_size) {
      length = table.used(0, cells);
      if (share.index == 0) to.count[row] = length > longest_for(cells) ? too_long : length;
    }
    sync();
  }
}

template <Pass P, class Terms>
__global__ void __launch_bounds__(block_size)
    dense_rows_kernel(Items rows, Terms terms, AccumulatorTarget to, int cols, int* memory) {
  __shared__ int of_warp[block_warps], unused;
  await_turn();
  int* own = memory + std::size_t{3} * cols * blockIdx.x;
  const Table<P, false> table{own, reinterpret_cast<unsigned*>(own + cols), reinterpret_cast<unsigned*>(own) + 2 * cols,
                              cols, &unused};
  const Share share{static_cast<int>(threadIdx.x), block_size};
  const Team warp(warp_size);
  const int w = threadIdx.x / warp_size, stretch = divide_up(cols, block_warps);
  const int begin = smaller(cols, w * stretch), end = smaller(cols, begin + stretch);
  const unsigned n = rows.size();
  for (unsigned k = blockIdx.x; k < n; k += gridDim.x) {
    const int row = rows[k];
    if (P == Pass::count ? to.count[row] != too_long : to.start[row + 1] - to.start[row] <= to.longer_than) continue;
    table.clear(share);
    __syncthreads();
    const auto unit = terms(warp, share, row, table);
    __syncthreads();
    const int used = table.used(begin, end);
    if (warp.leads()) of_warp[w] = used;
    __syncthreads();
    int before = 0;
    for (int other = 0; other < w; ++other) before += of_warp[other];
    if (P == Pass::count) {
      if (threadIdx.x == block_size - 1) to.count[row] = before + used;
    } else {
      for (int base = begin, p = to.start[row] + before; base < end; base += warp_size) {
        const int cell = base + warp.lane;
        const bool present = cell < end && load_shared(table.column + cell) != no_column;
        const unsigned others = __ballot_sync(whole_warp, present);
        const int at = p + __popc(others & ((1U << warp.lane) - 1));
        if (present) to.column[at] = cell, to.value[at] = unit(cell, table.sum(cell));
        p += __popc(others);
      }
    }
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
  void count(Context& context, Terms terms, int* count) {
    const auto any_too_long = [&] { return first_too_long(context, count, rows_) >= 0; };
    AccumulatorTarget to{count, nullptr, nullptr, nullptr, -1};
    if (by_warp_) {
      hashed<Pass::count, warp_size>(context, Items{rows_}, terms, to);
      by_block_ = any_too_long();
    }
    if (!by_block_) return;
    hashed<Pass::count, block_size>(context, Items{rows_}, terms, to);
    if (cols_ <= longest_for(block_cells) || !any_too_long()) return;
    dense_blocks_ = smaller(larger((32 << 20) / cols_, 1), 2 * native(context).multiprocessors());
    dense_ = Buffer<int>(context, std::size_t{3} * cols_ * dense_blocks_);
    dense<Pass::count>(context, Items{rows_}, terms, to);
  }

  template <class Terms>
  void fill(Context& context, Terms terms, const int* start, int* column, double* value) {
    run<Pass::fill>(context, Items{rows_}, terms, {nullptr, start, column, value, -1});
  }

  template <class Terms>
  void refresh(Context& context, Items rows, Terms terms, const int* start, int* column, double* value) {
    run<Pass::refresh>(context, rows, terms, {nullptr, start, column, value, -1});
  }

  static int first_too_long(Context& context, const int* count, int rows) {
    return first_where(context, rows, [=] __device__(int row) { return count[row] == too_long; });
  }

 private:
  template <Pass P, class Terms>
  void run(Context& context, Items rows, Terms terms, AccumulatorTarget to) {
    if (by_warp_) hashed<P, warp_size>(context, rows, terms, to);
    if (by_block_) hashed<P, block_size>(context, rows, terms, to);
    if (dense_blocks_ > 0) dense<P>(context, rows, terms, to);
  }

  template <Pass P, int Threads, class Terms>
  static void hashed(Context& context, Items rows, Terms terms, AccumulatorTarget& to) {
    // After the warps, few rows are left for the blocks: one wave strides over them.
    const int blocks = smaller(blocks_for(context, rows, Threads), to.longer_than < 0 ? INT_MAX : 4096);
    launch(context, hashed_rows_kernel<P, Threads, Terms>, blocks, block_size, rows, terms, to);
    to.longer_than = longest_for(Threads == warp_size ? warp_cells : block_cells);
  }

  template <Pass P, class Terms>
  void dense(Context& context, Items rows, Terms terms, const AccumulatorTarget& to) {
    launch(context, dense_rows_kernel<P, Terms>, dense_blocks_, block_size, rows, terms, to, cols_, dense_.data());
  }

  int rows_ = 0, cols_ = 0;
  bool by_warp_ = false, by_block_ = false;
  int dense_blocks_ = 0;
  Buffer<int> dense_;
};

}  // namespace roost::detail::gpu
