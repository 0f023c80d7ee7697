// A level's operator or transfer as the cycle reads it, and its product with vectors.
#pragma once

#include "multigrid/diagonal_matrix.hpp"
#include "multigrid/sliced_matrix.hpp"

#ifdef __CUDACC__
#include "runtime/cuda/diagonal_product.cuh"
#include "runtime/cuda/slice_product.cuh"
#else
#include "runtime/cpu/row_products.hpp"
#endif

namespace roost::detail::ROOST_BACKEND {

/// A square matrix in difference form, in one of the two formats.
struct CompactOperator {
  DiagonalMatrix diagonals;
  SlicedMatrix slices;
  Buffer<float> row_sum;
  double unit = 1;  ///< the hierarchy's
};

struct NoFinish {
  template <class T>
  ROOST_KERNEL void operator()(const T& /*sums*/) const {}
};

template <bool Precise, int K>
void multiply_tail(Context& context, const SlicedMatrix& A, const Pack<K>* x, bool differences) {
  SlicesView tail = A.tail.view();
  tail.differences = differences;
  tail.piece_owner = A.piece_owner.data();
  auto* sum = reinterpret_cast<Pack<K>*>(A.piece_sum.data());
  multiply_rows<Precise, 0>(
      context, tail, Operands<K>{x}, [=] ROOST_KERNEL(int piece, const RowResult<K>& row) { sum[piece] = row.product; },
      NoFinish{});
}

/// See multiply_rows. With `row_sum`, the rows are in difference form.
template <bool Precise, int N = 0, int K, class F, class Finish = NoFinish>
void multiply(Context& context, const SlicedMatrix& A, Operands<K> in, F epilogue, Finish finish = {},
              const float* row_sum = nullptr) {
  if (A.tail.rows > 0) multiply_tail<Precise>(context, A, in.x, row_sum != nullptr);
  SlicesView head = A.head.view();
  head.differences = row_sum != nullptr;
  head.row_sum = row_sum;
  head.piece_start = A.piece_start.data();
  in.piece_sum = reinterpret_cast<const Pack<K>*>(A.piece_sum.data());
  multiply_rows<Precise, N>(context, head, in, epilogue, finish);
}

template <bool Precise, int N = 0, int K, class F, class Finish = NoFinish>
void multiply(Context& context, const CompactOperator& A, Operands<K> in, F epilogue, Finish finish = {}) {
  const DiagonalMatrix& diagonals = A.diagonals;
  if (diagonals.empty()) {
    multiply<Precise, N>(context, A.slices, in, epilogue, finish, A.row_sum.data());
  } else if constexpr (Precise) {
    multiply_rows<true, N>(context, diagonals.view(diagonals.precise, A.row_sum.data()), in, epilogue, finish);
  } else {
    multiply_rows<false, N>(context, diagonals.view(diagonals.rounded, A.row_sum.data()), in, epilogue, finish);
  }
}

}  // namespace roost::detail::ROOST_BACKEND
