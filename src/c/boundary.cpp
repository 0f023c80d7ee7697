#include "boundary.hpp"

#include <array>
#include <cstdio>

namespace roost::c {

namespace {

// Of fixed size, so that running out of memory can be reported.
thread_local std::array<char, 1024> last_error{};

roost_status fail(roost_status status, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

}  // namespace

roost_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    return fail(ROOST_BAD_INPUT, error.what());
  } catch (const MemoryError& error) {
    return fail(ROOST_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ROOST_OUT_OF_MEMORY, "the host has too little memory");
  } catch (const DeviceError& error) {
    return fail(ROOST_DEVICE_ERROR, error.what());
  } catch (const SolveError& error) {
    return fail(error.report().status == Status::no_solution ? ROOST_NO_SOLUTION : ROOST_NOT_CONVERGED, error.what());
  } catch (const std::exception& error) {
    return fail(ROOST_INTERNAL_ERROR, error.what());
  } catch (...) {
    return fail(ROOST_INTERNAL_ERROR, "an exception of unknown type");
  }
}

std::int64_t checked(std::int64_t value, const char* name, std::int64_t least, std::int64_t most) {
  if (value >= least && value <= most) return value;
  using std::to_string;
  throw InputError(std::string(name) + " is " + to_string(value) + ", but must be from " + to_string(least) + " to " +
                   to_string(most));
}

}  // namespace roost::c

const char* roost_last_error() { return roost::c::last_error.data(); }
const char* roost_version() { return ROOST_VERSION; }
