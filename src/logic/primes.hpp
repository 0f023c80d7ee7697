#pragma once

#include <optional>

#include "logic/deadline.hpp"
#include "roost/logic.hpp"

namespace roost::detail::logic {

/// Whether the primes come from the terms alone, at a cost that cannot be foreseen.
bool is_wide(const LogicFunction& function);

/// The nodes that decision diagrams may need even if no two terms combine.
std::size_t plain_nodes(const LogicFunction& function);

struct PrimeLimits {
  std::size_t words;            ///< of the list
  std::size_t nodes = 1 << 23;  ///< of the decision diagrams
};

/// All primes, by the method that suits the function, or nothing if they take too much memory or time.
std::optional<Cubes> find_primes(const LogicFunction& function, const MinimizeOptions& options, PrimeLimits limits,
                                 Deadline deadline);

/// By decision diagrams, which suit functions with some structure, however wide. Throws OutOfTime.
std::optional<Cubes> diagram_primes(const LogicFunction& function, PrimeLimits limits, Deadline deadline);

/// Whether the function is 0 wherever it lists no term, and its terms seldom meet or touch.
bool suits_consensus(const LogicFunction& function);
/// By consensus, or nothing after `work` comparisons. The function must be 0 where it lists no term. Throws OutOfTime.
std::optional<Cubes> consensus_primes(const LogicFunction& function, std::int64_t work, Deadline deadline);

}  // namespace roost::detail::logic
