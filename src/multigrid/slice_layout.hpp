// Lays out the pattern of a SlicedMatrix.
#pragma once

#include "multigrid/interpolation.hpp"
#include "multigrid/sliced_matrix.hpp"

namespace roost::detail::ROOST_BACKEND {

/// A pattern in the given order, and the order to store it in.
struct Pattern {
  int rows, cols;
  std::int64_t entries;
  Numbering row_order, column_order;
  /// Either compressed rows...
  const int *start = nullptr, *column = nullptr;
  bool skips_diagonal = false;
  /// ...or those of a prolongation.
  const Weights* weights = nullptr;
};

/// A matrix of this pattern, with all values zero. If `precise`, it keeps them as floats too.
SlicedMatrix lay_out(Context& context, const Pattern& pattern, bool precise);

}  // namespace roost::detail::ROOST_BACKEND
