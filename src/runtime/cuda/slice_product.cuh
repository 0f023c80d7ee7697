// The product of a sliced matrix with K vectors on a GPU: a warp takes a slice. See cpu/row_products.hpp.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/slices.hpp"

namespace roost::detail::gpu {

/// One lane's walk along its slots.
template <bool Precise, int K>
struct LaneWalk {
  const SlicesView& A;
  const Pack<K>* x;
  Pack<K> centre, sum;
  unsigned at;
  int table;

  /// Takes some pairs of slots, with all their loads in flight together.
  template <bool Wide, int Pairs>
  __device__ __forceinline__ void take() {
    std::uint32_t value[Pairs], low[Pairs], offset[Pairs], high[Pairs];
    ROOST_UNROLL
    for (int p = 0; p < Pairs; ++p) {
      offset[p] = __ldcs(A.offset + at + p * slice_lanes);
      if (Wide) high[p] = __ldcs(A.high + at + p * slice_lanes);
      value[p] = __ldcs(A.value + at + p * slice_lanes);
      low[p] = Precise ? __ldcs(A.low + at + p * slice_lanes) : 0;
    }
    Pack<K> gathered[2 * Pairs];
    ROOST_UNROLL
    for (int slot = 0; slot < 2 * Pairs; ++slot) {
      // A shuffle takes its lane modulo 32.
      const std::uint32_t word = offset[slot / 2];
      const unsigned column =
          field(word, slot % 2) + (Wide ? field(high[slot / 2], slot % 2) << 16
                                        : __shfl_sync(whole_warp, table, word >> (window_bits + slot % 2 * 16)));
      gathered[slot] = x[column];
    }
    ROOST_UNROLL
    for (int slot = 0; slot < 2 * Pairs; ++slot) {
      sum += slot_value(value[slot / 2], low[slot / 2], slot % 2) * (gathered[slot] - centre);
    }
    at += Pairs * slice_lanes;
  }

  template <bool Wide, int Most>
  __device__ __forceinline__ void take_all(int pairs) {
    int pair = 0;
#pragma unroll 1
    for (; pair + Most <= pairs; pair += Most) take<Wide, Most>();
    if constexpr (Most > 3) {
      if (pairs - pair == 3) take<Wide, 3>();
    }
    if constexpr (Most > 2) {
      if (pairs - pair == 2) take<Wide, 2>();
    }
    if (Most > 1 && pairs - pair == 1) take<Wide, 1>();
  }
};

/// Plain leaves out all that most large matrices do not need, for the sake of registers: several lanes to a row, tails
/// and wide slices.
template <bool Precise, bool Plain, int N, int K, class F>
__global__ void __launch_bounds__(block_size, resident_blocks(K > 1              ? 3
                                                              : N > 0 && Precise ? 5
                                                                                 : 6))
    slices_kernel(const __grid_constant__ SlicesView A, int slices, Operands<K> in, Sweep sweep, double* partials,
                  F epilogue) {
  Sums<N ? N : 1> sums{};
  const int shift = Plain ? 0 : A.shift;
  const int lane = threadIdx.x % warp_size;
  int s = sweep.block() * sweep.rounds * block_warps + threadIdx.x / warp_size;
  const int end = smaller(slices, (sweep.block() + 1) * sweep.rounds * block_warps);
  const auto header = [&](int of) { return __ldg(reinterpret_cast<const uint2*>(A.slice + smaller(of, slices - 1))); };
  uint2 next = header(s);  // No kernel just before a product changes a pattern.
  await_turn();
  for (; s < end; s += block_warps) {
    const auto slice = same_bits<Slice>(next);
    next = header(s + block_warps);
    const int place = s * (slice_lanes >> shift) + (lane >> shift);
    const int i = smaller(place, A.rows - 1);
    const int table = lane < slice.table_size ? __ldcs(A.table + word_at(s, lane)) : 0;
    RowResult<K> row{};
    if (A.differences) row.x = in.x[!Plain && A.piece_owner ? A.piece_owner[i] : i];
    if (in.b) row.b = in.b[i];
    const std::uint16_t scale = in.scale ? in.scale[i] : 0;
    const float row_sum = A.row_sum ? __ldcs(A.row_sum + i) : 0;

    LaneWalk<Precise, K> walk{A, in.x, row.x, {}, static_cast<unsigned>(slice.first) * slice_lanes + lane, table};
    if (Plain || !slice.is_wide) {
      walk.template take_all<false, K == 1 ? 4 : 3>(slice.pairs);
    } else {
      walk.template take_all<true, 2>(slice.pairs);
    }
    row.product = walk.sum;
    const int in_row = lane & ((1 << shift) - 1);
    if (!Plain && slice.has_tail) {
      for (int p = A.piece_start[i] + in_row; p < A.piece_start[i + 1]; p += 1 << shift) row.product += in.piece_sum[p];
    }
    for (int distance = (1 << shift) / 2; distance > 0; distance /= 2) {
      ROOST_UNROLL
      for (int k = 0; k < K; ++k) row.product[k] += __shfl_xor_sync(whole_warp, row.product[k], distance);
    }
    row.product += row_sum * row.x;
    row.scale = from_bfloat16(scale);
    if (place == i && in_row == 0) apply_epilogue<N>(epilogue, i, row, sums);
  }
  if constexpr (N > 0) leave_partial(sums, sweep, partials);
}

inline constexpr int nearby_columns = 32;

inline int lanes_shift(std::int64_t entries, int rows, int cols) {
  const std::int64_t length = entries / larger(rows, 1);
  // Neighbouring rows of a restriction share few columns, while neighbouring entries of one row lie together.
  int shift = rows < cols && length >= 16 ? 2 : 0;
  while (shift < 5 && length >> shift > 6 && std::int64_t{rows} << shift < 100000) ++shift;
  return shift;
}

template <bool Precise, int N, int K, class F, class Finish>
void multiply_rows(Context& context, const SlicesView& A, const Operands<K>& in, F epilogue, Finish finish) {
  const Sweep sweep(context, std::int64_t{A.slices()} * slice_lanes);
  const bool plain = A.shift == 0 && !A.high && !A.piece_start;
  launch(context, plain ? slices_kernel < Precise, K == 1, N, K, F > : slices_kernel<Precise, false, N, K, F>,
         sweep.blocks, block_size, A, A.slices(), in, sweep, native(context).partials(), epilogue);
  if constexpr (N > 0) finish_sum<N>(context, sweep, finish);
}

}  // namespace roost::detail::gpu
