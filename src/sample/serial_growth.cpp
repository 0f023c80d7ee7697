// Attachment by any rule. Each node's choice depends on every earlier one, so one CPU thread is the fastest device.
#include "sample/edges.hpp"
#include "sample/random.hpp"
#include "sample/sum_tree.hpp"

namespace roost::detail {

namespace {

class Grower {
 public:
  explicit Grower(const Growth& growth)
      : growth_(growth),
        degree_(growth.nodes),
        tree_(*device_.context(), {}, "weights", growth.nodes),
        levels_(tree_.levels()),
        descents_(growth.links),
        points_(growth.links) {
    target_.reserve(growth.edges());
    target_ = growth.start.target;
    for (const int node : growth.start.source) ++degree_[node];
    for (const int node : growth.start.target) ++degree_[node];
    for (int node = 0; node < growth.start_nodes; ++node) {
      levels_.leaf[node] = attraction(node);
      renew({&node, 1});
    }
  }

  std::vector<int> grow() && {
    for (int node = growth_.start_nodes; node < growth_.nodes; ++node) {
      const std::size_t first = target_.size();
      while (target_.size() < first + growth_.links) {
        renew(std::span(target_).subspan(first));
        draw(node, static_cast<int>(first + growth_.links - target_.size()));
      }
      const std::span chosen = std::span(target_).subspan(first);
      for (const int earlier : chosen) ++degree_[earlier];
      degree_[node] = growth_.links;
      if (node + 1 == growth_.nodes) break;
      for (const int earlier : chosen) levels_.leaf[earlier] = attraction(earlier);
      levels_.leaf[node] = attraction(node);
      target_.push_back(node);
      renew(std::span(target_).subspan(first));
      target_.pop_back();
    }
    return std::move(target_);
  }

 private:
  double attraction(int node) {
    const std::size_t degree = degree_[node];
    while (by_degree_.size() <= degree)
      by_degree_.push_back(std::pow(by_degree_.size(), growth_.exponent) + growth_.offset);
    const double value = by_degree_[degree] * (growth_.fitness.empty() ? 1 : growth_.fitness[node]);
    if (cpu::is_weight(value)) return value + 0.0;
    throw InputError(text("node ", node, " has degree ", degree, ", so its attraction is ", value,
                          "; choose an exponent and an offset that keep it finite and not negative"));
  }

  /// Recomputes the sums above these leaves, level by level, so that their cache misses overlap.
  void renew(std::span<const int> nodes) const {
    if (nodes.empty()) return;
    for (int level = 1; level < levels_.depth; ++level) {
      for (const int node : nodes) levels_.renew(level, node >> (fan_bits * level));
    }
    levels_.renew(levels_.depth, 0);
  }

  /// Makes `count` draws for a new node. In a simple graph a drawn leaf becomes zero, which tells a repeat.
  void draw(int node, int count) {
    const double root = *levels_.at(levels_.depth);
    if (root == 0) {
      throw InputError(text("node ", node, " needs ", growth_.links, " links, but only ", growth_.links - count,
                            " earlier nodes attract any; start from a larger graph, or add an offset"));
    }
    if (!std::isfinite(root)) {
      throw InputError(
          text("the sum of the attractions overflows at node ", node, "; lower the exponent or the fitness"));
    }
    const TreeView tree = levels_.view(root);
    for (int k = 0; k < count; ++k) {
      points_[k] =
          unit_interval(cpu::random_bits(growth_.seed, cpu::Purpose::serial_growth, draws_++).first) * tree.total;
      descents_[k] = Descent::from_root(tree);
    }
    for (int level = tree.depth - 1; level >= 0; --level) {
      for (int k = 0; k < count; ++k) {
        descents_[k].step(tree, level, points_[k]);
        cpu::prefetch(level > 0 ? static_cast<const void*>(descents_[k].next()) : &degree_[descents_[k].node]);
      }
    }
    for (int k = 0; k < count; ++k) {
      const int drawn = descents_[k].node;
      if (!growth_.simple || std::exchange(levels_.leaf[drawn], 0) > 0) target_.push_back(drawn);
    }
  }

  const Growth& growth_;
  Device device_ = Device::cpu();
  std::vector<int> degree_, target_;
  std::vector<double> by_degree_;
  cpu::SumTree tree_;
  cpu::Levels levels_;
  std::vector<Descent> descents_;
  std::vector<double> points_;
  std::uint64_t draws_ = 0;
};

ROOST_SIMD std::vector<int> grow_here(const Growth& growth) { return Grower(growth).grow(); }

}  // namespace

std::vector<int> grow_serially(const Growth& growth) { return grow_here(growth); }

}  // namespace roost::detail
