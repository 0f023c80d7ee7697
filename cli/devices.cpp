#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "print.hpp"

namespace roost::cli {

Device open_device(const CommonArgs& common) {
  const std::string& word = common.device;
  if (word == "auto") return Device::best();
  if (word == "cpu") return Device::cpu();
  if (word == "cuda") return Device::cuda();
  if (constexpr std::string_view prefix = "cuda:"; word.starts_with(prefix)) {
    int index = -1;
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data() + prefix.size(), end, index).ptr == end && index >= 0) return Device::cuda(index);
  }
  throw InputError(fmt::format("--device is '{}', but must be auto, cpu, cuda or cuda:N", word));
}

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
