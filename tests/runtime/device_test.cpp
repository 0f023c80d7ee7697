#include <thread>

#include "sparse/model.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

TEST(Devices, ListTheCpuThenEachGpuOrWhyThereIsNone) {
  const std::vector<DeviceInfo> all = devices();
  ASSERT_GE(all.size(), 2U);
  EXPECT_EQ(all[0].name, "cpu");
  EXPECT_TRUE(all[0].usable);
  for (const DeviceInfo& device : all) {
    EXPECT_FALSE(device.description.empty());
    EXPECT_TRUE(!device.usable || device.memory > 0);
  }
  const auto gpu = std::ranges::find_if(all.begin() + 1, all.end(), &DeviceInfo::usable);
  EXPECT_EQ(Device::best().name(), gpu == all.end() ? "cpu" : gpu->name);
}

TEST(Devices, AGpuThatIsNotThereIsAnError) {
  const DeviceInfo gpu = devices().at(1);
  EXPECT_TRUE(refuses<DeviceError>([] { return Device::cuda(999); }, {gpu.name == "cuda" ? gpu.description : "999"}));
  EXPECT_THROW(Device::cuda(-1), Error);
}

using DeviceUse = OnDevice;
ROOST_ON_EACH_DEVICE(DeviceUse);

Model medium_model() {
  Draws draws(1);
  return Model::random(draws, 2000, 2000, 10000);
}

TEST_P(DeviceUse, HasItsName) {
  EXPECT_EQ(device().is_gpu(), GetParam() == "cuda");
  EXPECT_EQ(device().name(), device().is_gpu() ? "cuda:0" : "cpu");
}

TEST_P(DeviceUse, CountsWhatItsObjectsHold) {
  const Model model = medium_model();
  {
    const Matrix matrix(model.arrays(), device());
    const MemoryUse use = matrix.device().memory();
    EXPECT_GE(use.held, model.value.size() * sizeof(double));
    EXPECT_GE(use.peak, use.held);
    EXPECT_GE(use.reserved, use.held);
    EXPECT_EQ(use.held, device().memory().held);
    EXPECT_EQ(new_device().memory().held, 0U);
    device().trim();
    expect_same(matrix, model);
  }
  EXPECT_EQ(device().memory().held, 0U);
  device().trim();
  EXPECT_EQ(device().memory().reserved, 0U);
}

TEST_P(DeviceUse, MemoryStaysFlat) {
  const Model model = medium_model();
  const auto churn = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) Matrix(model.arrays(), device()).add(Range{0, 10000}, model.value);
    return device().memory().reserved;
  };
  const std::size_t settled = churn(3);
  EXPECT_EQ(churn(30), settled);
}

TEST_P(DeviceUse, AMatrixOutlivesTheHandleThatItWasMadeWith) {
  expect_same(Matrix(small_model().arrays(), new_device()), small_model());
}

TEST_P(DeviceUse, StaysUsableAfterItsLimitIsReached) {
  const Device small = new_device({.memory_limit = 50'000});
  EXPECT_TRUE(refuses<MemoryError>([&] { return Matrix(medium_model().arrays(), small); }, {"limit"}));
  expect_same(Matrix(small_model().arrays(), small), small_model());
}

TEST_P(DeviceUse, ThreadsMayShareAMatrixOrHaveTheirOwnDevices) {
  Matrix shared(small_model().arrays(), device());
  const auto work = [&] {
    Matrix own(small_model().arrays(), new_device());
    for (int round = 0; round < 100; ++round) {
      own.add(Ints{0}, Doubles{1});
      shared.add(Ints{0}, Doubles{1});
    }
    EXPECT_EQ(own.get(Ints{0}), Doubles{104});
  };
  {
    const std::array threads{std::jthread(work), std::jthread(work), std::jthread(work)};
  }
  EXPECT_EQ(shared.get(Ints{0}), Doubles{304});
}

}  // namespace
}  // namespace roost::test
