#pragma once

#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Compressed rows, each sorted by column and free of repeats.
struct CsrView {
  int rows = 0, cols = 0, entries = 0;
  const int* start = nullptr;
  const int* column = nullptr;
  double* value = nullptr;

  /// The entry at (i, j), or -1.
  [[nodiscard]] ROOST_INLINE int find(int i, int j) const {
    const int end = start[i + 1];
    const int p = first_not_less(column, start[i], end, j);
    return p < end && column[p] == j ? p : -1;
  }
  [[nodiscard]] ROOST_INLINE double at(int i, int j) const {
    const int p = find(i, j);
    return p < 0 ? 0 : value[p];
  }
  [[nodiscard]] ROOST_INLINE int row_of(int entry) const { return group_of(start, rows, entry); }
  [[nodiscard]] ROOST_INLINE int length(int i) const { return start[i + 1] - start[i]; }

  /// f(p) for this thread's share of the entries p of row i.
  template <class F>
  ROOST_KERNEL void each(const Team& team, int i, F f) const {
    for (int p = start[i] + team.lane, end = start[i + 1]; p < end; p += team.size) f(p);
  }

  [[nodiscard]] RowShape shape(int per_thread = 4) const { return {start, team_size(entries, rows, per_thread)}; }
};

struct Csr {
  int rows = 0, cols = 0;
  Buffer<int> start, column;
  Buffer<double> value;

  [[nodiscard]] CsrView view() const {
    return {rows, cols, static_cast<int>(column.size()), start.data(), column.data(), value.data()};
  }
};

}  // namespace roost::detail::ROOST_BACKEND
