#pragma once

#include "logic/chart.hpp"
#include "logic/specification.hpp"

namespace roost::detail::logic {

/// Which primes can cover what: each row is the set of primes of some point. Nothing if that takes too much time or
/// memory.
std::optional<Chart> chart_of(const Specification& specification, const Cubes& primes, Deadline deadline);

}  // namespace roost::detail::logic
