// Sums terms into the rows of a sparse matrix, on the CPU.
#pragma once

#include <omp.h>

#include <algorithm>

#include "runtime/backend.hpp"

namespace roost::detail::cpu {

/// Builds and refreshes a sparse matrix whose rows are sums of (column, 64-bit integer) terms. Integers add up to the
/// same bits in any order, so a row's values do not depend on how its terms were spread over threads.
///
/// terms(team, share, row, sink) calls sink.add(column, term) for its share of the row's terms, and returns a
/// function that makes a value of (column, sum). A sink with `wants_values` false ignores the terms' values.
class Accumulator {
 public:
  Accumulator() = default;
  Accumulator(Context& context, int rows, int cols, std::int64_t /*terms*/)
      : rows_(rows),
        cols_(cols),
        threads_(omp_get_max_threads()),
        cells_(Buffer<std::int64_t>::zeros(context, size())) {}

  /// Sets count[row] to the row's number of distinct columns.
  template <class Terms>
  void count(Context& context, Terms terms, int* count) {
    for_each_pattern(context, terms,
                     [=](int row, int* begin, int* end) { count[row] = static_cast<int>(end - begin); });
  }

  /// Writes every row's sorted columns and its values.
  template <class Terms>
  void fill(Context& context, Terms terms, const int* start, int* column, double* value) {
    for_each_pattern(context, terms, [=](int row, int* begin, int* end) {
      std::sort(begin, end);
      std::copy(begin, end, column + start[row]);
    });
    refresh(context, Items{rows_}, terms, start, column, value);
  }

  /// Writes the values of some rows again.
  template <class Terms>
  void refresh(Context& /*context*/, Items rows, Terms terms, const int* start, int* column, double* value) {
    const int n = rows.size();
#pragma omp parallel num_threads(threads_) if (n > 16)
    {
      const ValueSink sink{cells_.data() + own_part()};
#pragma omp for schedule(guided, 8)
      for (int k = 0; k < n; ++k) {
        const int row = rows[k];
        const auto unit = terms(Team{}, Share{}, row, sink);
        for (int p = start[row]; p < start[row + 1]; ++p) {
          value[p] = unit(column[p], std::exchange(sink.cell[column[p]], 0));
        }
      }
    }
  }

 private:
  struct ValueSink {
    static constexpr bool wants_values = true;
    std::int64_t* cell;
    void add(int column, std::int64_t term) const { cell[column] += term; }
  };

  struct PatternSink {
    static constexpr bool wants_values = false;
    int* last_row;
    int* end;
    int mark;
    void add(int column, std::int64_t /*term*/) {
      if (last_row[column] == mark) return;
      last_row[column] = mark;
      *end++ = column;
    }
  };

  /// Each thread has an array with a cell for every column.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(threads_) * cols_; }
  [[nodiscard]] std::size_t own_part() const { return static_cast<std::size_t>(omp_get_thread_num()) * cols_; }

  /// f(row, begin, end) with the row's distinct columns, unsorted.
  template <class Terms, class F>
  void for_each_pattern(Context& context, Terms terms, F f) {
    const auto last_row = Buffer<int>::zeros(context, size());
    const Buffer<int> found(context, size());
#pragma omp parallel for schedule(guided, 8) num_threads(threads_) if (rows_ > 16)
    for (int row = 0; row < rows_; ++row) {
      int* begin = found.data() + own_part();
      PatternSink sink{last_row.data() + own_part(), begin, row + 1};
      terms(Team{}, Share{}, row, sink);
      f(row, begin, sink.end);
    }
  }

  int rows_ = 0, cols_ = 0, threads_ = 1;
  Buffer<std::int64_t> cells_;
};

}  // namespace roost::detail::cpu
