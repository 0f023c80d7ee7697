// What a user would write without Roost, on cuSPARSE and cuBLAS.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

#include "series.hpp"

namespace roost::bench {

/// The status codes of CUDA, cuSPARSE and cuBLAS are all 0 for success.
template <class Code>
void check(Code code) {
  if (code != Code{}) throw std::runtime_error("a CUDA library call failed with code " + std::to_string(code));
}

/// Conjugate gradients with the diagonal as preconditioner, from zero, on the system's first values.
Timing jacobi_cg(const System& system);

/// cudaMemcpy of all the values.
double whole_copy_ms(const System& system, bool pinned);

}  // namespace roost::bench
