#include <algorithm>
#include <random>

#include "roost/search.cuh"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Search = OnDevice;
ROOST_ON_EACH_DEVICE(Search);

template <class T>
std::vector<int> standard_intervals(const std::vector<T>& keys, const std::vector<T>& queries, Side side) {
  std::vector<int> intervals;
  intervals.reserve(queries.size());
  const T* first = keys.data();
  const T* last = first + keys.size();
  for (const T query : queries) {
    intervals.push_back(
        (side == Side::left ? std::lower_bound(first, last, query) : std::upper_bound(first, last, query)) - first);
  }
  return intervals;
}

/// Asks for the type's extremes, and for keys and their neighbours.
template <class T>
void expect_standard(std::vector<T> keys, const Device& device) {
  using Limits = std::numeric_limits<T>;
  std::sort(keys.data(), keys.data() + keys.size());
  std::vector<T> queries{Limits::lowest(), Limits::max(), 0, Limits::infinity(), Limits::denorm_min()};
  for (std::size_t k = 0; k < keys.size(); k += keys.size() / 700 + 1) {
    const T key = keys[k];
    if constexpr (std::is_integral_v<T>) {
      queries.insert(queries.end(),
                     {key, T(key - (key > Limits::lowest())), T(key + (key < Limits::max())), T(key / 2)});
    } else {
      queries.insert(queries.end(),
                     {key, std::nextafter(key, Limits::lowest()), std::nextafter(key, Limits::max()), -key});
    }
  }
  const SearchIndex index(keys, device);
  for (const Side side : {Side::left, Side::right}) {
    const std::vector<int> expected = standard_intervals(keys, queries, side);
    EXPECT_EQ(index.search(queries, side), expected) << keys.size() << " keys of " << name(index.keys().type);
    EXPECT_EQ(search(keys, queries, {.side = side}, device), expected) << keys.size() << " keys, without an index";
  }
}

template <class T>
void expect_standard_on_each_spread(const Device& device) {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(3);
  std::uniform_real_distribution<double> u;
  const double top = std::min<double>(Limits::max(), 1e300) / 2;
  const std::vector<std::function<T()>> spreads{
      [&] { return T(u(random) * top); },
      [&] { return T(random() % 5); },
      [&] { return T(std::pow(top, u(random))); },
      [&] { return T(random() % 2 ? Limits::lowest() + random() % 900 : Limits::max() - random() % 900); },
      [&] { return T(random() % 50 ? random() % 3000 : Limits::max() / 2); },
      [&] { return T(Limits::denorm_min() * (random() % 100)); },
      [&] { return std::array<T, 4>{T(-0.0), T(0), Limits::infinity(), T(0 - Limits::infinity())}[random() % 4]; }};
  for (const auto& spread : spreads) {
    for (const int size : {0, 1, 2, 3, 64, 257, 5000}) {
      std::vector<T> keys(size);
      std::ranges::generate(keys, spread);
      expect_standard(keys, device);
    }
  }
}

TEST_P(Search, AgreesWithTheStandardLibraryForEachTypeAndSpread) {
  expect_standard_on_each_spread<std::int32_t>(device());
  expect_standard_on_each_spread<std::uint32_t>(device());
  expect_standard_on_each_spread<std::int64_t>(device());
  expect_standard_on_each_spread<std::uint64_t>(device());
  expect_standard_on_each_spread<float>(device());
  expect_standard_on_each_spread<double>(device());
}

TEST_P(Search, TakesManyKeysAndQueriesInEachKindOfMemory) {
  // Key i is 3 i, so that the answers are known without a search.
  std::vector<int> keys(2'500'000);
  std::vector<int> queries(1'100'000);
  std::vector<std::int64_t> expected(queries.size());
  for (int i = 0; int& key : keys) key = 3 * i++;
  for (std::size_t k = 0; k < queries.size(); ++k) {
    queries[k] = static_cast<int>(k * 2654435761U % 7'499'990);
    expected[k] = (queries[k] + 2) / 3;
  }
  for (const Memory memory : memories()) {
    const Placed out(std::vector<std::int64_t>(queries.size(), -1), memory);
    roost::search(Placed(keys, memory).span(), Placed(queries, memory).span(), out.span(), {}, device());
    EXPECT_TRUE(out.read() == expected);
  }
}

