#pragma once

#include <algorithm>
#include <optional>

#include "roost/matrix.hpp"

namespace roost::io {

/// The index of an entry in `column` and `value`.
inline std::optional<std::size_t> find_entry(const HostCsr& matrix, int row, int column) {
  const auto last = matrix.column.begin() + matrix.row_start[row + 1];
  const auto found = std::lower_bound(matrix.column.begin() + matrix.row_start[row], last, column);
  if (found == last || *found != column) return std::nullopt;
  return found - matrix.column.begin();
}

}  // namespace roost::io
