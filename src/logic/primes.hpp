#pragma once

#include <optional>

#include "logic/deadline.hpp"
#include "roost/logic.hpp"

namespace roost::detail::logic {

/// All primes, by the method that suits the function, or nothing if they take too much memory or time.
std::optional<Cubes> find_primes(const LogicFunction& function, const MinimizeOptions& options, std::size_t most_words,
                                 Deadline deadline);

/// The same by decision diagrams, which suit functions of few terms, however wide. Throws OutOfTime.
std::optional<Cubes> diagram_primes(const LogicFunction& function, std::size_t most, Deadline deadline,
                                    std::size_t most_nodes = 1 << 23);

}  // namespace roost::detail::logic
