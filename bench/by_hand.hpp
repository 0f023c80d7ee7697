// What a user would write without Roost, on cuSPARSE and cuBLAS.
#pragma once

#include "series.hpp"

namespace roost::bench {

/// Conjugate gradients with the diagonal as preconditioner, from zero, on the system's first values.
Timing jacobi_cg(const System& system);

/// cudaMemcpy of all the values.
double whole_copy_ms(const System& system, bool pinned);

}  // namespace roost::bench
