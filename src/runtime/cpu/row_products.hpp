// The product of a compact matrix with K vectors on the CPU, with SIMD across 32 rows.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/diagonals.hpp"

namespace roost::detail::cpu {

/// The rows of one slice, before their epilogue.
template <int K>
struct SliceRows {
  Pack<K> product[slice_lanes], x[slice_lanes], b[slice_lanes];
  float scale[slice_lanes];

  /// Adds what both formats share. `Count` is a constant for a whole slice, so that its loops have no remainder.
  template <class Count>
  ROOST_INLINE void finish(const float* row_sum, const Operands<K>& in, int first, Count count) {
    for (int r = 0; row_sum && r < count; ++r) product[r] += row_sum[first + r] * x[r];
    for (int r = 0; in.b && r < count; ++r) b[r] = in.b[first + r];
    for (int r = 0; in.scale && r < count; ++r) scale[r] = from_bfloat16(in.scale[first + r]);
  }
};

#if defined(__x86_64__) && !defined(__clang__)
/// Looks a slot's windows up by permutations. `Lanes` must fit a register, or GCC takes it apart number by number.
template <class Lanes>
ROOST_INLINE void permute_windows(const int* table, const std::uint32_t* words, int half, int* column) {
  using Stored [[gnu::aligned(4), gnu::may_alias]] = Lanes;
  constexpr int width = sizeof(Lanes) / sizeof(int), parts = slice_lanes / width;
  const auto* windows = reinterpret_cast<const Stored*>(table);
  for (int part = 0; part < parts; ++part) {
    const Lanes offset = reinterpret_cast<const Stored*>(words)[part] >> (16 * half) & 0xffff;
    const Lanes window = offset >> window_bits;
    Lanes base = __builtin_shuffle(windows[0], windows[1], window);
    if constexpr (parts == 4) base = window < 2 * width ? base : __builtin_shuffle(windows[2], windows[3], window);
    reinterpret_cast<Stored*>(column)[part] = base + offset;
  }
}
#endif

/// The columns of one slot of a slice that is not wide.
ROOST_INLINE void find_columns(const int* table, const std::uint32_t* words, int half, int* column) {
#if defined(__x86_64__) && !defined(__clang__)
  using Sixteen [[gnu::vector_size(64)]] = int;
  using Eight [[gnu::vector_size(32)]] = int;
  if (__builtin_cpu_supports("avx512f")) return permute_windows<Sixteen>(table, words, half, column);
  if (__builtin_cpu_supports("avx2")) return permute_windows<Eight>(table, words, half, column);
#endif
  for (int lane = 0; lane < slice_lanes; ++lane) {
    const auto offset = static_cast<int>(field(words[lane], half));
    column[lane] = table[offset >> window_bits] + offset;
  }
}

/// Sets the rows' x, and their products without the diagonal.
template <bool Precise, int K>
ROOST_SIMD void sum_slice(const SlicesView& A, const Operands<K>& in, int s, int count, SliceRows<K>& rows) {
  const Slice slice = A.slice[s];
  const int first = s * (slice_lanes >> A.shift);
  const int* table = A.table + word_at(s, 0);
  Pack<K> centre[slice_lanes] = {};
  Pack<K> sum[slice_lanes] = {};
  if (A.differences && A.piece_owner) {
    for (int lane = 0; lane < count << A.shift; ++lane) centre[lane] = in.x[A.piece_owner[first + (lane >> A.shift)]];
  } else if (A.differences) {
    for (int lane = 0; lane < count; ++lane) centre[lane] = in.x[first + lane];
  }
  // A few pairs are gathered before any is used: a wide load of values just stored one by one would have to wait.
  constexpr int batch = 4;
  for (int pair = 0; pair < slice.pairs; pair += batch) {
    const int pairs = std::min(batch, slice.pairs - pair);
    const std::size_t at = word_at(slice.first + pair, 0);
    int column[2 * batch][slice_lanes];
    Pack<K> gathered[2 * batch][slice_lanes];
    for (int slot = 0; slot < 2 * pairs; ++slot) {
      const std::size_t words = at + word_at(slot / 2, 0);
      if (!slice.is_wide) find_columns(table, A.offset + words, slot % 2, column[slot]);
      for (int lane = 0; slice.is_wide && lane < slice_lanes; ++lane) {
        column[slot][lane] = field(A.high[words + lane], slot % 2) << 16 | field(A.offset[words + lane], slot % 2);
      }
    }
    for (int slot = 0; slot < 2 * pairs; ++slot) {
      ROOST_UNROLL
      for (int lane = 0; lane < slice_lanes; ++lane) gathered[slot][lane] = in.x[column[slot][lane]];
    }
    for (int p = 0; p < pairs; ++p) {
      for (int lane = 0; lane < slice_lanes; ++lane) {
        const std::uint32_t value = A.value[at + word_at(p, lane)];
        const std::uint32_t low = Precise ? A.low[at + word_at(p, lane)] : 0;
        sum[lane] += slot_value(value, low, 0) * (gathered[2 * p][lane] - centre[lane]) +
                     slot_value(value, low, 1) * (gathered[2 * p + 1][lane] - centre[lane]);
      }
    }
  }
  for (int r = 0; A.shift > 0 && r < count; ++r) {
    Pack<K> of_row{};
    for (int lane = r << A.shift; lane < (r + 1) << A.shift; ++lane) of_row += sum[lane];
    sum[r] = of_row;
  }
  for (int r = 0; slice.has_tail && r < count; ++r) {
    for (int p = A.piece_start[first + r]; p < A.piece_start[first + r + 1]; ++p) sum[r] += in.piece_sum[p];
  }
  for (int r = 0; r < slice_lanes; ++r) rows.product[r] = sum[r], rows.x[r] = centre[r];
}

template <bool Precise, class T, int K>
ROOST_INLINE void sum_slice(const DiagonalsView<T>& A, const Operands<K>& in, int s, int count, SliceRows<K>& rows) {
  const int first = s * slice_lanes;
  const Pack<K>* centre = in.x + first;
  if (first + A.offset[0] >= 0 && first + slice_lanes <= A.rows - A.offset[A.count - 1]) {
    Pack<K> sum[slice_lanes] = {};
    for (int d = 0; d < A.count; ++d) {
      const T* value = A.value[d] + first;
      const Pack<K>* x = centre + A.offset[d];
      for (int r = 0; r < slice_lanes; ++r) sum[r] += to_float(value[r]) * (x[r] - centre[r]);
    }
    for (int r = 0; r < slice_lanes; ++r) rows.product[r] = sum[r], rows.x[r] = centre[r];
    return;
  }
  for (int r = 0; r < count; ++r) {
    rows.product[r] = {};
    rows.x[r] = centre[r];
    for (int d = 0; d < A.count; ++d) {
      rows.product[r] += to_float(A.value[d][first + r]) * (in.x[A.column(d, first + r)] - centre[r]);
    }
  }
}

inline int rows_per_slice(const SlicesView& A) { return slice_lanes >> A.shift; }
template <class T>
int rows_per_slice(const DiagonalsView<T>& /*A*/) {
  return slice_lanes;
}

template <bool Precise, int N, class View, int K, class F>
ROOST_SIMD Sums<N ? N : 1> multiply_range(const View& A, Operands<K> in, F epilogue, int begin, int end) {
  LaneSums<N ? N : 1> sums;
  SliceRows<K> rows{};
  for (int s = begin; s < end; ++s) {
    const int first = s * rows_per_slice(A);
    const int count = std::min(rows_per_slice(A), A.rows - first);
    sum_slice<Precise>(A, in, s, count, rows);
    const auto finish = [&](auto n) {
      rows.finish(A.row_sum, in, first, n);
      const int last = n;
      ROOST_INDEPENDENT
      for (int r = 0; r < last; ++r) {
        Sums<N ? N : 1> of_row{};
        apply_epilogue<N>(epilogue, first + r, RowResult<K>{rows.product[r], rows.x[r], rows.b[r], rows.scale[r]},
                          of_row);
        if (N > 0) sums.add(r, of_row);
      }
    };
    K == 1 && count == slice_lanes ? finish(std::integral_constant<int, slice_lanes>()) : finish(count);
  }
  return sums.total();
}

/// Neighbouring rows whose columns are this close gather from the same fast memory.
inline constexpr int nearby_columns = 1 << 13;

/// How many lanes a row of slices should be dealt over, as a power of two.
inline int lanes_shift(std::int64_t /*entries*/, int /*rows*/, int /*cols*/) { return 0; }

/// epilogue(i, RowResult) for each row of a SlicesView or a DiagonalsView. With N > 0 it returns N numbers, and
/// `finish` gets their sums. Precise takes the values as floats, and otherwise as bfloat16. The epilogue may write row
/// i of any vector but x.
template <bool Precise, int N, class View, int K, class F, class Finish>
void multiply_rows(Context& context, const View& A, const Operands<K>& in, F epilogue, Finish finish) {
  const int block_size = A.slices() > 1000 ? 64 : 8;
  const auto range = [&](int begin, int end) { return multiply_range<Precise, N>(A, in, epilogue, begin, end); };
  if constexpr (N > 0) {
    sum_blocks<N>(context, A.slices(), block_size, range, finish);
  } else {
    for_each_block(A.slices(), block_size, [&](int, int begin, int end) { range(begin, end); });
  }
}

}  // namespace roost::detail::cpu
