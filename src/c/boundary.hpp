// What every C function does at the boundary: checks pointers and counts, and turns exceptions into statuses.
#pragma once

#include <cstdint>
#include <span>

#include "guards.hpp"
#include "roost/roost.h"
#include "roost/roost.hpp"

struct roost_device {
  roost::Device device;
};
struct roost_matrix {
  roost::Matrix matrix;
};
struct roost_solver {
  roost::Solver solver;
};

namespace roost::c {

/// The status for the exception being handled, whose message becomes the thread's last error.
roost_status status_of_exception() noexcept;

static_assert(ROOST_OK == 0);
inline constexpr Guarded<status_of_exception> guarded;
inline constexpr Create<status_of_exception> create;

/// `value`, which must be from `least` to `most`.
std::int64_t checked(std::int64_t value, const char* name, std::int64_t least = 0, std::int64_t most = max_matrix_size);

/// An empty array may be NULL.
template <class T>
std::span<T> array(T* items, std::int64_t count, const char* name) {
  if (count == 0) return {};
  return {&required(items, name), static_cast<std::size_t>(count)};
}

}  // namespace roost::c
