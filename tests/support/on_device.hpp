// Runs a suite on each back end:
//
//   using Multiply = roost::test::OnDevice;
//   ROOST_ON_EACH_DEVICE(Multiply);
//   TEST_P(Multiply, OfTheIdentity) { roost::Matrix A(arrays, device()); ... }
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "roost/device.hpp"
#include "workloads/placed.hpp"

namespace roost::test {

using workloads::Memory;
using workloads::Placed;

/// The parameter is "cpu" or "cuda". A test on "cuda" is skipped, with the reason, where there is no GPU.
class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  /// This test's own device.
  const Device& device();
  /// Another device of the same kind.
  static Device new_device(const DeviceOptions& options = {});
  /// The kinds of memory that the device takes arrays in.
  static std::vector<Memory> memories();
  /// A copy in the device's own memory.
  template <class T>
  static Placed<T> on_device(const std::vector<T>& items) {
    return {items, memories().back()};
  }

 private:
  std::optional<Device> device_;
};

}  // namespace roost::test

#define ROOST_ON_EACH_DEVICE(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "cuda"), [](const auto& test) { return test.param; })
