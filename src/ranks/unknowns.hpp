// Who owns which unknowns, and how a rank numbers those that it sees.
#pragma once

#include <numeric>

#include "ranks/peers.hpp"

namespace roost::detail {

/// A rank numbers its own unknowns and its ghosts in their global order. So sorted rows stay sorted, and a slab of a
/// grid is a grid.
class Unknowns {
 public:
  /// All ranks call it together. Each owns the next stretch.
  Unknowns(Peers& peers, int owned) : rank_(peers.rank()), starts_{0} {
    for (const int count : peers.gather(owned)) starts_.push_back(starts_.back() + count);
  }

  [[nodiscard]] std::int64_t total() const { return starts_.back(); }
  [[nodiscard]] std::int64_t first() const { return starts_[rank_]; }
  [[nodiscard]] int owned() const { return static_cast<int>(starts_[rank_ + 1] - first()); }
  [[nodiscard]] bool owns(std::int64_t global) const { return global >= first() && global < first() + owned(); }
  [[nodiscard]] int owner(std::int64_t global) const {
    return static_cast<int>(std::ranges::upper_bound(starts_, global) - starts_.begin()) - 1;
  }

  /// Rising.
  [[nodiscard]] const std::vector<std::int64_t>& ghosts() const { return ghosts_; }
  /// The local number of the first owned unknown.
  [[nodiscard]] int below() const { return below_; }
  [[nodiscard]] int size() const { return owned() + static_cast<int>(ghosts_.size()); }

  [[nodiscard]] std::int64_t global(int local) const {
    return local < below_             ? ghosts_[local]
           : local < below_ + owned() ? first() + (local - below_)
                                      : ghosts_[local - owned()];
  }
  /// -1 for one that this rank does not see.
  [[nodiscard]] int local(std::int64_t global) const {
    if (owns(global)) return below_ + static_cast<int>(global - first());
    const auto found = std::ranges::lower_bound(ghosts_, global);
    if (found == ghosts_.end() || *found != global) return -1;
    return static_cast<int>(found - ghosts_.begin()) + (global < first() ? 0 : owned());
  }

  /// The same with these ghosts too. They may repeat, or be owned.
  [[nodiscard]] Unknowns with(std::vector<std::int64_t> more) const {
    Unknowns wider = *this;
    more.insert(more.end(), ghosts_.begin(), ghosts_.end());
    std::erase_if(more, [&](std::int64_t global) { return owns(global); });
    std::ranges::sort(more);
    wider.ghosts_.assign(more.begin(), std::unique(more.begin(), more.end()));
    wider.below_ = static_cast<int>(std::ranges::lower_bound(wider.ghosts_, first()) - wider.ghosts_.begin());
    return wider;
  }
  [[nodiscard]] Unknowns without_ghosts() const {
    Unknowns bare = *this;
    bare.ghosts_.clear();
    bare.below_ = 0;
    return bare;
  }

  /// The ghosts, by owner.
  [[nodiscard]] Mail<std::int64_t> requests() const {
    Mail<std::int64_t> mail;
    for (const std::int64_t global : ghosts_) mail[owner(global)].push_back(global);
    return mail;
  }

 private:
  int rank_;
  std::vector<std::int64_t> starts_, ghosts_;
  int below_ = 0;
};

}  // namespace roost::detail
