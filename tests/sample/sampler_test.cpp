#include "roost/sampler.cuh"

#include <algorithm>
#include <random>
#include <set>

#include "sample/statistics.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Doubles = std::vector<double>;

class Draws : public OnDevice {
 protected:
  Sampler sampler(Numbers weights, std::uint64_t seed = 1) { return Sampler(weights, {.seed = seed}, device()); }
  /// Enough draws for a sampler on this device to build its table.
  std::int64_t many() { return device().is_gpu() ? 1'200'000 : 100'000; }
};
ROOST_ON_EACH_DEVICE(Draws);

/// Over several powers of ten, with zeros first, last and in runs.
Doubles uneven(int size) {
  std::mt19937 random(size);
  std::lognormal_distribution<double> spread(0, 2);
  Doubles weights(size);
  for (int i = 1; i + 1 < size; ++i) weights[i] = i / 40 % 3 == 1 ? 0 : spread(random);
  return weights;
}

TEST_P(Draws, FollowTheWeights) {
  for (const int size : {3, 8, 9, 65, 513, 5000}) {
    EXPECT_TRUE(follows(sampler(uneven(size)).draw(many()), uneven(size))) << size;
  }
  EXPECT_EQ(sampler(std::vector{0.5}).draw(3), std::vector({0, 0, 0}));
  EXPECT_TRUE(follows(sampler(std::vector{1.0F, -0.0F, 3.0F}).draw(900), Doubles{1, 0, 3}));
}

TEST_P(Draws, OfASkewedSamplerFailTheSameTest) {
  const Doubles even(10, 1);
  Doubles skewed = even;
  skewed[3] = 1.1;
  EXPECT_TRUE(follows(sampler(even).draw(100'000), even));
  EXPECT_FALSE(follows(sampler(skewed).draw(100'000), even));
}

TEST_P(Draws, DependOnTheSeedAndThePlaceAlone) {
  for (const Doubles& weights : {uneven(7), uneven(3000), uneven(60'001), Doubles(4096, 1)}) {
    // The first comes from the table, and the others from the tree.
    const std::vector<int> all = sampler(weights, 1ULL << 40).draw(many());
    Sampler in_parts(weights, {.seed = 1ULL << 40}, Device::cpu());
    for (int first = 0; first < 100'000; first += 100) {
      in_parts.append(Doubles{0});
      ASSERT_TRUE(std::ranges::equal(in_parts.draw(100), std::span(all).subspan(first, 100))) << first;
    }
  }
  // The table starts and ends in the middle of a pair of draws.
  Sampler odd = sampler(uneven(3000));
  const int skipped = odd.draw(1)[0];
  std::vector<int> rest = odd.draw(many());
  rest.insert(rest.begin(), skipped);
  EXPECT_TRUE(rest == sampler(uneven(3000)).draw(many() + 1));

  Sampler one = sampler(uneven(3000));
  EXPECT_NE(one.draw(20), one.draw(20));
  EXPECT_NE(sampler(uneven(3000), 1).draw(20), sampler(uneven(3000), 2).draw(20));
  EXPECT_NE(Sampler(uneven(9), {}, device()).seed(), Sampler(uneven(9), {}, device()).seed());
}

TEST_P(Draws, TakeExtremeWeights) {
  const Doubles shape{1, 0, 2, 3, 0, 1, 1, 2, 5, 0};
  for (const double unit : {5e-324, 1e-310, 1e-200, 1e300, 3e307}) {
    Doubles weights = shape;
    for (double& weight : weights) weight *= unit;
    EXPECT_TRUE(follows(sampler(weights).draw(900), shape)) << unit;
    EXPECT_TRUE(follows(sampler(weights).draw(many()), shape)) << unit;
  }
  const std::vector<std::int64_t> large{1LL << 40, 3LL << 40, 0, 1LL << 41};
  EXPECT_TRUE(follows(sampler(large).draw(9000), large));
  const std::vector<std::uint32_t> unsigned_weights{4'000'000'000, 2'000'000'000, 1};
  EXPECT_EQ(sampler(unsigned_weights).total(), 6'000'000'001);
  EXPECT_EQ(sampler(std::vector<std::uint8_t>{200, 0, 100}).weights(), (Doubles{200, 0, 100}));
}

TEST_P(Draws, ReachEveryItemOfMoreThanTwoToThe24) {
  const int size = (1 << 24) + (1 << 22);
  std::vector<int> parts;
  for (const int item : sampler(std::vector<float>(size, 1)).draw(50'000))
    parts.push_back(item / (1 << 22) * 4 + item % 4);
  EXPECT_TRUE(follows(parts, Doubles(20, 1)));
}

TEST_P(Draws, ForgetAHugeWeight) {
  for (const double huge : {1e20, 1.7e308}) {
    for (const double usual : {1.0, 5e-324}) {
      const Doubles weights(100, usual);
      Sampler changed = sampler(weights);
      changed.set(std::vector{17, 18}, Doubles{huge, huge});
      EXPECT_TRUE(
          follows(changed.draw(500), std::vector<int>{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1}));
      changed.set(std::vector{17, 18}, Doubles{0, usual});
      Doubles after = weights;
      after[17] = 0;
      EXPECT_EQ(changed.total(), 99 * usual);
      EXPECT_TRUE(follows(changed.draw(20'000), after));
    }
  }
}

TEST_P(Draws, AfterAMillionChangesAreThoseOfAFreshSampler) {
  std::mt19937 random(4);
  Doubles model = uneven(30'000);
  Sampler changed = sampler(model);
  for (int round = 0, changes = 0; changes < 1'000'000; ++round) {
    const int count = round % 10 < 8 ? 1 + static_cast<int>(random() % 1500) : 60'000;
    std::vector<std::int64_t> items(count);
    Doubles values(count);
    for (int k = 0; k < count; ++k) {
      items[k] = static_cast<std::int64_t>(random() % (k % 4 == 0 ? 5 : model.size()));
      values[k] = std::ldexp(static_cast<double>(random() % 1000) / 7, static_cast<int>(random() % 40));
      model[items[k]] = round % 2 == 0 ? values[k] : model[items[k]] + values[k];
    }
    const Memory memory = memories()[round % memories().size()];
    const Placed placed_items(items, memory);
    const Placed placed_values(values, memory);
    round % 2 == 0 ? changed.set(placed_items.span(), placed_values.span())
                   : changed.add(placed_items.span(), placed_values.span());
    if (round % 7 == 0) {
      changed.append(values);
      model.insert(model.end(), values.begin(), values.end());
    }
    changes += count;
  }
  EXPECT_TRUE(changed.weights() == model);
  Sampler fresh = sampler(model);
  EXPECT_EQ(changed.total(), fresh.total());
  EXPECT_TRUE(changed.draw(many()) == fresh.draw(many()));
}

TEST_P(Draws, FollowAChangeAfterManyDraws) {
  Sampler changed = sampler(Doubles{1, 1, 0});
  EXPECT_TRUE(follows(changed.draw(many()), Doubles{1, 1, 0}));
  changed.add(std::vector{0, 2}, std::vector{-1, 3});
  EXPECT_TRUE(follows(changed.draw(many()), Doubles{0, 1, 3}));
  changed.add(std::vector{1, 1}, std::vector{-5, 6});  // only the result counts
  EXPECT_EQ(changed.weights(), (Doubles{0, 2, 3}));
}

TEST_P(Draws, GrowFromNothing) {
  Sampler growing = sampler({});
  EXPECT_TRUE(growing.draw(0).empty());
  EXPECT_TRUE(refuses([&] { return growing.draw(1); }, {"no weights"}));
  Doubles model;
  for (int i = 0; i < 600; ++i) {
    growing.append(std::vector{i % 5});
    model.push_back(i % 5);
    ASSERT_EQ(growing.total(), std::reduce(model.begin(), model.end()));
  }
  EXPECT_TRUE(follows(growing.draw(50'000), model));
}

TEST_P(Draws, WithoutReplacementAreSuccessiveDraws) {
  // Zeros make the draws a small share of the items, which takes another method. A heavy item needs a second run of it
  // or, among fewer items, both methods.
  for (const auto& [first, size] : {std::pair{1.0, 5}, {1e6, 5}, {1.0, 400}, {1e6, 400}, {1e6, 2000}}) {
    Doubles w{first, 2, 0, 3, 6};
    w.resize(size);
    const double total = std::reduce(w.begin(), w.end());
    std::map<std::vector<int>, double> exact;
    for (int code = 0; code < 125; ++code) {
      const int a = code / 25;
      const int b = code / 5 % 5;
      const int c = code % 5;
      if (a != b && a != c && b != c) exact[{a, b, c}] = w[a] * w[b] / (total - w[a]) * w[c] / (total - w[a] - w[b]);
    }
    Sampler distinct = sampler(w);
    std::map<std::vector<int>, double> counts;
    for (int trial = 0; trial < 2000; ++trial) ++counts[distinct.draw_distinct(3)];
    EXPECT_TRUE(follows(counts, exact));
    EXPECT_EQ(distinct.weights(), w);
  }
}

TEST_P(Draws, OfManyDistinctItemsAreInTheOrderOfTheirClocks) {
  for (const int size : {1001, 150'001}) {
    for (const Doubles& weights : {uneven(size), Doubles(size, 1e-300)}) {
      std::vector<std::pair<double, int>> clocks;
      for (int i = 0; i < size; ++i) {
        const double u = std::ldexp(static_cast<double>(detail::bits_of_draw(1, i) >> 12 | 1), -52);
        if (weights[i] > 0) clocks.emplace_back(-std::log(u) / weights[i], i);
      }
      std::ranges::sort(clocks);
      for (const std::size_t count : {clocks.size() / 10, clocks.size() * 9 / 10, clocks.size()}) {
        EXPECT_TRUE(std::ranges::equal(sampler(weights).draw_distinct(static_cast<std::int64_t>(count)),
                                       std::span(clocks).first(count), {}, {}, &std::pair<double, int>::second))
            << count << " of " << size;
      }
    }
  }
}

TEST_P(Draws, WithoutReplacementCanTakeEveryPositiveWeight) {
  Doubles halving(2000);
  for (int i = 0; i < 2000; ++i) halving[i] = std::ldexp(1, 1023 - i * 2097 / 1999);
  Doubles sparse = halving;
  sparse.resize(20'000);
  for (const Doubles& weights : {uneven(20'000), halving, sparse}) {
    std::vector<int> positive;
    for (int i = 0; i < std::ssize(weights); ++i) {
      if (weights[i] > 0) positive.push_back(i);
    }
    Sampler distinct = sampler(weights);
    std::vector<int> all = distinct.draw_distinct(std::ssize(positive));
    EXPECT_TRUE(all == Sampler(weights, {.seed = 1}, Device::cpu()).draw_distinct(std::ssize(positive)));
    std::ranges::sort(all);
    EXPECT_TRUE(all == positive);
    EXPECT_TRUE(distinct.weights() == weights);
  }
}

TEST_P(Draws, RefuseBadWeights) {
  for (const double bad : Doubles{-1, NAN, INFINITY}) {
    Doubles weights = uneven(50'000);
    weights[41'003] = weights[49'999] = bad;
    EXPECT_TRUE(refuses([&] { return sampler(weights); }, {"weights[41003] is"}));
  }
  EXPECT_TRUE(refuses([&] { return sampler(std::vector{3, -2}); }, {"weights[1] is -2"}));
  EXPECT_TRUE(refuses([&] { return sampler(Doubles(5)).draw(1); }, {"weights[0] to weights[4]", "zero"}));
  EXPECT_TRUE(refuses([&] { return sampler(std::vector<std::complex<double>>(2)); }, {"weights must be real"}));
  const double weight = 1;
  EXPECT_TRUE(refuses([&] { return sampler(std::span(&weight, max_items + 1)); }, {"limit"}));
}

TEST_P(Draws, ACallThatIsRefusedChangesNothing) {
  const Doubles weights{1, 0, 2, 4};
  Sampler kept = sampler(weights);
  EXPECT_TRUE(refuses([&] { kept.set(std::vector{0, 4}, Doubles{5, 5}); }, {"items[1] is 4", "4 weights"}));
  EXPECT_TRUE(refuses([&] { kept.set(std::vector{0, 1}, Doubles{5, NAN}); }, {"weights[1] is nan"}));
  EXPECT_TRUE(refuses([&] { kept.set(std::vector{0}, Doubles{5, 5}); }, {"length 2", "1 items"}));
  EXPECT_TRUE(refuses([&] { kept.add(std::vector{0, -1}, Doubles{5, 5}); }, {"items[1] is -1"}));
  EXPECT_TRUE(refuses([&] { kept.add(std::vector{2, 0, 2}, Doubles{-1, 1, -2}); }, {"amounts[2]", "item 2 at -1"}));
  EXPECT_TRUE(refuses([&] { kept.append(Doubles{1, 1, 1, 1, 1, 1, -3}); }, {"weights[6] is -3"}));
  std::vector<int> many_items(9000, 1);
  many_items[8000] = 77;
  EXPECT_TRUE(refuses([&] { kept.set(many_items, many_items); }, {"items[8000] is 77"}));
  EXPECT_TRUE(refuses([&] { return kept.draw_distinct(4); }, {"4 distinct", "only 3 weights are positive"}));
  EXPECT_TRUE(refuses([&] { return kept.draw_distinct(5); }, {"5 distinct", "4 weights"}));
  EXPECT_TRUE(refuses([&] { return kept.draw(-1); }, {"-1"}));
  EXPECT_EQ(kept.weights(), weights);
  kept.append(Doubles(99));
  EXPECT_TRUE(refuses([&] { return kept.draw_distinct(4); }, {"4 distinct", "only 3 weights are positive"}));
  EXPECT_EQ(kept.draw(50), sampler(weights).draw(50));
}

TEST_P(Draws, SurviveTooLittleMemoryAtAnyAllocation) {
  Doubles weights = uneven(2000);
  weights[7] = 1e9;  // so that the draws take both methods
  int refusals = 0;
  for (std::size_t limit = 19'000; limit < 60'000; limit += 1000) {
    const Device small = new_device({.memory_limit = limit});
    {
      Sampler tight(on_device(weights).span(), {.seed = 1}, small);
      try {
        EXPECT_EQ(tight.draw_distinct(60), sampler(weights).draw_distinct(60));
        tight.append(Doubles{0});
      } catch (const MemoryError&) {
        ++refusals;
        EXPECT_TRUE(tight.weights() == weights);
      }
    }
    EXPECT_EQ(small.memory().held, 0U);
  }
  EXPECT_GT(refusals, 5);
}

TEST_P(Draws, AreTheSameOnSeveralDevices) {
  const Doubles weights = uneven(5000);
  for (const std::vector<Device>& list : {std::vector{device(), device(), Device::cpu()}, {Device::cpu(), device()}}) {
    Sampler one = sampler(weights);
    Sampler several(on_device(weights).span(), {.seed = 1}, list);
    for (Sampler* each : {&one, &several}) {
      each->set(on_device(std::vector{0, 7}).span(), on_device(Doubles{300, 0}).span());
      each->add(std::vector{0}, std::vector{1});
      each->append(Doubles{900});
      EXPECT_TRUE(refuses([&] { each->set(std::vector{-1}, Doubles{1}); }, {"items[0]"}));
    }
    EXPECT_EQ(several.draw(2), one.draw(2));
    EXPECT_EQ(several.draw_distinct(100), one.draw_distinct(100));
    const Placed out = on_device(std::vector<int>(30'001));
    several.draw(out.span());
    EXPECT_TRUE(out.read() == one.draw(30'001));
    const Placed whole = on_device(Doubles(5001));
    several.weights(whole.span());
    EXPECT_TRUE(whole.read() == one.weights());
  }
  EXPECT_TRUE(refuses([&] { return Sampler(weights, {}, std::vector<Device>()); }, {"empty"}));
}

}  // namespace
}  // namespace roost::test
