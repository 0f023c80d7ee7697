// Distinct draws as a race of exponential clocks (Efraimidis and Spirakis, 2006). The cost follows the number of
// weights.
#pragma once

#include "sample/sampler_core.hpp"
#include "sample/sum_tree.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Writes the first `count` items to ring, in their order, and moves the sequence on. Returns how many it wrote; or, if
/// too few weights are positive, writes none and returns their number.
int by_clocks(Context& context, const SumTree& tree, int count, Sequence& sequence, IndexWriter out);

}  // namespace roost::detail::ROOST_BACKEND
