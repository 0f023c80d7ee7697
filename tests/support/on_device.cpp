#include "support/on_device.hpp"

namespace roost::test {

void OnDevice::SetUp() {
  static const DeviceInfo gpu = devices().at(1);
  if (GetParam() == "cuda" && !gpu.usable) GTEST_SKIP() << gpu.description;
}

const Device& OnDevice::device() {
  if (!device_) device_ = new_device();
  return *device_;
}

Device OnDevice::new_device(const DeviceOptions& options) {
  return GetParam() == "cuda" ? Device::cuda(0, options) : Device::cpu(options);
}

std::vector<Memory> OnDevice::memories() {
  if (GetParam() == "cuda") return {Memory::pageable, Memory::pinned, Memory::device};
  return {Memory::pageable};
}

}  // namespace roost::test
