// Primes from a truth table, on a device.
#pragma once

#include <optional>

#include "logic/truth_table.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

/// Nothing if there are more than `most`. Throws OutOfTime.
namespace cpu {
std::optional<Cubes> table_primes(Context& context, const logic::TruthTable& truth, std::size_t most,
                                  logic::Deadline deadline);
}
namespace gpu {
std::optional<Cubes> table_primes(Context& context, const logic::TruthTable& truth, std::size_t most,
                                  logic::Deadline deadline);
}

}  // namespace roost::detail
