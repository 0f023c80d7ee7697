// A = L D U in a fixed order, on the pattern of A + Aᵀ. After a change it recomputes only the rows that the change
// reaches through the elimination tree, to the same bits as a new factorisation.
#pragma once

#include <vector>

#include "roost/matrix.hpp"

namespace roost::detail {

/// Walks the elimination tree (Liu, 1990) to find a Cholesky factor's pattern, row by row.
class EliminationTree {
 public:
  explicit EliminationTree(int n) : parent_(n, -1), seen_(n, -1) {}

  /// f(j) for each further entry (k, j) that a link from k to `first` gives the factor. k may not fall.
  template <class F>
  void link(int k, int first, F f) {
    for (int j = first; j < k && seen_[j] != k; j = parent_[j]) {
      if (parent_[j] < 0) parent_[j] = k;
      seen_[j] = k;
      f(j);
    }
  }

 private:
  std::vector<int> parent_, seen_;
};

/// A's entries by the step that eliminates the later of their two unknowns.
struct Steps {
  struct Entry {
    int other;     ///< the step of the earlier one
    int position;  ///< in A; ~position if the later unknown is its column
  };
  std::vector<int> start;
  std::vector<Entry> entry;

  /// Step k eliminates unknown order[k]. With `symmetric`, only one of an entry and its mirror is listed.
  Steps(const HostCsr& A, const std::vector<int>& order, bool symmetric);
  [[nodiscard]] std::span<const Entry> of(int k) const {
    return {entry.data() + start[k], entry.data() + start[k + 1]};
  }
};

class UnpivotedFactors {
 public:
  /// Analyses the pattern. With `symmetric`, U is Lᵀ.
  UnpivotedFactors(const HostCsr& A, std::vector<int> order, bool symmetric);

  /// Returns false on a zero pivot, or if the factors grow until A is lost in their rounding. Where the last pivot of a
  /// connected piece is mere rounding, that unknown is held at zero, which solves a singular system if it has a
  /// solution.
  bool factorise(std::vector<double> values);
  /// Whether A seems nearly singular, beyond a constant on each of so many pieces.
  [[nodiscard]] bool is_doubtful(int floating_pieces) const;
  [[nodiscard]] std::vector<double> solve(const std::vector<double>& b) const;

 private:
  enum class Pivot : std::uint8_t { sound, tiny, held };
  struct Place {
    int column, index;
  };

  template <bool Symmetric>
  bool eliminate(int k, const std::vector<double>& values);

  std::vector<int> order_;
  bool symmetric_;
  Steps steps_;
  std::vector<int> column_start_, row_;  ///< L by columns, and so U by rows
  std::vector<int> row_start_;
  std::vector<Place> place_;  ///< L by rows
  std::vector<double> lower_, upper_, inverse_pivot_;
  std::vector<Pivot> pivot_;
  std::vector<double> factorised_;    ///< the values that the factors belong to; empty if none
  std::vector<double> left_, above_;  ///< the row and the column under way; zero between steps
};

}  // namespace roost::detail
