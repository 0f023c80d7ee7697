// Functions whose outputs fall into groups that read different inputs. Their primes multiply, but their covers add.
#pragma once

#include "logic/specification.hpp"

namespace roost::detail::logic {

/// Some outputs, as a function of the inputs that they read.
struct Subfunction {
  LogicFunction function;
  std::vector<int> bit_in_whole;  ///< for each bit of its terms
};

/// Two or more parts whose smallest covers together are one of the whole, or none.
///
/// Each part but the last has a point at which all its outputs are 0, and no term that meets that point serves the
/// part. Fixing the other parts at theirs therefore picks, from any cover, terms that no other part can count.
std::vector<Subfunction> parts_of(const Specification& specification, Deadline deadline);

/// The result for the whole from those of the parts. Its primes are left out if they take more than `most_words`.
Minimized joined(const Layout& whole, const std::vector<Subfunction>& parts, const std::vector<Minimized>& results,
                 std::size_t most_words, Deadline deadline);

}  // namespace roost::detail::logic
