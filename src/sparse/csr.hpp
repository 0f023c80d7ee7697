#pragma once

#include "roost/matrix.hpp"
#include "runtime/item_set.hpp"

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
  template <class T, class F>
  ROOST_KERNEL void each(const T& team, int i, F f) const {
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

inline HostCsr download(Context& context, CsrView A) {
  return {A.rows, A.cols, to_host(context, A.start, A.rows + 1), to_host(context, A.column, A.entries),
          to_host(context, A.value, A.entries)};
}

/// f(i, (A x)_i) for each row.
template <class Vector, class F>
void for_each_product(Context& context, CsrView A, Vector x, F f) {
  for_each_row(context, Items{A.rows}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    double sum = 0;
    A.each(team, i, [&](int p) { sum += A.value[p] * x[A.column[p]]; });
    sum = team.sum(sum);
    if (team.leads()) f(i, sum);
  });
}

/// y = A x.
template <class Vector>
void multiply(Context& context, CsrView A, Vector x, double* y) {
  for_each_product(context, A, x, [=] ROOST_KERNEL(int i, double sum) { y[i] = sum; });
}

/// Inserts the columns of these rows into the set.
inline void insert_neighbours(Context& context, CsrView A, Items rows, const ItemSet& set) {
  const ItemSet::View view = set.view();
  collect(context, rows, A.shape(1), set.list(), [=] ROOST_KERNEL(const Team& team, int i, Appender& list) {
    A.each(team, i, [&](int p) { view.insert(A.column[p], list); });
  });
}

}  // namespace roost::detail::ROOST_BACKEND
