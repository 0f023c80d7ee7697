#pragma once

#include "multigrid/links.hpp"
#include "ranks/own_rows.hpp"

namespace roost::detail::ROOST_BACKEND {

struct Aggregates {
  Buffer<int> of_row;  ///< -1 for a row that needs none
  Buffer<double> top;  ///< each row's largest link, with the sign of its diagonal; infinite if it needs no aggregate
  int count = 0;
};

/// Groups strongly linked rows around roots that are at least three links apart (Bell, Dalton and Olson, 2012). Ghosts
/// get none.
Aggregates aggregate(Context& context, Links links, OwnRows own);

}  // namespace roost::detail::ROOST_BACKEND
