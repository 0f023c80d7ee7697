#pragma once

#include <random>

#include "logic/chart.hpp"

namespace roost::detail::logic {

/// Finds small covers of a chart: first greedily, then by swapping columns while rows that stay open gain weight
/// (Gao, Yao, Weise and Li, "An efficient local search heuristic with row weighting for the unicost set covering
/// problem", 2015).
class LocalSearch {
 public:
  explicit LocalSearch(const Chart& chart);

  /// Goes on for about this many steps over entries, or until the best cover has `enough` columns.
  void advance(std::int64_t work, std::size_t enough);
  [[nodiscard]] const std::vector<int>& best() const { return best_; }

 private:
  /// A set with its members in a list.
  struct Members {
    std::vector<int> list, place;
    void insert(int item);
    void erase(int item);
  };
  struct Row {
    std::int64_t weight = 1;
    int chosen = 0;  ///< how many of its columns are
    int owners = 0;  ///< their exclusive or, so the column itself if there is one
  };
  struct Column {
    std::int64_t worth = 0;  ///< the weight that it alone covers, or that it would add
    std::int64_t moved = 0;  ///< the step at which it last came or went
  };

  void add(int column);
  void remove(int column);
  [[nodiscard]] int cheapest(int spared);
  [[nodiscard]] int richest(int row);

  const Chart& chart_;
  std::vector<Row> rows_;
  std::vector<Column> columns_;
  Members open_, chosen_;
  std::vector<int> best_, weakened_;
  std::minstd_rand random_;
  int newest_ = -1;
  std::int64_t step_ = 0, work_ = 0;
};

}  // namespace roost::detail::logic
