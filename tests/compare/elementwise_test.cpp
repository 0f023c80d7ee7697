#include <sys/mman.h>

#include <functional>
#include <numeric>
#include <random>

#include "roost/compare.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Places = std::vector<std::int64_t>;
using enum Relation;

constexpr std::array relations{greater, greater_equal, less, less_equal, equal, not_equal};
constexpr double infinity = std::numeric_limits<double>::infinity(), nan = std::numeric_limits<double>::quiet_NaN();

bool holds(long double a, Relation relation, long double b) {
  return std::array{a > b, a >= b, a < b, a <= b, a == b, a != b}.at(static_cast<std::size_t>(relation));
}

template <class T>
long double key(T value) {
  return value;
}
template <class T>
long double key(std::complex<T> value) {
  return std::abs(std::complex<long double>(value));
}

class Compare : public OnDevice {
 protected:
  Bytes bytes(const Numbers& a, Relation relation, const Operand& b) {
    Bytes out(a.size, 7);
    compare(a, relation, b, out, device());
    return out;
  }

  /// Each value against each, as arrays and as scalars, and against some numbers that the type cannot hold.
  template <class T>
  void check_all_pairs(const std::vector<T>& values) {
    std::vector<T> a, b;
    for (std::size_t k = 0; k < values.size() * values.size(); ++k) {
      a.push_back(values[k / values.size()]);
      b.push_back(values[k % values.size()]);
    }
    for (const Relation relation : relations) {
      const auto check = [&](const Operand& operand, const std::function<long double(std::size_t)>& right) {
        const Bytes found = bytes(a, relation, operand);
        for (std::size_t k = 0; k < a.size(); ++k) {
          ASSERT_EQ(found[k], holds(key(a[k]), relation, right(k)))
              << name(Numbers(a).type) << ": " << key(a[k]) << name(relation) << right(k);
        }
      };
      check(b, [&](std::size_t k) { return key(b[k]); });
      for (const T value : values) check(value, [&](std::size_t) { return key(value); });
      for (const double scalar : {0.1, 2.5, -2.5, 1e-60, 1e60, -1e60, 0x1p63, infinity, -infinity, nan}) {
        check(scalar, [&](std::size_t) { return scalar; });
      }
    }
  }

  template <class... T>
  void check_integers() {
    (check_all_pairs<T>(
         {std::numeric_limits<T>::min(), 0, 2, 3, std::numeric_limits<T>::max() - 1, std::numeric_limits<T>::max()}),
     ...);
  }

  template <class T>
  void check_floating_point() {
    using Limits = std::numeric_limits<T>;
    const T tiny = Limits::denorm_min(), huge = Limits::max() / 8, inf = Limits::infinity(), bad = Limits::quiet_NaN();
    check_all_pairs<T>({0, T{-0.0}, static_cast<T>(0.1), 1, -1, tiny, Limits::max(), inf, -inf, bad});
    const T p = 0.3, q = 0.7;
    check_all_pairs<std::complex<T>>({0,
                                      {3, 4},
                                      {-5, 0},
                                      {p, q},
                                      {q, -p},
                                      {tiny, tiny},
                                      {0, tiny},
                                      {2 * tiny, 0},
                                      {huge, huge},
                                      {huge, 0},
                                      {0, -2 * huge},
                                      {inf, 1},
                                      {1, bad}});
  }
};
ROOST_ON_EACH_DEVICE(Compare);

TEST_P(Compare, TenAgainstTheIndexGivesTenOnesThenZeros) {
  std::vector<float> a(10000, 10), b(a.size()), expected(a.size());
  std::iota(b.begin(), b.end(), 0);
  std::fill_n(expected.begin(), 10, 1);
  EXPECT_EQ(count_where(a, greater, b, device()), 10);
  compare(a, greater, b, a, device());
  EXPECT_EQ(a, expected);
}

TEST_P(Compare, FollowsIeeeAndTrueMagnitudes) {
  check_floating_point<float>();
  check_floating_point<double>();
}

TEST_P(Compare, IntegersAreExact) {
  check_integers<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t,
                 std::uint64_t>();
}

