// The product of a sliced matrix with K vectors on a GPU: a warp takes a slice. See cpu/slice_product.hpp.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/slices.hpp"

namespace roost::detail::gpu {

__device__ __forceinline__ Slice load_slice(const Slice* slice) {
  return same_bits<Slice>(__ldg(reinterpret_cast<const unsigned long long*>(slice)));
}

/// One lane's walk along its slots.
template <bool Precise, int K>
struct LaneWalk {
  const SlicesView& A;
  const Pack<K>* x;
  Pack<K> centre, sum;
  std::size_t at;
  int table;
  /// For a stencil slice, the offsets that it does not store.
  std::uint32_t implied;
  bool stencil;

  /// Takes some pairs of slots, with all their loads in flight together.
  template <int Pairs>
  __device__ __forceinline__ void take() {
    std::uint32_t value[Pairs], low[Pairs], offset[Pairs];
    ROOST_UNROLL
    for (int p = 0; p < Pairs; ++p) {
      value[p] = __ldcs(A.value + at + p * slice_lanes);
      low[p] = Precise ? __ldcs(A.low + at + p * slice_lanes) : 0;
      offset[p] = stencil ? implied + p * pair_step : __ldcs(A.offset + at + p * slice_lanes);
    }
    Pack<K> gathered[2 * Pairs];
    ROOST_UNROLL
    for (int slot = 0; slot < 2 * Pairs; ++slot) {
      const std::uint32_t code = field(offset[slot / 2], slot % 2);
      gathered[slot] = x[__shfl_sync(whole_warp, table, code >> window_bits) + code % window_size];
    }
    ROOST_UNROLL
    for (int slot = 0; slot < 2 * Pairs; ++slot) {
      sum += slot_value(value[slot / 2], low[slot / 2], slot % 2) * (gathered[slot] - centre);
    }
    at += Pairs * slice_lanes;
    implied += Pairs * pair_step;
  }

  __device__ __forceinline__ void take_wide() {
    const std::uint32_t value = __ldcs(A.value + at), low = Precise ? __ldcs(A.low + at) : 0;
    const std::uint32_t offset = __ldcs(A.offset + at), high = __ldcs(A.high + at);
    ROOST_UNROLL
    for (int half = 0; half < 2; ++half) {
      sum += slot_value(value, low, half) * (x[field(high, half) << 16 | field(offset, half)] - centre);
    }
    at += slice_lanes;
  }

  static constexpr std::uint32_t both_halves = 0x10001, pair_step = (2 << window_bits) * both_halves;
};

template <bool Precise, int K>
__device__ __forceinline__ Pack<K> sum_lane(const SlicesView& A, int s, Slice slice, const Pack<K>* x, Pack<K> centre) {
  using Walk = LaneWalk<Precise, K>;
  constexpr int most = K == 1 ? 4 : 3;
  const int lane = threadIdx.x % warp_size;
  const int table = lane < slice.table_size ? __ldcs(A.table + word_at(s, lane)) : 0;
  Walk walk{A,
            x,
            centre,
            {},
            word_at(slice.first, lane),
            table,
            lane * Walk::both_halves + (window_size << 16),
            slice.columns == Columns::stencil};
  int left = slice.pairs;
  if (slice.columns == Columns::wide) {
#pragma unroll 2
    for (; left > 0; --left) walk.take_wide();
  }
#pragma unroll 1
  for (; left >= most; left -= most) walk.template take<most>();
  if (most > 3 && left == 3) {
    walk.template take<3>();
  } else if (left == 2) {
    walk.template take<2>();
  } else if (left == 1) {
    walk.template take<1>();
  }
  return walk.sum;
}

template <bool Precise, int N, int K, class F, class Finish>
__global__ void __launch_bounds__(block_size, K == 1 ? 6 : 3)
    slices_kernel(const __grid_constant__ SlicesView A, Operands<K> in, Sweep sweep, Partials partials, F epilogue,
                  Finish finish) {
  await_turn();
  Sums<N ? N : 1> sums{};
  const int slices = A.slices();
  const int lane = threadIdx.x % warp_size;
  int s = sweep.block() * sweep.rounds * block_warps + threadIdx.x / warp_size;
  const int end = smaller(slices, (sweep.block() + 1) * sweep.rounds * block_warps);
  Slice next = load_slice(A.slice + smaller(s, slices - 1));
  for (; s < end; s += block_warps) {
    const Slice slice = next;
    next = load_slice(A.slice + smaller(s + block_warps, slices - 1));
    const int place = s * (slice_lanes >> A.shift) + (lane >> A.shift);
    const int i = smaller(place, A.rows - 1);
    RowResult<K> row{};
    if (A.differences) row.x = in.x[A.piece_owner ? A.piece_owner[i] : i];
    if (in.b) row.b = in.b[i];
    const std::uint16_t scale = in.scale ? in.scale[i] : 0;
    const float row_sum = A.row_sum ? __ldcs(A.row_sum + i) : 0;
    row.product = sum_lane<Precise>(A, s, slice, in.x, row.x);
    const Team team(1 << A.shift);
    if (slice.has_tail) {
      for (int p = A.piece_start[i] + team.lane; p < A.piece_start[i + 1]; p += team.size) {
        row.product += in.piece_sum[p];
      }
    }
    for (int distance = team.size / 2; distance > 0; distance /= 2) {
      ROOST_UNROLL
      for (int k = 0; k < K; ++k) row.product[k] += __shfl_xor_sync(whole_warp, row.product[k], distance);
    }
    row.product += row_sum * row.x;
    row.scale = from_bfloat16(scale);
    if (place != i || !team.leads()) continue;
    if constexpr (N > 0) {
      sums += epilogue(i, row);
    } else {
      epilogue(i, row);
    }
  }
  if constexpr (N > 0) finish_sum(sums, sweep, partials, finish);
}

inline int lanes_shift(std::int64_t entries, int rows, int cols) {
  const std::int64_t length = entries / larger(rows, 1);
  // Neighbouring rows of a restriction share few columns, while neighbouring entries of one row lie together.
  int shift = rows < cols && length >= 16 ? 2 : 0;
  while (shift < 5 && length >> shift > 6 && std::int64_t{rows} << shift < 300000) ++shift;
  return shift;
}

template <bool Precise, int N, int K, class F, class Finish>
void multiply_slices(Context& context, const SlicesView& A, const Operands<K>& in, F epilogue, Finish finish) {
  const Sweep sweep(context, std::int64_t{A.slices()} * slice_lanes);
  launch(context, slices_kernel<Precise, N, K, F, Finish>, sweep.blocks, block_size, A, in, sweep,
         native(context).partials(), epilogue, finish);
}

}  // namespace roost::detail::gpu
