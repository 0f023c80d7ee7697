// Work on a cover's own terms, which needs no list of primes.
#pragma once

#include "logic/specification.hpp"

namespace roost::detail::logic {

/// Any cover: the terms that the function lists, and primes for what it leaves unlisted. Throws OutOfTime.
Cubes first_cover(const Specification& specification, Deadline deadline);

/// Shrinks and grows the terms in random orders, until `patience` rounds have not helped or time is up. Returns a lower
/// bound.
std::size_t improve(const Specification& specification, Cubes& cover, int patience, Deadline deadline);

/// Takes from each term the outputs that do not need it, and then the literals that it can spare. No term of a
/// cover that is known to be `smallest` can lose all its outputs, which saves questions.
void make_sparse(const Specification& specification, Cubes& cover, bool smallest, Deadline deadline);

}  // namespace roost::detail::logic
