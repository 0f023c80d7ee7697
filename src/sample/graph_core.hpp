#pragma once

#include "sample/device_list.hpp"
#include "sample/edges.hpp"

namespace roost::detail {

struct GraphCore {
  explicit GraphCore(const std::vector<Device>& list) : devices(list), parts(list.size()) {}

  DeviceList devices;
  std::vector<Edges> parts;  ///< one for each device
  std::uint64_t seed = 0;
  int nodes = 0;
};

}  // namespace roost::detail
