// Search and draws inside a caller's kernels.
#include <algorithm>

#include "roost/sampler.cuh"
#include "roost/search.cuh"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using CallersKernels = OnDevice;
ROOST_ON_EACH_DEVICE(CallersKernels);

struct Find {
  SearchView<float> index;
  int* out;
  ROOST_HOST_DEVICE void operator()(std::size_t i) const {
    const float query = static_cast<float>(i / 2) - 5;
    out[i] = i % 2 ? interval_of(index, query, Side::right) : interval_of(index.key, index.size, query);
  }
};

TEST_P(CallersKernels, FindIntervals) {
  std::vector<float> keys;
  for (int i = 0; i < 900; ++i) keys.push_back(static_cast<float>(i * i / 400));
  const SearchIndex index(keys, device());
  std::vector<int> expected;
  for (float query = -5; query < 2100; ++query) {
    expected.push_back(std::lower_bound(keys.begin(), keys.end(), query) - keys.begin());
    expected.push_back(std::upper_bound(keys.begin(), keys.end(), query) - keys.begin());
  }
  const Placed<int> out = on_device(std::vector<int>(expected.size()));
  for_each(device(), expected.size(), Find{index.view<float>(), out.span().data()});
  EXPECT_EQ(out.read(), expected);
}

struct Draw {
  SamplerView sampler;
  int* out;
  ROOST_HOST_DEVICE void operator()(std::size_t k) const { out[k] = draw(sampler, k); }
};

TEST_P(CallersKernels, MakeTheSamplersOwnDraws) {
  std::vector<double> weights;
  for (int i = 0; i < 5000; ++i) weights.push_back(i % 7 / 3.0);
  const SamplerOptions options{.seed = 0x123456789abcdef};
  Sampler plain(weights, options, Device::cpu());
  Sampler lent(weights, options, device());
  EXPECT_EQ(lent.draw(10), plain.draw(10));
  const Placed<int> out = on_device(std::vector<int>(3000));
  for_each(device(), 3000, Draw{lent.view(3000), out.span().data()});
  EXPECT_EQ(out.read(), plain.draw(3000));
  EXPECT_EQ(lent.draw(10), plain.draw(10));
}

}  // namespace
}  // namespace roost::test
