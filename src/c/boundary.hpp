// What every C function does at the boundary: checks pointers and counts, and turns exceptions into statuses.
#pragma once

#include <cstdint>
#include <span>
#include <string>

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

template <class F>
roost_status guarded(F call) noexcept {
  try {
    call();
    return ROOST_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string(name) + " is NULL");
  return *pointer;
}

/// `value`, which must be from `least` to `most`.
std::int64_t checked(std::int64_t value, const char* name, std::int64_t least = 0, std::int64_t most = max_matrix_size);

/// An empty array may be NULL.
template <class T>
std::span<T> array(T* items, std::int64_t count, const char* name) {
  if (count == 0) return {};
  return {&required(items, name), static_cast<std::size_t>(count)};
}

/// Stores a new handle made from make(), or NULL if that fails.
template <class Handle, class F>
roost_status create(Handle** handle, const char* name, F make) {
  return guarded([&] {
    required(handle, name) = nullptr;
    *handle = new Handle{make()};
  });
}

}  // namespace roost::c
