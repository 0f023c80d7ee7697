// Sums terms into the rows of a sparse matrix, on the CPU.
#pragma once

#include <omp.h>

#include <algorithm>

#include "runtime/backend.hpp"
#include "runtime/row_pool.hpp"

namespace roost::detail::cpu {

/// Builds and refreshes a sparse matrix whose rows are sums of (column, 64-bit integer) terms. Integers add up to the
/// same bits in any order, so a row's values do not depend on how its terms were grouped or spread over threads.
///
/// terms(team, share, row, sink) calls sink.add(column, term) for its share of the row's terms, and returns a
/// function that makes a value of (column, sum). A sink says whether it `wants_values`, and whether it `wants_pattern`,
/// which needs the terms that are zero too. A `serial` sink has the row to itself, and takes the column `cols` for a
/// term that is not there, which spares the caller a branch. One that `merges` is described in cuda/row_tables.cuh.
class Accumulator {
 public:
  Accumulator() = default;
  Accumulator(Context& context, int rows, int cols, std::int64_t /*terms*/)
      : rows_(rows),
        cols_(cols),
        threads_(omp_get_max_threads()),
        cells_(Buffer<std::int64_t>::zeros(context, size())) {}

  /// The matrix, with sorted rows; nothing if it would have more than `most_entries`.
  template <class Terms>
  SummedRows build(Context& context, Terms terms, int most_entries) {
    RowPool pool(context, rows_, most_entries, true);
    const RowPool::View to = pool.view();
    const auto last_row = Buffer<int>::zeros(context, size());
    const Buffer<int> found(context, size());
    each_row(rows_, [&](int row, std::size_t own_part) {
      if (load_shared(to.used) > static_cast<unsigned>(most_entries)) return;
      int* begin = found.data() + own_part;
      PatternSink sink{{cells_.data() + own_part}, last_row.data() + own_part, begin, row + 1};
      sink.last_row[cols_] = sink.mark;
      const auto unit = terms(Team{}, Share{}, row, sink);
      const int length = static_cast<int>(sink.end - begin);
      const int first = to.claim(row, length);
      if (first < 0) return;
      sort_into(begin, length, to.column + first);
      sink.take(unit, to.column + first, length, to.value + first);
    });
    return pool.take(context);
  }

  /// After `build`: the matrix has gained empty rows and columns, and now has n of each.
  void widen(Context& context, int n) { *this = Accumulator(context, n, n, 0); }

  /// Writes the values of some of its rows again.
  template <class Terms>
  void refresh(Context& /*context*/, Items rows, Terms terms, const int* start, const int* column, double* value) {
    each_row(rows.size(), [&](int k, std::size_t own_part) {
      const int row = rows[k];
      ValueSink sink{cells_.data() + own_part};
      const auto unit = terms(Team{}, Share{}, row, sink);
      sink.take(unit, column + start[row], start[row + 1] - start[row], value + start[row]);
    });
  }

 private:
  struct ValueSink {
    static constexpr bool wants_values = true, wants_pattern = false, serial = true, merges = false;
    std::int64_t* cell;
    void add(int column, std::int64_t term) const { cell[column] += term; }
    template <class Unit>
    void take(Unit unit, const int* column, int length, double* value) const {
      for (int k = 0; k < length; ++k) value[k] = unit(column[k], std::exchange(cell[column[k]], 0));
    }
  };

  struct PatternSink : ValueSink {
    static constexpr bool wants_pattern = true;
    int* last_row;
    int* end;
    int mark;
    void add(int column, std::int64_t term) {
      ValueSink::add(column, term);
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

  /// f(k, where the thread's part starts) for each k below n.
  template <class F>
  void each_row(int n, F f) const {
    const ThreadLimit limit(threads_);
    const int tasks = n > 16 ? std::min(n, 256) : 1;
    for_each_task(tasks, Handout::singly, [&](std::int64_t task, int thread) {
      const auto end = static_cast<int>((task + 1) * n / tasks);
      for (auto k = static_cast<int>(task * n / tasks); k < end; ++k) f(k, thread * part());
    });
  }

  int rows_ = 0, cols_ = 0, threads_ = 1;
  Buffer<std::int64_t> cells_;
};

}  // namespace roost::detail::cpu
