// A matrix as plain lists on the host, which does what Matrix documents in the most direct way.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "roost/matrix.hpp"

namespace roost::test {

/// Seeded draws. Values are small multiples of 1/4, so that sums and floats are exact.
class Draws {
 public:
  explicit Draws(unsigned seed) : engine_(seed) {}
  int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
  std::vector<int> below(std::size_t limit, std::size_t count) {
    std::vector<int> items(count);
    for (int& item : items) item = below(limit);
    return items;
  }
  std::vector<double> values(std::size_t count) {
    std::vector<double> items(count);
    for (double& item : items) item = (below(129) - 64) / 4.0;
    return items;
  }

 private:
  std::mt19937 engine_;
};

template <class To, class From>
std::vector<To> converted(const std::vector<From>& items) {
  return {items.begin(), items.end()};
}

template <class T>
std::vector<T> gathered(const std::vector<T>& items, const std::vector<int>& places) {
  std::vector<T> picked;
  picked.reserve(places.size());
  for (const int place : places) picked.push_back(items[place]);
  return picked;
}

struct Model {
  using Entry = std::pair<int, int>;

  int rows = 0, cols = 0;
  bool triangle = false;
  std::vector<int> row, column;
  std::vector<double> value;

  /// Unsorted, with repeats, empty rows and one long row, in an order that suits the format.
  static Model random(Draws& draws, int rows, int cols, int size, bool triangle = false, Format format = Format::coo) {
    std::vector<Entry> entries(size);
    for (int k = 0; k < size; ++k) {
      Entry entry{k % 5 == 0 ? rows / 2 : draws.below(rows) / 3 * 3, draws.below(cols)};
      if (triangle && entry.first < entry.second) std::swap(entry.first, entry.second);
      entries[k] = k % 7 == 6 ? entries[draws.below(k)] : entry;
    }
    if (format != Format::coo)
      std::ranges::stable_sort(entries, {}, format == Format::csr ? &Entry::first : &Entry::second);
    Model model{rows, cols, triangle, {}, {}, draws.values(size)};
    for (const auto& [i, j] : entries) {
      model.row.push_back(i);
      model.column.push_back(j);
    }
    return model;
  }

  [[nodiscard]] SparseArrays arrays() const {
    return coo(rows, row, column, value, {.cols = cols, .triangle = triangle});
  }

  [[nodiscard]] std::vector<int> positions_of(int i, int j) const {
    std::vector<int> found;
    for (int k = 0; k < std::ssize(value); ++k) {
      if ((row[k] == i && column[k] == j) || (triangle && row[k] == j && column[k] == i)) found.push_back(k);
    }
    return found;
  }

  void write(const std::vector<int>& positions, const std::vector<double>& values, bool add) {
    for (std::size_t k = 0; k < positions.size(); ++k)
      value[positions[k]] = values[k] + (add ? value[positions[k]] : 0);
  }

  void write(int i, int j, double new_value, bool add) {
    const std::vector<int> repeats = positions_of(i, j);
    if (!add) write(repeats, std::vector<double>(repeats.size()), false);
    value[repeats.at(0)] += new_value;
  }

  [[nodiscard]] std::map<Entry, double> sums() const {
    std::map<Entry, double> sum;
    for (std::size_t k = 0; k < value.size(); ++k) {
      sum[{row[k], column[k]}] += value[k];
      if (triangle && row[k] != column[k]) sum[{column[k], row[k]}] += value[k];
    }
    return sum;
  }
};

/// Compares the matrix as a table of sums, and as an operator.
inline void expect_sums(const Matrix& matrix, const std::map<Model::Entry, double>& sums) {
  const std::vector<double> x = Draws(1).values(matrix.cols());
  std::vector<double> y(matrix.rows());
  HostCsr expected{.row_start = std::vector<int>(matrix.rows() + 1)};
  for (const auto& [entry, sum] : sums) {
    ++expected.row_start.at(entry.first + 1);
    expected.column.push_back(entry.second);
    expected.value.push_back(sum);
    y[entry.first] += sum * x.at(entry.second);
  }
  std::partial_sum(expected.row_start.begin(), expected.row_start.end(), expected.row_start.begin());
  const HostCsr found = matrix.to_csr();
  EXPECT_EQ(matrix.entries(), std::ssize(sums));
  EXPECT_EQ(found.row_start, expected.row_start);
  EXPECT_EQ(found.column, expected.column);
  EXPECT_EQ(found.value, expected.value);
  EXPECT_EQ(matrix * x, y);
}

inline void expect_same(const Matrix& matrix, const Model& model) {
  ASSERT_EQ(matrix.rows(), model.rows);
  ASSERT_EQ(matrix.cols(), model.cols);
  EXPECT_EQ(matrix.size(), std::ssize(model.value));
  EXPECT_EQ(matrix.values(), model.value);
  expect_sums(matrix, model.sums());
}

/// Three rows, [[4, 1, 0], [2, 5, 0], [0, 3, 6]], in sorted order.
inline Model small_model() { return {3, 3, false, {0, 0, 1, 1, 2, 2}, {0, 1, 0, 1, 1, 2}, {4, 1, 2, 5, 3, 6}}; }

/// The same rows sorted and with no repeats, as most callers have them.
inline Model cleaned(const Model& model) {
  Model clean{model.rows, model.cols};
  for (const auto& [entry, sum] : model.sums()) {
    clean.row.push_back(entry.first);
    clean.column.push_back(entry.second);
    clean.value.push_back(sum);
  }
  return clean;
}

/// The row starts of CSR, or the column starts of CSC.
inline std::vector<int> starts(const std::vector<int>& sorted, int count) {
  std::vector<int> start(count + 1);
  for (int i = 0; i <= count; ++i) start[i] = static_cast<int>(std::ranges::lower_bound(sorted, i) - sorted.begin());
  return start;
}

using Ints = std::vector<int>;
using Doubles = std::vector<double>;

}  // namespace roost::test
