// What every AmgX call does at the boundary: checks its arguments, and turns exceptions into codes and messages.
#pragma once

#include <fmt/core.h>

#include <string>

#include "amgx_c.h"
#include "c/guards.hpp"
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

using c::required;
static_assert(AMGX_RC_OK == 0);
inline constexpr c::Guarded<code_of_exception> guarded;

template <class Handle, class F>
AMGX_RC create(Handle** handle, F make) {
  return c::Create<code_of_exception>()(handle, "the handle's address", make);
}

template <class Handle>
AMGX_RC destroy(Handle* handle) {
  return guarded([&] { delete &required(handle, "the handle"); });
}

}  // namespace roost::amgx
