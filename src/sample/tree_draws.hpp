// Draws that need nothing but the sum tree.
#pragma once

#include "sample/sampler_core.hpp"
#include "sample/sum_tree.hpp"

namespace roost::detail::ROOST_BACKEND {

/// With replacement.
void draw_from_tree(Context& context, const SumTree& tree, Sequence sequence, int count, IndexWriter out);

/// Successive draws without replacement.
struct Distinct {
  Buffer<int> items;  ///< there may be more after those that were asked for
  std::uint64_t draws_used;
};

/// The first appearances in a run of draws with replacement. The cost follows `count`.
Distinct by_first_appearance(Context& context, SumTree& tree, int count, Sequence sequence);
/// The items in the order in which their exponential clocks ring (Efraimidis and Spirakis, 2006). It sorts them all.
Distinct by_clocks(Context& context, const SumTree& tree, int count, Sequence sequence);

}  // namespace roost::detail::ROOST_BACKEND
