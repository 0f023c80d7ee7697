#include "roost/several.hpp"

#include <atomic>
#include <latch>
#include <numeric>
#include <set>
#include <thread>

#include "roost/kernel.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Several = OnDevice;
ROOST_ON_EACH_DEVICE(Several);

TEST_P(Several, EachItemBelongsToOnePartAndSizesDifferByOneAtMost) {
  const std::vector<Device> list{device(), Device::cpu(), new_device()};
  for (const std::size_t items : {0, 1, 2, 3, 1000}) {
    std::vector<int> visits(items);
    on_each(list, items, [&](const Part& part) {
      EXPECT_EQ(part.count, 3);
      EXPECT_EQ(part.device.context(), list[part.index].context());
      EXPECT_TRUE(part.size() == items / 3 || part.size() == items / 3 + 1);
      for (int& visit : part.slice(visits)) ++visit;
    });
    EXPECT_EQ(visits, std::vector<int>(items, 1));
  }
}

TEST_P(Several, CopiesOfOneDeviceRunAtTheSameTimeOnStreamsOfTheirOwn) {
  std::latch all_started(3);
  std::vector<const void*> queues(3);
  on_each({device(), device(), device()}, 0, [&](const Part& part) {
    all_started.arrive_and_wait();
    EXPECT_EQ(part.device.name(), device().name());
    queues[part.index] = part.device.is_gpu() ? part.device.stream() : part.device.context().get();
  });
  EXPECT_EQ(std::set(queues.begin(), queues.end()).size(), 3U);
}

TEST_P(Several, AFailureNamesItsDeviceAfterTheOthersHaveEnded) {
  std::latch failing(2);
  bool ended = false;
  const auto work = [&](const Part& part) {
    if (part.index == 0) {
      failing.wait();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      ended = true;
      return;
    }
    part.hold_gpu();
    failing.count_down();
    if (part.index == 1) throw MemoryError("no room");
    throw std::logic_error("no sense");
  };
  EXPECT_TRUE(refuses<MemoryError>([&] { on_each({device(), device(), Device::cpu()}, 9, work); },
                                   {"on " + device().name() + " (devices[1]): no room", "cpu (devices[2]): no sense"}));
  EXPECT_TRUE(ended);
}

TEST_P(Several, TheCallersOwnExceptionIsNested) {
  try {
    on_each({device()}, 1, [](const Part&) { throw std::range_error("mine"); });
    FAIL() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_THROW(std::rethrow_if_nested(error), std::range_error);
  }
}

TEST_P(Several, PartsThatHoldOneGpuTakeTurns) {
  std::atomic<int> inside = 0;
  on_each({device(), new_device(), device()}, 0, [&](const Part& part) {
    part.hold_gpu();
    part.hold_gpu();
    EXPECT_EQ(++inside, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    --inside;
  });
}

TEST(SeveralDevices, AnEmptyListIsAnError) {
  EXPECT_TRUE(refuses([] { on_each({}, 1, [](const Part&) {}); }, {"empty"}));
  EXPECT_EQ(every_gpu().at(0).name(), Device::best().name());
}

TEST_P(Several, AKernelFromTheHostCompilerRunsOnTheCpuAlone) {
  std::vector<std::size_t> items(100'003);
  const auto number = [&] { for_each(device(), items.size(), [&](std::size_t i) { items[i] += i; }); };
  if (device().is_gpu()) {
    EXPECT_TRUE(refuses<DeviceError>(number, {"nvcc"}));
    return;
  }
  number();
  std::vector<std::size_t> expected(items.size());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(items, expected);
  EXPECT_THROW(for_each(device(), 200'000, [&](std::size_t i) { items.at(i) = 0; }), std::out_of_range);
}

}  // namespace
}  // namespace roost::test
