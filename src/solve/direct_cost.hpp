// Chooses how a matrix is to be factorised, from its pattern alone.
#pragma once

#include <vector>

#include "roost/matrix.hpp"

namespace roost::detail {

struct DirectCost {
  double operations = 0, bytes = 0;

  [[nodiscard]] bool is_within(DirectCost limit) const {
    return operations <= limit.operations && bytes <= limit.bytes;
  }
};

struct DirectPlan {
  DirectCost cost;
  /// For a factorisation without pivoting; empty if the plan is to pivot.
  std::vector<int> order;
};

/// Both functions stop counting, with a cost past the limit, once either limit is passed.
DirectPlan plan_unpivoted(const HostCsr& A, bool symmetric, DirectCost limit);
/// A cost within `good_enough` operations may be a loose bound.
DirectPlan plan_pivoted(const HostCsr& given, DirectCost limit, double good_enough);

}  // namespace roost::detail