TEST_P(Search, PutsNanAfterEveryKey) {
  std::vector<double> keys(3000);
  for (int i = 0; double& key : keys) key = std::exp(i++ / 10.0);
  keys.back() = INFINITY;
  const std::vector<double> queries{NAN, -NAN};
  for (const Side side : {Side::left, Side::right}) {
    EXPECT_EQ(search(keys, queries, {.side = side}, device()), std::vector({3000, 3000}));
    EXPECT_EQ(SearchIndex(keys, device()).search(queries, side), std::vector({3000, 3000}));
  }
}

TEST_P(Search, ComparesMixedTypesExactly) {
  const SearchIndex whole(std::vector{-4, 1, 3}, device());
  EXPECT_EQ(whole.search(std::vector{-4.5, 0.5, 1.0, 1.5}), std::vector({0, 1, 1, 2}));
  EXPECT_EQ(whole.search(std::vector{-(1LL << 32), (1LL << 32) + 1}), std::vector({0, 3}));
  EXPECT_EQ(whole.search(std::vector{4'000'000'000U}), std::vector{3});
  EXPECT_EQ(search(std::vector{0.1F}, std::vector{0.1}, {.side = Side::right}, device()), std::vector{0});
  EXPECT_EQ(search(std::vector{5ULL, ~0ULL}, std::vector{6}, {}, device()), std::vector{1});
}

TEST_P(Search, AnIndexKeepsItsOwnKeys) {
  std::vector keys{1, 3, 5};
  const SearchIndex index(keys, device());
  keys = {7, 8, 9};
  EXPECT_EQ(index.search(std::vector{4}), std::vector{2});
}

TEST_P(Search, RefusesBadInput) {
  const std::vector<float> query{1};
  for (const int place : {1, 512, 1027, 2999}) {
    std::vector<float> keys(3000, 5);
    keys[place] = 4;
    const std::string item = "keys[" + std::to_string(place) + "] is ";
    EXPECT_TRUE(refuses([&] { return search(keys, query, {}, device()); }, {item + "4", "sort"}));
    keys[place] = NAN;
    EXPECT_TRUE(refuses([&] { return SearchIndex(keys, device()); }, {item + "nan"}));
  }
  EXPECT_TRUE(refuses([&] { return SearchIndex(std::vector{NAN}, device()); }, {"keys[0] is nan"}));
  const SearchIndex index(std::vector{1, 2}, device());
  EXPECT_TRUE(refuses([&] { return index.search(std::vector{1ULL, 1ULL << 63}); }, {"queries[1]", "int64"}));
  EXPECT_TRUE(refuses([&] { return search(std::vector{1LL << 60}, query, {}, device()); }, {"keys[0]", "float64"}));
  EXPECT_TRUE(refuses([&] { return search(std::vector{1ULL}, std::vector{-1}, {}, device()); }, {"queries[0]"}));
  EXPECT_TRUE(refuses([&] { return index.view<double>(); }, {"int32", "float64"}));
  std::vector<int> out(3);
  EXPECT_TRUE(refuses([&] { index.search(std::vector{1}, out); }, {"out has length 3", "1 queries"}));
  EXPECT_TRUE(refuses([&] { return SearchIndex(std::span(out.data(), max_items + 1), device()); }, {"limit"}));
}

TEST_P(Search, TakesNarrowIntegersButNoComplexNumbers) {
  const std::vector<std::int8_t> keys{-100, -1, 100};
  const std::vector<std::uint16_t> queries{0, 100, 60'000};
  EXPECT_EQ(search(keys, queries, {}, device()), std::vector({2, 2, 3}));
  EXPECT_EQ(SearchIndex(keys, device()).search(keys, Side::right), std::vector({1, 2, 3}));
  const std::vector<std::complex<float>> complex(2);
  EXPECT_TRUE(refuses([&] { return search(keys, complex, {}, device()); }, {"queries must be real", "complex64"}));
  EXPECT_TRUE(refuses([&] { return SearchIndex(complex, device()); }, {"keys must be real"}));
}

}  // namespace
}  // namespace roost::test
