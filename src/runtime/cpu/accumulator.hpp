// Sums terms into the rows of a sparse matrix, on the CPU.
#pragma once

#include <omp.h>

#include <algorithm>

#include "runtime/backend.hpp"
#include "runtime/row_pool.hpp"

namespace roost::detail::cpu {

/// Builds and refreshes a sparse matrix whose rows are sums of (column, 64-bit integer) terms. Integers add up to the
/// same bits in any order, so a row's values do not depend on how its terms were spread over threads.
///
/// terms(team, share, row, sink) calls sink.add(column, term) for its share of the row's terms, and returns a
/// function that makes a value of (column, sum). A sink with `wants_values` false ignores the terms' values. One with
/// `takes_blanks` takes the column `cols` too, for a term that is not there, which spares the caller a branch.
class Accumulator {
 public:
  Accumulator() = default;
  Accumulator(Context& context, int rows, int cols, std::int64_t /*terms*/)
      : rows_(rows),
        cols_(cols),
        threads_(omp_get_max_threads()),
        cells_(Buffer<std::int64_t>::zeros(context, size())) {}

  /// Gives each row's distinct columns, sorted, to the pool.
  template <class Terms>
  void find_pattern(Context& context, Terms terms, RowPool::View pool) {
    const auto last_row = Buffer<int>::zeros(context, size());
    const Buffer<int> found(context, size());
#pragma omp parallel for schedule(guided, 8) num_threads(threads_) if (rows_ > 16)
    for (int row = 0; row < rows_; ++row) {
      int* begin = found.data() + own_part();
      PatternSink sink{last_row.data() + own_part(), begin, row + 1};
      sink.last_row[cols_] = sink.mark;
      terms(Team{}, Share{}, row, sink);
      const int first = pool.claim(row, static_cast<int>(sink.end - begin));
      if (first >= 0) sort_into(begin, static_cast<int>(sink.end - begin), pool.column + first);
    }
  }

  /// Writes the values of some rows of that pattern.
  template <class Terms>
  void sum_values(Context& /*context*/, Items rows, Terms terms, const int* start, const int* column, double* value) {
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
    static constexpr bool wants_values = true, takes_blanks = true;
    std::int64_t* cell;
    void add(int column, std::int64_t term) const { cell[column] += term; }
  };

  struct PatternSink {
    static constexpr bool wants_values = false, takes_blanks = true;
    int* last_row;
    int* end;
    int mark;
    void add(int column, std::int64_t /*term*/) {
      *end = column;
      end += std::exchange(last_row[column], mark) != mark ? 1 : 0;
    }
  };

  /// For the usual short row, counting ranks with SIMD beats a sort's mispredicted branches.
  ROOST_SIMD static void sort_into(int* distinct, int n, int* to) {
    if (n > 256) {
      std::sort(to, std::copy_n(distinct, n, to));
      return;
    }
    for (int k = 0; k < n; ++k) {
      int rank = 0;
      for (int other = 0; other < n; ++other) rank += distinct[other] < distinct[k] ? 1 : 0;
      to[rank] = distinct[k];
    }
  }

  /// Each thread has a cell for every column and the blank, on cache lines of its own.
  [[nodiscard]] std::size_t part() const { return static_cast<std::size_t>(cols_) + 32; }
  [[nodiscard]] std::size_t size() const { return threads_ * part(); }
  [[nodiscard]] std::size_t own_part() const { return omp_get_thread_num() * part(); }

  int rows_ = 0, cols_ = 0, threads_ = 1;
  Buffer<std::int64_t> cells_;
};

}  // namespace roost::detail::cpu
