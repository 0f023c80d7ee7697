#pragma once

#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

struct SummedRows {
  Buffer<int> start, column;
  Buffer<double> value;
};

/// Collects the rows of a matrix, which arrive in any order and with lengths not known beforehand.
class RowPool {
 public:
  struct View {
    int *column, *first, *length;
    unsigned long long* used;
    double* value;
    int capacity;

    /// Sets a row's length, and returns where to write its columns, or -1 if there is no room.
    ROOST_KERNEL int claim(int row, int row_length) const {
      length[row] = row_length;
      const unsigned long long at = atomic_add(used, larger(row_length, 0));
      return first[row] = at + larger(row_length, 0) <= static_cast<unsigned>(capacity) ? static_cast<int>(at) : -1;
    }
  };

  RowPool(Context& context, int rows, int capacity, bool with_values)
      : value_(context, with_values ? capacity : 0),
        column_(context, capacity),
        first_(context, rows),
        length_(context, rows + 1),
        used_(Buffer<unsigned long long>::zeros(context, 1)) {}

  [[nodiscard]] View view() const {
    return {column_.data(), first_.data(), length_.data(),
            used_.data(),   value_.data(), static_cast<int>(column_.size())};
  }

  /// The rows in order, with their values unset if the pool has none; nothing if they did not all fit.
  SummedRows take(Context& context) {
    const unsigned long long entries = used_.read(0);
    if (entries > column_.size()) return {};
    const View pool = view();
    const int rows = static_cast<int>(first_.size());
    exclusive_scan(context, pool.length, rows);
    SummedRows ordered{std::move(length_), Buffer<int>(context, entries), Buffer<double>(context, entries)};
    const int* start = ordered.start.data();
    int* column = ordered.column.data();
    double* value = ordered.value.data();
    const RowShape shape{start, team_size(static_cast<std::int64_t>(entries), rows, 2)};
    for_each_row(context, Items{rows}, shape, [=] ROOST_KERNEL(const Team& team, int i) {
      const int shift = pool.first[i] - start[i];
      for (int p = start[i] + team.lane, end = start[i + 1]; p < end; p += team.size) {
        column[p] = pool.column[p + shift];
        if (pool.value) value[p] = pool.value[p + shift];
      }
    });
    return ordered;
  }

 private:
  Buffer<double> value_;
  Buffer<int> column_, first_, length_;
  Buffer<unsigned long long> used_;
};

}  // namespace roost::detail::ROOST_BACKEND
