#pragma once

#include <memory>
#include <optional>

#include "logic/chart.hpp"

namespace roost::detail::logic {

/// Raises a lower bound on a chart's covers. Any prices u ≥ 0 on the rows give the bound Σ u + Σ min(0, cost), where a
/// column's cost is 1 less the prices of its rows. They move by the volume algorithm (Barahona and Anbil, 2000).
class Ascent {
 public:
  Ascent(const Chart& chart, std::vector<double> prices);

  /// `target` is the size of a known cover.
  void step(double target);
  [[nodiscard]] bool stalled() const { return stride_ < 0.002; }
  [[nodiscard]] double bound() const { return bound_; }
  [[nodiscard]] const std::vector<double>& prices() const { return prices_; }
  [[nodiscard]] double cost(int column) const { return cost_at(prices_, column); }
  /// About the column's value in the linear relaxation.
  [[nodiscard]] double share(int column) const { return shares_[column]; }

 private:
  [[nodiscard]] double cost_at(const std::vector<double>& prices, int column) const {
    double cost = 1;
    for (const int row : chart_.columns[column]) cost -= prices[row];
    return cost;
  }
  double evaluate(const std::vector<double>& prices, double weight);

  const Chart& chart_;
  std::vector<double> prices_, trial_, direction_, shares_;
  std::vector<int> bargains_;
  double bound_ = 0, stride_ = 0.2;
  int failures_ = 0;
};

/// Searches a reduced chart, depth first and in instalments, for covers smaller than the best known one.
class BranchAndBound {
 public:
  explicit BranchAndBound(const Chart& chart);

  /// Goes on for about this many steps over entries, and replaces `best` by any smaller cover that it meets.
  void advance(std::int64_t work, std::vector<int>& best, Deadline deadline);
  /// Equal to `known` once no smaller cover can exist.
  [[nodiscard]] std::size_t lower_bound(std::size_t known) const;

 private:
  /// What is left after some decisions. Its columns' origins are those of the whole chart.
  struct Node {
    Chart own;
    const Chart* chart;
    std::vector<int> taken;
    std::optional<Ascent> ascent;
    std::size_t bound = 0;
    int steps_left = 0;
  };
  /// A node whose branch with this column is being searched, and whose branch without it is still to come.
  struct Fork {
    std::unique_ptr<Node> node;
    int column;
  };

  void enter(const Node& parent, Reduction& reduction, std::vector<int>& best, Deadline deadline);
  void decide(std::vector<int>& best, Deadline deadline);

  std::unique_ptr<Node> current_;
  std::vector<Fork> forks_;
  std::int64_t work_ = 0, held_entries_ = 0;
};

}  // namespace roost::detail::logic
