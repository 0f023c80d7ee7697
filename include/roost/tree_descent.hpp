// The way from a random number to an item of a sum tree, which the library and sampler.cuh share.
//
// Each node covers a stretch of [0, total). It starts where its parent does, plus the sum of its earlier siblings, and
// the last sibling with any weight takes whatever rounding leaves of the parent's. So a weight of zero covers nothing.
#pragma once

#include <cstring>

#include "roost/kernel.hpp"
#include "roost/sampler.hpp"

namespace roost::detail {

inline constexpr int fan_bits = 3, fan = 1 << fan_bits;

struct alignas(16) Siblings {
  double value[fan];
};

/// The nodes of a level, with the zeros that fill it up.
ROOST_HOST_DEVICE inline std::int64_t level_length(std::int64_t capacity, int level) {
  return (((capacity - 1) >> (fan_bits * (level + 1))) + 1) << fan_bits;
}

ROOST_HOST_DEVICE inline Siblings running_sums(const double* siblings, double factor) {
  Siblings sums = *reinterpret_cast<const Siblings*>(siblings);
  sums.value[0] *= factor;
  for (int k = 1; k < fan; ++k) sums.value[k] = sums.value[k - 1] + sums.value[k] * factor;
  return sums;
}

/// Uniform in [0, 1).
ROOST_HOST_DEVICE inline double unit_interval(std::uint64_t bits) {
  bits = bits >> 12 | 0x3ff0000000000000;
  double from_one = 0;
  memcpy(&from_one, &bits, sizeof(double));
  return from_one - 1;
}

/// On the way down to the item whose stretch holds a point.
struct Descent {
  const double* children;  ///< the level below the node
  double start;            ///< of the node's stretch
  int node;

  ROOST_HOST_DEVICE static Descent from_root(const TreeView& tree) { return {tree.root - fan, 0, 0}; }

  [[nodiscard]] ROOST_HOST_DEVICE const double* next() const { return children + std::int64_t{node} * fan; }

  /// Goes to a child, which is on this level.
  ROOST_HOST_DEVICE void step(const TreeView& tree, int level, double point) {
    const Siblings sums = running_sums(next(), level == 0 ? tree.unit : 1);
    const double all = sums.value[fan - 1];
    int child = 0;
#ifdef __CUDA_ARCH__
    // An index that is not a constant would move the sums out of registers.
    double before = 0;
    for (int k = 1; k < fan; ++k) {
      if (start + sums.value[k - 1] * tree.scale <= point && sums.value[k - 1] < all) {
        child = k;
        before = sums.value[k - 1];
      }
    }
    start += before * tree.scale;
#else
    double before[fan];
    before[0] = 0;
    for (int k = 1; k < fan; ++k) {
      before[k] = sums.value[k - 1];
      child += start + before[k] * tree.scale <= point;
    }
    while (before[child] == all && child > 0) --child;
    start += before[child] * tree.scale;
#endif
    node = node * fan + child;
    if (level > 0) children -= level_length(tree.capacity, level - 1);
  }
};

}  // namespace roost::detail
