#pragma once

#include <memory>
#include <optional>

#include "logic/ascent.hpp"

namespace roost::detail::logic {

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