TEST_P(Compare, EveryFormAtOddLengthsAndUnalignedViews) {
  std::mt19937 random(1);
  for (const Memory memory : memories()) {
    for (const int n : {0, 1, 7, 64, 1001, 40003}) {
      const int shift = n % 3;
      std::vector<float> a(n + 3), b(n + 3);
      for (int k = 0; k < n + 3; ++k) a[k] = random() % 5, b[k] = random() % 5;
      Bytes expected(n), packed((n + 7) / 8);
      Places places;
      for (int k = 0; k < n; ++k) {
        expected[k] = a[k + shift] > b[k + 1];
        packed[k / 8] |= expected[k] << k % 8;
        if (expected[k]) places.push_back(k);
      }
      const Placed whole_a(a, memory), whole_b(b, memory);
      const std::span left = whole_a.span().subspan(shift, n), right = whole_b.span().subspan(1, n);

      // Each output lies between two guards.
      const auto check = [&]<class T>(std::vector<T> wanted, const auto& as_marks) {
        const Placed out(std::vector<T>(wanted.size() + shift + 1, T{9}), memory);
        compare(left, greater, right, as_marks(out.span().subspan(shift, wanted.size())), device());
        wanted.insert(wanted.begin(), shift, T{9});
        wanted.push_back(T{9});
        EXPECT_EQ(out.read(), wanted) << n;
      };
      const auto check_types = [&](auto... items) {
        (check(std::vector<decltype(items)>(expected.begin(), expected.end()), std::identity()), ...);
      };
      check_types(std::uint8_t{}, short{}, float{}, double{}, std::complex<float>{}, std::complex<double>{});
      check(packed, [](std::span<std::uint8_t> room) { return PackedBits{room}; });
      EXPECT_EQ(count_where(left, greater, right, device()), std::ssize(places));
      EXPECT_EQ(indices_where(left, greater, right, device()), places);

      packed.insert(packed.begin(), 0xff);
      const Placed listed(Places(places.size()), memory);
      list_bits(Placed(packed, memory).span().subspan(1), listed.span(), device());
      EXPECT_EQ(listed.read(), places);
    }
  }
}

TEST_P(Compare, TheOutputMayOverlapAnInputInAnyWay) {
  constexpr int n = 100000;
  std::vector<double> a(n + 1), expected(n + 1);
  for (int k = 0; k <= n; ++k) a[k] = k % 7;
  for (int k = 0; k < n; ++k) expected[k + 1] = a[k] > 2;
  const Placed shifted = on_device(a);
  compare(shifted.span().first(n), greater, 2, shifted.span().last(n), device());
  EXPECT_EQ(shifted.read(), expected);

  const Placed narrowed = on_device(a);
  compare(narrowed.span().first(n), greater, 2, Marks(narrowed.span().data(), n, NumberType::uint8), device());
  const std::vector<double> result = narrowed.read();
  EXPECT_TRUE(std::equal(expected.begin() + 1, expected.end(), reinterpret_cast<const std::uint8_t*>(result.data())));
}

TEST_P(Compare, MoreThanTwoToThe31Values) {
  constexpr std::int64_t n = (std::int64_t{1} << 31) + 1001;
  // Pages that are only read take no memory.
  void* memory = mmap(nullptr, n, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  madvise(memory, n, MADV_HUGEPAGE);
  const std::span values(static_cast<std::int8_t*>(memory), n);
  const Places places{5, (1 << 30) - 1, 1 << 30, n - 1001, n - 1};
  for (const std::int64_t place : places) values[place] = 1;
  EXPECT_EQ(indices_where(values, greater, 0, device()), places);
  if (device().is_gpu()) {
    const std::shared_ptr<void> copy = allocate(n, Memory::device);
    copy_bytes(copy.get(), memory, n, Memory::device);
    const std::span resident(static_cast<std::int8_t*>(copy.get()), n);
    compare(resident, less, 1, resident, device());
    EXPECT_EQ(count_where(resident, equal, 1, device()), n - std::ssize(places));
  }
  munmap(memory, n);
}

TEST_P(Compare, BinsOfCufftsTypeWithAMarginAndAFloor) {
  struct Float2 {
    float x, y;
  };
  const std::vector<Float2> a{{0, 11}, {9, 0}, {0.09F, 0}, {3e30F, 4e30F}}, b{{1, 0}, {0, 1}, {0, 0}, {4e29F, 0}};
  Bytes out(4);
  compare_bins(a, b, out, {.margin_db = 20, .floor_db = -20}, device());
  EXPECT_EQ(out, (Bytes{1, 0, 0, 1}));
  EXPECT_EQ(bytes(a, greater, b), Bytes(4, 1));
}

TEST_P(Compare, BadArgumentsAreNamed) {
  const std::vector<float> five(5), six(6);
  Bytes out(5, 7);
  EXPECT_TRUE(refuses([&] { compare(five, greater, six, out, device()); }, {"5", "6"}));
  EXPECT_TRUE(refuses([&] { compare(six, greater, six, out, device()); }, {"output has 5", "6"}));
  EXPECT_TRUE(refuses([&] { compare(five, greater, 0, PackedBits{out}, device()); }, {"5 bytes", "need 1"}));
  EXPECT_TRUE(refuses([&] { compare(five, greater, std::vector<double>(5), out, device()); }, {"float32", "float64"}));
  EXPECT_TRUE(refuses([&] { compare(five, greater, std::complex(1.0, 1.0), out, device()); }, {"complex"}));
  EXPECT_TRUE(refuses([&] { list_bits(out, {}, device()); }, {"0 items", "15 bits"}));
  EXPECT_EQ(out, Bytes(5, 7));
}

}  // namespace
}  // namespace roost::test
