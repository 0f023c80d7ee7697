// What every AmgX call does at the boundary: checks its arguments, and turns exceptions into codes and messages.
#pragma once

#include <fmt/core.h>

#include <string>

#include "amgx_c.h"
#include "roost/error.hpp"

namespace roost::amgx {

/// An error with a code of its own. An InputError is AMGX_RC_BAD_PARAMETERS.
class Refusal : public Error {
 public:
  Refusal(AMGX_RC code, const std::string& message) : Error(message), code_(code) {}
  [[nodiscard]] AMGX_RC code() const { return code_; }

 private:
  AMGX_RC code_;
};

/// A line to the print callback, or else to stderr.
void say(const std::string& line);
/// From now on a failed call ends the program, as exception_handling=1 asks.
void exit_on_failure();
/// Says what the exception being handled is, and returns its code.
AMGX_RC code_of_exception() noexcept;

template <class F>
AMGX_RC guarded(F call) noexcept {
  try {
    call();
    return AMGX_RC_OK;
  } catch (...) {
    return code_of_exception();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(fmt::format("{} is NULL", name));
  return *pointer;
}

/// Stores a new handle, or NULL if make() fails.
template <class Handle, class F>
AMGX_RC create(Handle** handle, F make) {
  return guarded([&] {
    required(handle, "the handle's address") = nullptr;
    *handle = new Handle(make());
  });
}

template <class Handle>
AMGX_RC destroy(Handle* handle) {
  return guarded([&] { delete &required(handle, "the handle"); });
}

}  // namespace roost::amgx
