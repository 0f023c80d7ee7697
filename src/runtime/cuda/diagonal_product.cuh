// The product of a matrix of diagonals with K vectors on a GPU: a thread takes a row. See cpu/row_products.hpp.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/diagonals.hpp"

namespace roost::detail::gpu {

/// Some diagonals' part in row i, with all their loads in flight together.
template <int Count, class T, int K>
__device__ __forceinline__ Pack<K> sum_diagonals(const DiagonalsView<T>& A, int first, int i, const Pack<K>* x,
                                                 const Pack<K>& centre) {
  T value[Count];
  Pack<K> gathered[Count];
  ROOST_UNROLL
  for (int d = 0; d < Count; ++d) value[d] = __ldg(A.value[first + d] + i), gathered[d] = x[A.column(first + d, i)];
  Pack<K> sum{};
  ROOST_UNROLL
  for (int d = 0; d < Count; ++d) sum += to_float(value[d]) * (gathered[d] - centre);
  return sum;
}

/// The first `Leading` diagonals are unrolled, so that their offsets are constants of the kernel.
template <int Leading, int N, class T, int K, class F>
__global__ void __launch_bounds__(block_size, resident_blocks(K > 1   ? 3
                                                              : N > 1 ? 6
                                                                      : 8))
    diagonals_kernel(const __grid_constant__ DiagonalsView<T> A, Operands<K> in, Sweep sweep, double* partials,
                     F epilogue) {
  await_turn();
  Sums<N ? N : 1> sums{};
  int i = static_cast<int>(sweep.first_thread());
#pragma unroll 1
  for (int round = 0; round < sweep.rounds && i < A.rows; ++round, i += block_size) {
    RowResult<K> row{.x = in.x[i]};
    if (in.b) row.b = in.b[i];
    const std::uint16_t scale = in.scale ? in.scale[i] : 0;
    const float row_sum = __ldcs(A.row_sum + i);
    row.product = sum_diagonals<Leading>(A, 0, i, in.x, row.x);
#pragma unroll 1
    for (int d = Leading; d < A.count; d += 2) row.product += sum_diagonals<2>(A, d, i, in.x, row.x);
    row.product += row_sum * row.x;
    row.scale = from_bfloat16(scale);
    apply_epilogue<N>(epilogue, i, row, sums);
  }
  if constexpr (N > 0) leave_partial(sums, sweep, partials);
}

template <bool Precise, int N, class T, int K, class F, class Finish>
void multiply_rows(Context& context, const DiagonalsView<T>& A, const Operands<K>& in, F epilogue, Finish finish) {
  const Sweep sweep(context, A.rows);
  launch(context, A.count >= 6 ? diagonals_kernel<6, N, T, K, F> : diagonals_kernel<4, N, T, K, F>, sweep.blocks,
         block_size, A, in, sweep, native(context).partials(), epilogue);
  if constexpr (N > 0) finish_sum<N>(context, sweep, finish);
}

}  // namespace roost::detail::gpu
