// The product of a sliced matrix with K vectors on the CPU, with SIMD across the 32 lanes of a slice.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/slices.hpp"

namespace roost::detail::cpu {

/// Σ value (x - centre) for each lane of slice s.
template <bool Precise, int K>
ROOST_INLINE void sum_lanes(const SlicesView& A, int s, const Pack<K>* x, const Pack<K>* centre, Pack<K>* sum) {
  const Slice slice = A.slice[s];
  const int* table = A.table + word_at(s, 0);
  for (int pair = 0; pair < slice.pairs; ++pair) {
    const std::size_t at = word_at(slice.first + pair, 0);
    Pack<K> gathered[2][slice_lanes];
    const Pack<K>* even = gathered[0];
    const Pack<K>* odd = gathered[1];
    if (slice.columns == Columns::stencil) {
      even = x + table[2 * pair];
      odd = x + table[2 * pair + 1];
    } else if (slice.columns == Columns::windowed) {
      for (int lane = 0; lane < slice_lanes; ++lane) {
        for (int half = 0; half < 2; ++half) {
          const std::uint32_t offset = field(A.offset[at + lane], half);
          gathered[half][lane] = x[table[offset >> window_bits] + static_cast<int>(offset)];
        }
      }
    } else {
      for (int lane = 0; lane < slice_lanes; ++lane) {
        for (int half = 0; half < 2; ++half) {
          gathered[half][lane] = x[field(A.high[at + lane], half) << 16 | field(A.offset[at + lane], half)];
        }
      }
    }
    ROOST_INDEPENDENT
    for (int lane = 0; lane < slice_lanes; ++lane) {
      const std::uint32_t value = A.value[at + lane];
      const std::uint32_t low = Precise ? A.low[at + lane] : 0;
      sum[lane] += slot_value(value, low, 0) * (even[lane] - centre[lane]) +
                   slot_value(value, low, 1) * (odd[lane] - centre[lane]);
    }
  }
}

/// The rows of one slice, before their epilogue.
template <int K>
struct SliceRows {
  int first, count;
  Pack<K> product[slice_lanes], x[slice_lanes], b[slice_lanes];
  float scale[slice_lanes];
};

template <bool Precise, int K>
ROOST_SIMD void multiply_slice(const SlicesView& A, const Operands<K>& in, int s, SliceRows<K>& rows) {
  const int first = rows.first = s * (slice_lanes >> A.shift);
  const int count = rows.count = std::min(slice_lanes >> A.shift, A.rows - first);
  Pack<K> centre[slice_lanes] = {};
  Pack<K> sum[slice_lanes] = {};
  if (A.piece_owner && A.differences) {
    for (int lane = 0; lane < count << A.shift; ++lane) centre[lane] = in.x[A.piece_owner[first + (lane >> A.shift)]];
  } else if (A.differences && A.shift > 0) {
    for (int lane = 0; lane < count << A.shift; ++lane) centre[lane] = in.x[first + (lane >> A.shift)];
  } else if (A.differences) {
    for (int lane = 0; lane < count; ++lane) centre[lane] = in.x[first + lane];
  }
  sum_lanes<Precise>(A, s, in.x, centre, sum);
  if (A.shift > 0) {
    for (int r = 0; r < count; ++r) {
      Pack<K> of_row{};
      for (int lane = r << A.shift; lane < (r + 1) << A.shift; ++lane) of_row += sum[lane];
      sum[r] = of_row;
      centre[r] = centre[r << A.shift];
    }
  }
  if (A.slice[s].has_tail) {
    for (int r = 0; r < count; ++r) {
      for (int p = A.piece_start[first + r]; p < A.piece_start[first + r + 1]; ++p) sum[r] += in.piece_sum[p];
    }
  }
  if (A.row_sum) {
    for (int r = 0; r < count; ++r) sum[r] += A.row_sum[first + r] * centre[r];
  }
  for (int r = 0; r < slice_lanes; ++r) rows.product[r] = sum[r], rows.x[r] = centre[r];
  if (in.b) {
    for (int r = 0; r < count; ++r) rows.b[r] = in.b[first + r];
  }
  if (in.scale) {
    for (int r = 0; r < count; ++r) rows.scale[r] = from_bfloat16(in.scale[first + r]);
  }
}

template <bool Precise, int N, int K, class F>
ROOST_SIMD Sums<N ? N : 1> multiply_range(const SlicesView& A, const Operands<K>& in, F f, int begin, int end) {
  LaneSums<N ? N : 1> sums;
  SliceRows<K> rows{};
  for (int s = begin; s < end; ++s) {
    multiply_slice<Precise>(A, in, s, rows);
    ROOST_INDEPENDENT
    for (int r = 0; r < rows.count; ++r) {
      const RowResult<K> row{rows.product[r], rows.x[r], rows.b[r], rows.scale[r]};
      if constexpr (N > 0) {
        sums.add(r, f(rows.first + r, row));
      } else {
        f(rows.first + r, row);
      }
    }
  }
  return sums.total();
}

/// How many lanes a row should be dealt over, as a power of two.
inline int lanes_shift(std::int64_t /*entries*/, int /*rows*/, int /*cols*/) { return 0; }

/// epilogue(i, RowResult) for each row. With N > 0 it returns N numbers, and `finish` gets their sums. Precise takes
/// the values as floats, and otherwise as bfloat16. The epilogue may write row i of any vector but x.
template <bool Precise, int N, int K, class F, class Finish>
void multiply_slices(Context& context, const SlicesView& A, const Operands<K>& in, F epilogue, Finish finish) {
  constexpr int block_size = 32;
  const auto range = [&](int begin, int end) { return multiply_range<Precise, N>(A, in, epilogue, begin, end); };
  if constexpr (N > 0) {
    sum_blocks<N>(context, A.slices(), block_size, range, finish);
  } else {
    for_each_block(A.slices(), block_size, [&](int, int begin, int end) { range(begin, end); });
  }
}

}  // namespace roost::detail::cpu
