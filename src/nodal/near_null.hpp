// The vectors that a matrix nearly annihilates, which the coarse levels must be able to represent.
#pragma once

#include "roost/solver.hpp"
#include "runtime/buffer.hpp"
#include "sparse/matrix_core.hpp"

namespace roost::detail {

struct NearNull {
  int unknowns = 0;  ///< of a node; 0 if not known
  int count = 0;     ///< 0 stands for the constant alone, which needs no nodes
  /// One after another.
  Buffer<double> vectors;
};

// What the options say, checked, on the matrix's device. Throws InputError.
namespace cpu {
NearNull given_near_null(MatrixCore& matrix, const SolverOptions& options);
}
namespace gpu {
NearNull given_near_null(MatrixCore& matrix, const SolverOptions& options);
}

}  // namespace roost::detail
