#include "logic/branch_and_bound.hpp"

#include <algorithm>
#include <cmath>

namespace roost::detail::logic {

namespace {

constexpr int root_steps = 2000, node_steps = 60;
/// The search stops going deeper when its charts hold this many entries.
constexpr std::int64_t most_held_entries = 1 << 25;

/// The least whole number that the bound allows, whatever its rounding.
std::size_t whole(double bound) { return static_cast<std::size_t>(std::max(0., std::ceil(bound * (1 - 1e-9) - 1e-6))); }

}  // namespace

BranchAndBound::BranchAndBound(const Chart& chart) : current_(new Node{.chart = &chart, .bound = 1}) {
  current_->steps_left = root_steps;
}

/// Makes what a reduction leaves of the parent the current node, unless that settles it.
void BranchAndBound::enter(const Node& parent, Reduction& reduction, std::vector<int>& best, Deadline deadline) {
  work_ += 20 * parent.chart->entries();
  if (!reduction.follow_up(deadline)) return;
  const auto origin = [&](int column) {
    return parent.chart == &parent.own ? parent.own.column_origin[column] : column;
  };
  auto node = std::make_unique<Node>();
  node->taken = parent.taken;
  for (const int column : reduction.taken()) node->taken.push_back(origin(column));
  if (node->taken.size() >= best.size()) return;
  std::vector<Chart> rest = reduction.rest(false);
  if (rest.empty()) {
    best = node->taken;
    return;
  }
  node->own = std::move(rest[0]);
  node->chart = &node->own;
  for (int& column : node->own.column_origin) column = origin(column);
  std::vector<double> prices;
  prices.reserve(node->own.row_origin.size());
  for (const int row : node->own.row_origin) prices.push_back(parent.ascent->prices()[row]);
  node->ascent.emplace(node->own, std::move(prices));
  node->bound = parent.bound;
  node->steps_left = node_steps;
  current_ = std::move(node);
}

/// Settles the columns whose cost alone would lift the bound to the best cover. If there are none, forks.
void BranchAndBound::decide(std::vector<int>& best, Deadline deadline) {
  std::unique_ptr<Node> node = std::move(current_);
  const Chart& chart = *node->chart;
  const Ascent& ascent = *node->ascent;
  Reduction reduction(chart);
  bool settled_some = false;
  int fork = 0;
  double most = -1;
  for (int column = 0; column < chart.columns.count(); ++column) {
    const double cost = ascent.cost(column);
    if (node->taken.size() + whole(ascent.bound() + std::abs(cost)) >= best.size()) {
      cost > 0 ? reduction.drop(column) : reduction.take(column);
      settled_some = true;
    }
    double scarcity = 0;
    for (const int row : chart.columns[column]) scarcity += 1. / (chart.rows.length(row) - 0.9);
    const double score = scarcity * (0.01 + ascent.share(column) * (1 - ascent.share(column)));
    if (score > most) {
      most = score;
      fork = column;
    }
  }
  if (!settled_some) reduction.take(fork);
  enter(*node, reduction, best, deadline);
  if (settled_some) return;
  held_entries_ += chart.entries();
  forks_.push_back({std::move(node), fork});
}

void BranchAndBound::advance(std::int64_t work, std::vector<int>& best, Deadline deadline) {
  // A large step leaves a debt for later calls.
  for (work_ -= work; work_ < 0;) {
    if (!current_) {
      if (forks_.empty()) return;
      const Fork fork = std::move(forks_.back());
      forks_.pop_back();
      held_entries_ -= fork.node->chart->entries();
      if (fork.node->bound >= best.size()) continue;
      Reduction reduction(*fork.node->chart);
      reduction.drop(fork.column);
      enter(*fork.node, reduction, best, deadline);
      continue;
    }
    Node& node = *current_;
    if (!node.ascent) node.ascent.emplace(*node.chart, scarcest_first(*node.chart));
    node.bound = std::max(node.bound, node.taken.size() + whole(node.ascent->bound()));
    if (node.bound >= best.size()) {
      current_.reset();
    } else if (node.steps_left-- > 0 && !node.ascent->stalled()) {
      node.ascent->step(static_cast<double>(best.size() - node.taken.size()));
      work_ += node.chart->entries() + 2 * node.chart->columns.count();
    } else if (held_entries_ + node.chart->entries() <= most_held_entries) {
      decide(best, deadline);
    } else {
      work_ = node.steps_left = 0;
    }
  }
}

std::size_t BranchAndBound::lower_bound(std::size_t known) const {
  // Bounds only rise on the way down.
  return std::min(known, !forks_.empty() ? forks_.front().node->bound : current_ ? current_->bound : known);
}

}  // namespace roost::detail::logic
