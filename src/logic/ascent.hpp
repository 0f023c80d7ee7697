#pragma once

#include "logic/chart.hpp"

namespace roost::detail::logic {

/// Prices to start from, which leave no column a negative cost.
std::vector<double> scarcest_first(const Chart& chart);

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

}  // namespace roost::detail::logic
