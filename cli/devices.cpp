#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "print.hpp"

namespace roost::cli {

int list_devices(const CommonArgs& common) {
  const std::string chosen = open_device(common).name();
  for (const DeviceInfo& device : devices()) {
    if (common.json) {
      print_json({{"name", device.name},
                  {"usable", device.usable},
                  {"chosen", device.name == chosen},
                  {"description", device.description},
                  {"memory", device.memory}});
    } else if (device.usable) {
      print_line(fmt::format("{:<7} {}, {:.1f} GB{}", device.name, device.description,
                             static_cast<double>(device.memory) / 1e9, device.name == chosen ? " (chosen)" : ""));
    } else {
      print_line(fmt::format("{:<7} not usable: {}", device.name, device.description));
    }
  }
  return exit_done;
}

}  // namespace roost::cli
