// Draws that need nothing but the sum tree.
#pragma once

#include "sample/sampler_core.hpp"
#include "sample/sum_tree.hpp"

namespace roost::detail::ROOST_BACKEND {

/// With replacement.
void draw_from_tree(Context& context, const SumTree& tree, Sequence sequence, int count, IndexWriter out);

/// Successive draws without replacement. The tree ends as it began. Returns how many draws of the sequence it used.
std::uint64_t draw_distinct_from_tree(Context& context, SumTree& tree, Sequence sequence, int count, IndexWriter out);

}  // namespace roost::detail::ROOST_BACKEND
