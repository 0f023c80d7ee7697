#pragma once

#include "roost/arrays.hpp"
#include "runtime/buffer.hpp"

namespace roost::detail {

/// The unknowns that a solver holds at given values.
struct Fixed {
  Buffer<double> value;  ///< by row, and infinite where the unknown is free; empty if all are
  int version = 0;       ///< of which unknowns they are
};

// Replaces them. Throws InputError, and then changes nothing.
namespace cpu {
void fix(Context& context, Fixed& fixed, int rows, Indices indices, Values values);
}
namespace gpu {
void fix(Context& context, Fixed& fixed, int rows, Indices indices, Values values);
}

}  // namespace roost::detail
