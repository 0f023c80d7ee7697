// Primitives for work whose loads or steps wait for each other. cpu/chains.hpp says what each does.
#pragma once

#include "runtime/backend.hpp"

namespace roost::detail {
/// What one turn of a task achieved.
enum class Turn : std::uint8_t { blocked, advanced, done };
}  // namespace roost::detail

#ifdef __CUDACC__
#include "runtime/cuda/chains.cuh"
#else
#include "runtime/cpu/chains.hpp"
#endif
