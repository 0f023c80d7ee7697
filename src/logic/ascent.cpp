#include "logic/ascent.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/portable.hpp"

namespace roost::detail::logic {

/// Rows of equal length share out what the shorter ones have left.
std::vector<double> scarcest_first(const Chart& chart) {
  std::vector<int> order(chart.rows.count());
  std::iota(order.begin(), order.end(), 0);
  const auto length = [&](int row) { return chart.rows.length(row); };
  std::ranges::stable_sort(order, {}, length);
  std::vector<double> prices(order.size(), 1), left(chart.columns.count(), 1);
  std::vector<int> claims(left.size());
  for (auto first = order.begin(); first != order.end();) {
    const std::span rows(first, std::ranges::upper_bound(order, length(*first), {}, length));
    for (const int row : rows) {
      for (const int column : chart.rows[row]) ++claims[column];
    }
    for (const int row : rows) {
      for (const int column : chart.rows[row]) prices[row] = std::min(prices[row], left[column] / claims[column]);
    }
    for (const int row : rows) {
      for (const int column : chart.rows[row]) {
        left[column] = std::max(left[column] - prices[row], 0.);
        claims[column] = 0;
      }
    }
    first += std::ssize(rows);
  }
  return prices;
}

Ascent::Ascent(const Chart& chart, std::vector<double> prices)
    : chart_(chart),
      prices_(std::move(prices)),
      trial_(chart.rows.count()),
      direction_(trial_),
      shares_(chart.columns.count()),
      bargains_(shares_.size()) {
  bound_ = evaluate(prices_, 1);
}

/// Returns the bound at these prices, and blends the columns of negative cost into the shares and the direction.
double Ascent::evaluate(const std::vector<double>& prices, double weight) {
  double bound = std::reduce(prices.begin(), prices.end());
  for (double& slope : direction_) slope += weight * (1 - slope);
  for (double& share : shares_) share = share < 1e-9 ? 0 : share * (1 - weight);
  // Listing them first spares a branch that could not be predicted.
  std::size_t negative = 0;
  for (int column = 0, count = chart_.columns.count(); column < count; ++column) {
    const double cost = cost_at(prices, column);
    bound += only_if(cost < 0, cost);
    bargains_[negative] = column;
    negative += cost < 0 ? 1 : 0;
  }
  for (const int column : std::span(bargains_).first(negative)) {
    shares_[column] += weight;
    for (const int row : chart_.columns[column]) direction_[row] -= weight;
  }
  return bound;
}

void Ascent::step(double target) {
  double length = 1e-9;
  for (std::size_t row = 0; row < prices_.size(); ++row) {
    length += only_if(std::max(prices_[row], direction_[row]) > 0, direction_[row] * direction_[row]);
  }
  const double factor = stride_ * (target - bound_) / length;
  for (std::size_t row = 0; row < prices_.size(); ++row) {
    trial_[row] = std::min(std::max(prices_[row] + factor * direction_[row], 0.), 1.);
  }
  const double bound = evaluate(trial_, std::clamp(stride_, 0.02, 0.1));
  if (bound > bound_) {
    bound_ = bound;
    prices_.swap(trial_);
    stride_ = std::min(2., stride_ * 1.1);
    failures_ = 0;
  } else if (++failures_ % std::clamp<std::int64_t>(chart_.entries() / 4096, 2, 10) == 0) {
    // A large chart takes more steps to find a direction.
    stride_ *= 0.66;
  }
}

}  // namespace roost::detail::logic
