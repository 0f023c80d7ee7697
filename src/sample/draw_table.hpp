// A table that finds the item of most draws with one load. It gives the very items that the sum tree gives.
#pragma once

#include "sample/sum_tree.hpp"

namespace roost::detail::ROOST_BACKEND {

/// One of the equal parts of [0, total), itself cut into 2^15 cells.
struct alignas(16) Bucket {
  int first;             ///< the number of items whose stretch ends in an earlier bucket
  std::uint32_t end[3];  ///< the cells where the next six items end, two to a word; the last cell if beyond
};

class DrawTable {
 public:
  DrawTable(Context& context, const SumTree& tree);
  /// Makes draws 2 `first_pair` and on, two at a time.
  void draw(Context& context, std::uint64_t seed, std::uint64_t first_pair, int pairs, IndexWriter out) const;

 private:
  Buffer<double> ends_;  ///< where the stretch of each item ends
  Buffer<Bucket> buckets_;
  double total_, cells_per_unit_;
};

}  // namespace roost::detail::ROOST_BACKEND
