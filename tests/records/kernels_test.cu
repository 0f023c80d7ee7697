// Callers' own kernels, as nvcc compiles them.
#include <numeric>

#include "records/samples.hpp"
#include "roost/several.cuh"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Kernels = OnDevice;
ROOST_ON_EACH_DEVICE(Kernels);

void edit(const Records<Nest>& records) {
  const ListView<Nest> view = records.view();
  for_each(records.device(), view.size(), [=] ROOST_HOST_DEVICE(std::size_t k) {
    const RecordView<Nest> nest = view[k];
    const RecordView<Implicant> inner = nest.get<&Nest::inner>();
    nest.get<&Nest::colour>() = Colour::green;
    nest.get<&Nest::position>()[2] += nest.get<&Nest::code>()[0];
    for (const int number : nest.get<&Nest::numbers>()) inner.get<&Implicant::weight>() += number;
    for (bool& flag : nest.get<&Nest::flags>()) flag = !flag;
    const Span<char> info = inner.get<&Implicant::info>();
    inner.get<&Implicant::mark>() = info == inner.get<&Implicant::includes>() || info == "1-0";
    for (char& c : inner.get<&Implicant::includes>()) c ^= 1;
    const auto pages = nest.get<&Nest::pages>();
    for (std::size_t p = 0; p < pages.size(); ++p) {
      if (!pages[p].empty() && !pages[p][0].empty()) pages[p][0][0] = '!';
    }
    const auto goods = nest.get<&Nest::goods>();
    for (std::size_t g = 0; g < goods.size(); ++g)
      goods[g].get<&Priced::cost>() = goods[g].get<&Priced::label>().size();
    nest.get<&Nest::pairs>()[k % 2].get<&Pair::first>() = 7;
  });
}

void edit(Nest& nest, std::size_t k) {
  nest.colour = Colour::green;
  nest.position[2] += nest.code[0];
  nest.inner.weight = std::accumulate(nest.numbers.begin(), nest.numbers.end(), nest.inner.weight);
  nest.flags.flip();
  nest.inner.mark = nest.inner.info == nest.inner.includes || nest.inner.info == "1-0";
  for (char& c : nest.inner.includes) c ^= 1;
  for (auto& page : nest.pages) {
    if (!page.empty() && !page[0].empty()) page[0][0] = '!';
  }
  for (Priced& good : nest.goods) good.cost = static_cast<double>(good.label.size());
  nest.pairs[k % 2].first = 7;
}

TEST_P(Kernels, ChangeEachKindOfFieldAndTheChangesOutlastASet) {
  std::mt19937 random(1);
  std::vector<Nest> nests = many(1000, random, random_nest);
  for (int k = 0; const char* info : {"1-0", "1-", "1-00"}) nests[k++].inner.info = info;
  Records records(nests, device());
  for (const int length : {20, 100'000, 0}) {
    edit(records);
    for (std::size_t k = 0; k < nests.size(); ++k) edit(nests[k], k);
    nests[5].inner.includes.assign(length, 'g');
    records.set_from(nests, std::vector{5});
    ASSERT_TRUE(records.to_vector() == nests) << length;
  }
}

void add(const Records<Implicant>& records, int amount) {
  const auto view = records.view();
  for_each(records.device(), view.size(),
           [=] ROOST_HOST_DEVICE(std::size_t k) { view[k].get<&Implicant::weight>() += amount; });
}

TEST_P(Kernels, RunOnAMixedListWithCapturedConstants) {
  std::vector<Implicant> terms(900, {"01-", "2,3", 1, false});
  on_each({device(), Device::cpu(), device()}, terms.size(), [&](const Part& part) {
    const Records records(part.slice(terms), part.device);
    add(records, 10 * part.index);
    records.copy_to(part.slice(terms));
  });
  for (int k = 0; k < 900; ++k) ASSERT_EQ(terms[k], (Implicant{"01-", "2,3", 1 + k / 300 * 10, false}));
}

__constant__ int amounts[2];

__global__ void add_constants(ListView<Implicant> view) {
  for (std::size_t k = threadIdx.x; k < view.size(); k += blockDim.x)
    view[k].get<&Implicant::weight>() += amounts[0] + amounts[1];
}

TEST_P(Kernels, EachPartHasItsOwnConstantSymbols) {
  std::vector<Implicant> terms(400);
  const auto work = [&](const Part& part) {
    const Records records(part.slice(terms), part.device);
    set_constant(part, amounts, {part.index, 1000});
    for (int k = 0; k < 100; ++k)
      add_constants<<<1, 32, 0, static_cast<cudaStream_t>(part.device.stream())>>>(records.view());
    records.copy_to(part.slice(terms));
  };
  const auto run = [&] { on_each({device(), device(), new_device(), device()}, terms.size(), work); };
  if (!device().is_gpu()) {
    EXPECT_TRUE(refuses<DeviceError>(run, {"cpu (devices[0])", "capture"}));
    return;
  }
  run();
  for (int k = 0; k < 400; ++k) ASSERT_EQ(terms[k].weight, 100 * (k / 100 + 1000));
}

TEST_P(Kernels, ALaunchThatIsRefusedIsReportedWithItsPart) {
  if (!device().is_gpu()) GTEST_SKIP() << "the CPU refuses no launch";
  const Records records(std::vector<Implicant>(1), device());
  const auto work = [&](const Part& part) {
    if (part.index == 1) add_constants<<<1, 5000, 0, static_cast<cudaStream_t>(part.device.stream())>>>(records.view());
  };
  EXPECT_TRUE(
      refuses<DeviceError>([&] { on_each({device(), device()}, 0, work); }, {"cuda:0 (devices[1])", "launching"}));
  add(records, 3);
  EXPECT_EQ(records.to_vector()[0].weight, 3);
}

}  // namespace
}  // namespace roost::test
