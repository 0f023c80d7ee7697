#include <atomic>

#include "records/samples.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Ints = std::vector<int>;

class RecordsOn : public OnDevice {
 protected:
  std::mt19937 random{1};
};
ROOST_ON_EACH_DEVICE(RecordsOn);

TEST_P(RecordsOn, EmptyStringsNulsAndUtf8ComeBack) {
  const std::vector<Implicant> records{
      {"", "", 0, false}, {std::string("a\0b\0", 4), "größer ≥ 🐔", -1, true}, {"", "x", 2, true}};
  const Records stored(records, device());
  EXPECT_EQ(stored.size(), 3U);
  EXPECT_EQ(stored.to_vector(), records);
  EXPECT_EQ(Records(std::vector<Implicant>(5), device()).to_vector(), std::vector<Implicant>(5));
}

TEST_P(RecordsOn, NestedRecordsComeBack) {
  for (const std::size_t count : {0, 1, 65, 5000}) {
    const std::vector<Nest> records = many(count, random, random_nest);
    EXPECT_TRUE(Records(records, device()).to_vector() == records) << count;
  }
}

// The host's side is a few strings that are picked again and again, which saves most of the time and memory.
TEST_P(RecordsOn, MoreThanFourGigabytesOfTextComeBack) {
  if (std::getenv("ROOST_LARGE_TESTS") == nullptr) GTEST_SKIP() << "this takes 4.3 GB; set ROOST_LARGE_TESTS";
  using namespace detail::records;
  std::vector<std::string> texts(7);
  for (int k = 0; k < 7; ++k) texts[k] = random_bytes(random) + std::string(1 << 16, 'a' + k) + "end";
  std::vector<std::int64_t> picks(66'000);
  for (std::int64_t& pick : picks) pick = static_cast<int>(random() % 7);
  Source source = source_of<std::string>(texts);
  source.picks = picks.data();
  source.count = picks.size();
  std::vector<ColumnType> types;
  describe<std::string>(types, -1);
  const Store store(types, source, device());

  std::atomic<std::size_t> right_bytes = 0, bytes = 0;
  store.read(nullptr, picks.size(), [&](const Column* columns, std::size_t first, std::size_t last) {
    for (std::string text; first < last; ++first) {
      unpack(text, columns, static_cast<std::int64_t>(first));
      bytes += texts[picks[first]].size();
      right_bytes += text == texts[picks[first]] ? text.size() : 0;
    }
  });
  EXPECT_EQ(right_bytes, bytes);
  EXPECT_GT(bytes, std::size_t{1} << 32);
}

TEST_P(RecordsOn, OneHugeRecordMayLieAmongManySmallOnes) {
  std::vector<Implicant> records = many(200'000, random, random_implicant);
  records[70'000].includes.assign(9'000'001, 'x');
  EXPECT_TRUE(Records(records, device()).to_vector() == records);
}

TEST_P(RecordsOn, ChangesGrowAndShrinkListsAndMemoryStaysBounded) {
  std::vector<Nest> records = many(300, random, random_nest);
  Records stored(records, device());
  const std::size_t held = device().memory().held;
  for (int round = 0; round < 200; ++round) {
    Ints positions(random() % 40);
    for (int& position : positions) position = static_cast<int>(random() % records.size());
    const std::vector<Nest> fresh = many(positions.size(), random, random_nest);
    for (std::size_t k = 0; k < fresh.size(); ++k) records[positions[k]] = fresh[k];
    if (round % 2 == 0) {
      stored.set(on_device(positions).span(), fresh);
    } else {
      stored.set_from(records, std::vector<std::int64_t>(positions.begin(), positions.end()));
    }
    const std::vector<Nest> some = stored.get(positions);
    for (std::size_t k = 0; k < some.size(); ++k) ASSERT_TRUE(some[k] == records[positions[k]]) << round;
    ASSERT_TRUE(round % 20 != 19 || stored.to_vector() == records) << round;
  }
  EXPECT_LT(device().memory().held, 4 * held);
}

TEST_P(RecordsOn, OnlyTheNamedRecordsAreSent) {
  std::vector<Implicant> records(3, {"old", "", 1, false});
  Records stored(records, device());
  std::vector<Implicant> expected = records;
  records.assign(3, {std::string(100'000, 'n'), "new", 2, true});
  expected[1] = records[1];
  stored.set_from(records, Ints{1});
  EXPECT_TRUE(stored.to_vector() == expected);
}

TEST_P(RecordsOn, MembersThatAreNotListedStayOnTheHost) {
  const Records stored(std::vector<Priced>{{"tea", 2.5}}, device());
  std::vector<Priced> back(1);
  const char* const note = back[0].note = "mine";
  stored.copy_to(back);
  EXPECT_EQ(std::tuple(back[0].label, back[0].cost, back[0].note), std::tuple("tea", 2.5, note));
}

TEST_P(RecordsOn, ABadCallChangesNothing) {
  const std::vector<Implicant> records = many(10, random, random_implicant);
  const Device small = new_device({.memory_limit = 100'000});
  {
    Records stored(records, small);
    std::vector<Implicant> two(2);
    EXPECT_TRUE(refuses([&] { stored.set(Ints{0, 10}, two); }, {"positions[1] is 10", "10 records"}));
    EXPECT_TRUE(refuses([&] { stored.set(Ints{0}, two); }, {"1 positions", "2 records"}));
    EXPECT_TRUE(refuses([&] { stored.set_from(two, Ints{0}); }, {"has 2", "10"}));
    EXPECT_TRUE(refuses([&] { return stored.get(Ints{-1}); }, {"positions[0] is -1"}));
    EXPECT_TRUE(refuses([&] { stored.copy_to(two); }, {"room for 2", "10"}));
    for (const int length : {200'000, 40'000}) {
      two[1].includes.assign(length, 'x');
      EXPECT_THROW(stored.set(Ints{0, 1}, two), MemoryError);
    }
    EXPECT_EQ(stored.to_vector(), records);
    EXPECT_THROW(Records(std::vector<Implicant>(10'000), small), MemoryError);
  }
  EXPECT_EQ(small.memory().held, 0U);
}

}  // namespace
}  // namespace roost::test
