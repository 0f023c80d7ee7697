#pragma once

#include "logic/chart.hpp"

namespace roost::detail::logic {

struct Cover {
  std::vector<int> columns;
  std::size_t lower_bound = 0;
};

/// A smallest cover of a chart with no empty row or, at the deadline, the best so far. Work is dealt out by count, so
/// the clock and the number of threads decide only how far it gets.
Cover smallest_cover(const Chart& chart, Deadline deadline);

/// Swaps columns of a cover, one at a time, for cheaper ones that do the same job.
void cheapen(const Chart& chart, std::vector<int>& cover, const std::function<int(int)>& cost);

}  // namespace roost::detail::logic
