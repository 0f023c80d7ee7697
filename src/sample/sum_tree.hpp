// Weights with the sums of their groups. A sum is always recomputed from its terms, so nothing drifts, and the tree
// is the same whatever changes led to its weights.
#pragma once

#include "roost/tree_descent.hpp"
#include "sample/kernel_arrays.hpp"

namespace roost::detail::ROOST_BACKEND {

ROOST_INLINE bool is_weight(double value) { return (value >= 0) & is_finite(value); }

/// Where the levels of a tree lie.
struct Levels {
  double* leaf = nullptr;
  std::int64_t capacity = 0;
  int depth = 0;
  double unit = 1;
  std::uint32_t start[13] = {};  ///< enough for max_items

  explicit Levels(std::int64_t items) : capacity(larger<std::int64_t>(items, 1)) {
    for (; depth == 0 || length(depth - 1) > fan; ++depth)
      start[depth + 1] = start[depth] + level_length(capacity, depth);
    start[depth + 1] = start[depth] + fan;
  }
  [[nodiscard]] std::size_t nodes() const { return start[depth + 1]; }
  [[nodiscard]] ROOST_INLINE int length(int level) const { return static_cast<int>(start[level + 1] - start[level]); }
  [[nodiscard]] ROOST_INLINE double* at(int level) const { return leaf + start[level]; }

  /// Recomputes a node above the leaves.
  ROOST_KERNEL double renew(int level, int node) const {
    const bool has_children = node < length(level - 1) / fan;
    const double sum =
        has_children ? running_sums(at(level - 1) + node * fan, level == 1 ? unit : 1).value[fan - 1] : 0;
    store_shared(at(level) + node, sum);
    return sum;
  }
  /// For draws, given the value of the root.
  [[nodiscard]] TreeView view(double root) const {
    const double scale = root < 0x1p-500 ? 0x1p600 : root > 0x1p500 ? 0x1p-600 : 1;
    return {at(depth), capacity, depth, unit, scale, root * scale};
  }
};

/// While threads compete for an item, its leaf holds the highest of their bids, which no weight can be taken for.
struct Bid {
  unsigned long long bits;

  ROOST_KERNEL explicit Bid(unsigned rank) : bits(1ULL << 63 | rank) {}
  ROOST_KERNEL void place(double* leaf) const { raise_to(reinterpret_cast<unsigned long long*>(leaf), bits); }
  [[nodiscard]] ROOST_KERNEL bool can_win(double* leaf) const {
    return same_bits<unsigned long long>(load_shared(leaf)) < bits;
  }
  [[nodiscard]] ROOST_KERNEL bool has_won(double* leaf) const {
    return same_bits<unsigned long long>(load_shared(leaf)) == bits;
  }
};

class SumTree {
 public:
  /// `array` is what an error calls the weights.
  SumTree(Context& context, Numbers weights, const char* array, std::int64_t capacity = 0);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] double total() const { return root_ / levels_.unit; }
  [[nodiscard]] const Levels& levels() const { return levels_; }
  [[nodiscard]] TreeView view() const { return levels_.view(root_); }

  /// These change nothing if they throw. `set` allocates nothing if its arrays are on the device.
  void set(Indices items, Numbers weights);
  void add(Indices items, Numbers amounts);
  void append(Numbers weights);

 private:
  /// Each returns the first change that is not valid, or -1.
  int assign(RealReader weights);
  int change(IndexReader items, int count, RealReader weights, int limit);
  int await_result(int size);
  /// Makes valid changes one after another, which one CPU thread does sooner than several can agree on their order.
  bool try_in_turn(IndexReader items, int count, RealReader numbers, int limit, bool adds);
  void refuse_bad_item(IndexReader items, int k) const;

  Context* context_;
  int size_;
  Levels levels_;
  double root_ = 0;
  Buffer<double> nodes_;
  Buffer<unsigned> fault_;
};

}  // namespace roost::detail::ROOST_BACKEND
