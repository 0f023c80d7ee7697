// The generators of one back end. GraphKernels says what they do.
#pragma once

#include "runtime/portable.hpp"
#include "sample/edges.hpp"

namespace roost::detail::ROOST_BACKEND {

Edges attach(Context& context, const Growth& growth, const std::vector<int>& targets, int first, int count);
Edges chung_lu_part(Context& context, Numbers degrees, std::uint64_t seed, int part, int parts);

}  // namespace roost::detail::ROOST_BACKEND
