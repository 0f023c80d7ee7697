// The tables in which a GPU sums the terms of one row. They are the sinks of cpu/accumulator.hpp.
#pragma once

#include "runtime/backend.hpp"

namespace roost::detail::gpu {

inline constexpr int no_column = INT_MAX;

__device__ inline int home_cell(int column, int cells) { return __umulhi(column * 0x9E3779B1U, cells); }

/// 64-bit sums in shared memory, which has no 64-bit atomic add: each is two 32-bit words with a carry.
struct SplitSums {
  unsigned *low, *high;

  __device__ void clear(int cell) const { low[cell] = high[cell] = 0; }
  __device__ void add(int cell, std::int64_t term) const {
    const auto low_bits = static_cast<unsigned>(term);
    const bool carry = atomicAdd(low + cell, low_bits) + low_bits < low_bits;
    atomicAdd(high + cell, static_cast<unsigned>(term >> 32) + carry);
  }
  __device__ std::int64_t operator[](int cell) const {
    return static_cast<std::int64_t>(std::uint64_t{high[cell]} << 32 | low[cell]);
  }
};

template <bool WantsValues>
struct SinkKind {
  static constexpr bool wants_values = WantsValues, wants_pattern = !WantsValues, serial = false, merges = false;
};

struct ColumnSet : SinkKind<false> {
  int* column;
  int size;
  int* overflowed;  ///< null where all columns are known to fit

  __device__ void add(int wanted, std::int64_t /*term*/) const {
    for (int cell = home_cell(wanted, size), probes = 1;; cell = (cell + 1) & (size - 1), ++probes) {
      const int found = atomicCAS(column + cell, no_column, wanted);
      if (found == wanted || found == no_column) break;
      if (probes % 16 == 0 && overflowed && atomicOr(overflowed, probes > size) != 0) break;
    }
  }

  /// The cell of a column that is in the set.
  [[nodiscard]] __device__ int find(int wanted) const {
    int cell = home_cell(wanted, size);
    while (column[cell] != wanted) cell = (cell + 1) & (size - 1);
    return cell;
  }
};

struct HashedSums : SinkKind<true> {
  ColumnSet columns;
  SplitSums sums;

  __device__ void add(int to, std::int64_t term) const {
    if (term != 0) sums.add(columns.find(to), term);
  }
};

/// In global memory, with a cell for every column.
template <bool WantsValues>
struct DenseCells : SinkKind<WantsValues> {
  unsigned long long* cell;

  __device__ void add(int to, std::int64_t term) const {
    if (WantsValues) {
      atomicAdd(cell + to, term);
    } else {
      cell[to] = 1;
    }
  }
  /// Reads a cell, and leaves it zero.
  [[nodiscard]] __device__ std::int64_t take(int of) const { return atomicExch(cell + of, 0); }
};

/// A block's sink with a second table, in which the caller may first merge terms under keys of its own.
template <class Sink>
struct Merging : Sink {
  static constexpr bool merges = true;
  static constexpr int cells = 1024;
  int* key;
  SplitSums merged;
  int* largest;

  __device__ explicit Merging(const Sink& sink) : Sink(sink) {
    constexpr int value_cells = Sink::wants_values ? cells : 1;
    __shared__ int keys[cells];
    [[maybe_unused]] __shared__ unsigned words[2][value_cells];
    [[maybe_unused]] __shared__ int shared_largest;
    key = keys;
    merged = {words[0], words[1]};
    largest = &shared_largest;
    if (threadIdx.x == 0) shared_largest = INT_MIN;
    for (int cell = threadIdx.x; cell < cells; cell += blockDim.x) {
      key[cell] = no_column;
      if (Sink::wants_values) merged.clear(cell);
    }
    __syncthreads();
  }

  /// The largest of the block's values, once for each row.
  [[nodiscard]] __device__ int max(int value) const {
    value = Team(warp_size).max(value);
    if (threadIdx.x % warp_size == 0) atomicMax(largest, value);
    __syncthreads();
    return *largest;
  }

  /// Returns false, and takes nothing, if the key's cells belong to others.
  [[nodiscard]] __device__ bool merge(int wanted, std::int64_t term) const {
    int cell = home_cell(wanted, cells);
    bool is_held = true;
    ROOST_UNROLL
    for (int probe = 0; probe < 3; ++probe) {
      if (probe > 0 && is_held) continue;
      cell = (cell + probe) % cells;
      const int found = atomicCAS(key + cell, no_column, wanted);
      is_held = found == wanted || found == no_column;
    }
    if (Sink::wants_values && is_held) merged.add(cell, term);
    return is_held;
  }

  /// f(key, sum) for each key. The whole block calls this.
  template <class F>
  __device__ void drain(F f) const {
    __syncthreads();
    for (int cell = threadIdx.x; cell < cells; cell += blockDim.x) {
      if (key[cell] != no_column) f(key[cell], Sink::wants_values ? merged[cell] : 0);
      __syncwarp();
    }
  }
};

}  // namespace roost::detail::gpu
