// The format for a matrix whose entries lie on a few diagonals, as those of a structured grid do. No column is stored.
#pragma once

#include "runtime/slices.hpp"

namespace roost::detail {

inline constexpr int fewest_diagonals = 4, most_diagonals = 26;

/// Row i is row_sum[i] x_i + Σ value[d][i] (x_{i + offset[d]} - x_i). A value outside the matrix is 0. In a symmetric
/// matrix, two diagonals point into the same array.
template <class T>
struct DiagonalsView {
  int rows = 0, count = 0;  ///< the count is even
  const float* row_sum = nullptr;
  int offset[most_diagonals] = {};
  const T* value[most_diagonals] = {};

  [[nodiscard]] ROOST_INLINE int slices() const { return divide_up(rows, slice_lanes); }
  /// Kept within the matrix.
  [[nodiscard]] ROOST_INLINE unsigned column(int d, int i) const {
    return smaller(static_cast<unsigned>(i) + offset[d], static_cast<unsigned>(rows - 1));
  }
};

ROOST_INLINE float to_float(float value) { return value; }
ROOST_INLINE float to_float(std::uint16_t bfloat16) { return from_bfloat16(bfloat16); }

}  // namespace roost::detail
