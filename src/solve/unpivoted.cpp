#include "solve/unpivoted.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/huge_pages.hpp"

namespace roost::detail {

namespace {

/// Counts each group's items, and then places them: visit(put) calls put(group, item) for all, twice.
template <class Item, class Visit>
void group(int groups, std::vector<int>& start, std::vector<Item>& items, Visit visit) {
  start = huge_vector<int>(groups + 2);
  visit([&](int which, const Item&) { ++start[which + 2]; });
  std::inclusive_scan(start.begin(), start.end(), start.begin());
  items = huge_vector<Item>(start.back());
  visit([&](int which, const Item& item) { items[start[which + 1]++] = item; });
  start.pop_back();
}

}  // namespace

Steps::Steps(const HostCsr& A, const std::vector<int>& order, bool symmetric) {
  const int n = static_cast<int>(A.rows);
  std::vector<int> step = huge_vector<int>(n);
  for (int k = 0; k < n; ++k) step[order[k]] = k;
  group(n, start, entry, [&](auto put) {
    for (int i = 0; i < n; ++i) {
      for (int p = A.row_start[i]; p < A.row_start[i + 1]; ++p) {
        const int other = step[A.column[p]];
        if (other <= step[i]) {
          put(step[i], Entry{other, p});
        } else if (!symmetric) {
          put(other, Entry{step[i], ~p});
        }
      }
    }
  });
}

UnpivotedFactors::UnpivotedFactors(const HostCsr& A, std::vector<int> order, bool symmetric)
    : order_(std::move(order)),
      symmetric_(symmetric),
      steps_(A, order_, symmetric),
      inverse_pivot_(huge_vector<double>(A.rows)),
      pivot_(A.rows),
      left_(huge_vector<double>(A.rows)),
      above_(huge_vector<double>(symmetric ? 0 : A.rows)) {
  const int n = static_cast<int>(A.rows);
  group(n, column_start_, row_, [&](auto put) {
    EliminationTree tree(n);
    for (int k = 0; k < n; ++k) {
      for (const Steps::Entry& entry : steps_.of(k)) tree.link(k, entry.other, [&](int j) { put(j, k); });
    }
  });
  group(n, row_start_, place_, [&](auto put) {
    for (int j = 0; j < n; ++j) {
      for (int q = column_start_[j]; q < column_start_[j + 1]; ++q) put(row_[q], Place{j, q});
    }
  });
  lower_ = huge_vector<double>(row_.size());
  upper_ = huge_vector<double>(symmetric ? 0 : row_.size());
}

// Row k of L and column k of U, by triangular solves with the rows before.
template <bool Symmetric>
bool UnpivotedFactors::eliminate(int k, const std::vector<double>& values) {
  for (const auto& [other, position] : steps_.of(k)) {
    (position < 0 ? above_ : left_)[other] = values[position < 0 ? ~position : position];
  }
  const double diagonal = std::exchange(left_[k], 0);
  double pivot = diagonal;
  double terms = 0;
  for (int p = row_start_[k]; p < row_start_[k + 1]; ++p) {
    const auto [j, index] = place_[p];
    const double left = std::exchange(left_[j], 0);
    const double above = Symmetric ? left : std::exchange(above_[j], 0);
    for (int q = column_start_[j]; q < index; ++q) {
      left_[row_[q]] -= left * (Symmetric ? lower_ : upper_)[q];
      if constexpr (!Symmetric) above_[row_[q]] -= above * lower_[q];
    }
    lower_[index] = left * inverse_pivot_[j];
    if constexpr (!Symmetric) upper_[index] = above * inverse_pivot_[j];
    pivot -= lower_[index] * above;
    terms += std::abs(lower_[index] * above);
  }
  const double size = diagonal != 0 ? std::abs(diagonal) : terms;
  const bool is_held = column_start_[k] == column_start_[k + 1] && std::abs(pivot) <= 1e-13 * size;
  pivot_[k] = is_held ? Pivot::held : std::abs(pivot) <= 1e-10 * size ? Pivot::tiny : Pivot::sound;
  inverse_pivot_[k] = is_held ? 0 : 1 / pivot;
  return terms <= 1e8 * size && std::isfinite(pivot) && std::isfinite(inverse_pivot_[k]);
}

bool UnpivotedFactors::factorise(std::vector<double> values) {
  const int n = static_cast<int>(order_.size());
  const std::vector<double> before = std::exchange(factorised_, {});
  std::vector<char> is_reached(n, before.empty() ? 1 : 0);
  const auto has_changed = [&](const Steps::Entry& entry) {
    const int p = entry.position < 0 ? ~entry.position : entry.position;
    return values[p] != before[p];
  };
  for (int k = 0; k < n; ++k) {
    if (is_reached[k] == 0 && std::ranges::none_of(steps_.of(k), has_changed)) continue;
    if (!(symmetric_ ? eliminate<true>(k, values) : eliminate<false>(k, values))) return false;
    if (column_start_[k] < column_start_[k + 1]) is_reached[row_[column_start_[k]]] = 1;
  }
  factorised_ = std::move(values);
  return true;
}

bool UnpivotedFactors::is_doubtful(int floating_pieces) const {
  return std::ranges::count(pivot_, Pivot::tiny) > 0 || std::ranges::count(pivot_, Pivot::held) > floating_pieces;
}

std::vector<double> UnpivotedFactors::solve(const std::vector<double>& b) const {
  const int n = static_cast<int>(order_.size());
  const std::vector<double>& upper = symmetric_ ? lower_ : upper_;
  std::vector<double> y = huge_vector<double>(n);
  std::vector<double> x = huge_vector<double>(n);
  for (int j = 0; j < n; ++j) {
    const double known = y[j] += b[order_[j]];
    for (int q = column_start_[j]; q < column_start_[j + 1]; ++q) y[row_[q]] -= lower_[q] * known;
  }
  for (int j = n - 1; j >= 0; --j) {
    double sum = y[j] * inverse_pivot_[j];
    for (int q = column_start_[j]; q < column_start_[j + 1]; ++q) sum -= upper[q] * y[row_[q]];
    x[order_[j]] = y[j] = sum;
  }
  return x;
}

}  // namespace roost::detail
