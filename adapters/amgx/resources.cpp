#include "objects.hpp"

using namespace roost;
using namespace roost::amgx;

Place AMGX_resources::place(AMGX_Mode mode) {
  const int host_mode = mode & ~1;
  if (host_mode != AMGX_mode_hDDI && host_mode != AMGX_mode_hDFI && host_mode != AMGX_mode_hFFI) {
    throw Refusal(AMGX_RC_BAD_MODE, fmt::format("mode {} is not one of DDI, DFI and FFI", static_cast<int>(mode)));
  }
  const bool on_gpu = mode != host_mode;
  try {
    if (on_gpu && !gpu) gpu = Device::cuda(gpu_index);
  } catch (const DeviceError& error) {
    throw DeviceError(fmt::format("{}; a host mode such as AMGX_mode_hDDI works on the CPU", error.what()));
  }
  if (!on_gpu && !cpu) cpu = Device::cpu();
  return {on_gpu ? *gpu : *cpu, host_mode == AMGX_mode_hFFI, host_mode != AMGX_mode_hDDI, config, ranks};
}

AMGX_RC AMGX_resources_create(AMGX_resources_handle* resources, AMGX_config_handle config, void* communicator,
                              int device_count, const int* devices) {
  return create(resources, [&] {
    if (device_count > 1) throw Refusal(AMGX_RC_NOT_IMPLEMENTED, "a process can use one GPU for a matrix, not several");
    AMGX_resources made{required(config, "the configuration"), device_count == 1 ? required(devices, "devices") : 0};
    try {
      if (communicator != nullptr) made.ranks = Ranks::load_mpi(communicator);
    } catch (const DeviceError& error) {
      say(fmt::format("{}. A matrix must lie on one rank", error.what()));
    }
    if (made.ranks && made.ranks->size() == 1) made.ranks.reset();
    return made;
  });
}

AMGX_RC AMGX_resources_create_simple(AMGX_resources_handle* resources, AMGX_config_handle config) {
  return AMGX_resources_create(resources, config, nullptr, 0, nullptr);
}

AMGX_RC AMGX_resources_destroy(AMGX_resources_handle resources) { return destroy(resources); }
