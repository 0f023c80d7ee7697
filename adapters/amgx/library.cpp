// The calls that concern the library as a whole: messages, errors and versions.
#include <array>
#include <atomic>
#include <cstdio>

#include "boundary.hpp"
#include "memory.hpp"

using namespace roost::amgx;

namespace {

// AmgX's API has no handle for these.
std::atomic<AMGX_print_callback> print_callback = nullptr;
std::atomic<bool> exits_on_failure = false;

AMGX_RC failure(AMGX_RC code, const std::exception& error) {
  say(error.what());
  if (exits_on_failure) AMGX_abort(nullptr, 1);
  return code;
}

}  // namespace

void roost::amgx::say(const std::string& line) {
  const std::string text = "Roost: " + line + "\n";
  const AMGX_print_callback callback = print_callback;
  if (callback != nullptr) return callback(text.c_str(), static_cast<int>(text.size()));
  std::fputs(text.c_str(), stderr);
}

void roost::amgx::exit_on_failure() { exits_on_failure = true; }

AMGX_RC roost::amgx::code_of_exception() noexcept try { throw; } catch (const Refusal& error) {
  return failure(error.code(), error);
} catch (const InputError& error) {
  return failure(AMGX_RC_BAD_PARAMETERS, error);
} catch (const MemoryError& error) {
  return failure(AMGX_RC_NO_MEMORY, error);
} catch (const std::bad_alloc& error) {
  return failure(AMGX_RC_NO_MEMORY, error);
} catch (const DeviceError& error) {
  return failure(AMGX_RC_CUDA_FAILURE, error);
} catch (const std::exception& error) {
  return failure(AMGX_RC_INTERNAL, error);
} catch (...) {
  return AMGX_RC_UNKNOWN;
}

// Roost has nothing to start, and leaves signals to the program.
AMGX_RC AMGX_initialize() { return AMGX_RC_OK; }
AMGX_RC AMGX_finalize() { return AMGX_RC_OK; }
AMGX_RC AMGX_initialize_plugins() { return AMGX_RC_OK; }
AMGX_RC AMGX_finalize_plugins() { return AMGX_RC_OK; }
AMGX_RC AMGX_install_signal_handler() { return AMGX_RC_OK; }
AMGX_RC AMGX_reset_signal_handler() { return AMGX_RC_OK; }

AMGX_RC AMGX_get_api_version(int* major, int* minor) {
  return guarded([&] {
    required(major, "major") = 1;
    required(minor, "minor") = 0;
  });
}

AMGX_RC AMGX_get_build_info_strings(char** version, char** date, char** time) {
  static auto name = std::to_array("Roost " ROOST_VERSION);
  static auto unknown = std::to_array("");
  return guarded([&] {
    required(version, "version") = name.data();
    required(date, "date") = required(time, "time") = unknown.data();
  });
}

AMGX_RC AMGX_get_error_string(AMGX_RC code, char* buffer, int length) {
  constexpr std::array texts{"no error",
                             "bad parameters",
                             "unknown error",
                             "target not supported",
                             "block size not supported",
                             "CUDA failure",
                             "Thrust failure",
                             "out of memory",
                             "input or output failed",
                             "bad mode",
                             "error in the core",
                             "error in a plugin",
                             "bad configuration",
                             "not implemented",
                             "licence not found",
                             "internal error"};
  return guarded([&] {
    if (static_cast<std::size_t>(code) >= texts.size() || length < 1)
      throw roost::InputError("no such code, or no room");
    std::snprintf(&required(buffer, "buffer"), length, "%s", texts.at(code));
  });
}

void AMGX_abort(AMGX_resources_handle /*resources*/, int exit_code) { std::exit(exit_code); }

AMGX_RC AMGX_pin_memory(void* memory, unsigned bytes) {
  return guarded([&] { pin(memory, bytes); });
}
AMGX_RC AMGX_unpin_memory(void* memory) {
  return guarded([&] { unpin(memory); });
}

AMGX_RC AMGX_register_print_callback(AMGX_print_callback callback) {
  print_callback = callback;
  return AMGX_RC_OK;
}
AMGX_RC AMGX_solver_register_print_callback(AMGX_print_callback callback) {
  return AMGX_register_print_callback(callback);
}

AMGX_RC AMGX_write_parameters_description(char* /*path*/, AMGX_GET_PARAMS_DESC_FLAG /*flag*/) {
  return guarded(
      [] { throw Refusal(AMGX_RC_NOT_IMPLEMENTED, "there is no description of AmgX's parameters to write"); });
}
