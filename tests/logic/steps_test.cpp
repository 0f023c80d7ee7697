// The steps that small functions seldom reach from outside.
#include <omp.h>

#include <bit>
#include <numeric>

#include "logic/branch_and_bound.hpp"
#include "logic/brute_force.hpp"
#include "logic/cover.hpp"
#include "logic/primes.hpp"
#include "logic/reshape.hpp"
#include "logic/truth_table.hpp"
#include "support/errors.hpp"

namespace roost::test {
namespace {

using namespace detail::logic;

class LogicSteps : public testing::Test {
 protected:
  std::function<void()> no_poll;
  Clock clock{no_poll};
  Deadline never{&clock};
  std::mt19937 random{3};

  Chart random_chart(int rows, int columns) {
    Chart chart;
    for (int row = 0; row < rows; ++row) {
      std::set<int> own;
      for (const std::size_t size = 2 + random() % 3; own.size() < size;)
        own.insert(static_cast<int>(random() % columns));
      chart.rows.item.insert(chart.rows.item.end(), own.begin(), own.end());
      chart.rows.close();
    }
    chart.columns = chart.rows.transposed(columns);
    return chart;
  }
};

bool is_cover(const Chart& chart, const std::vector<int>& columns) {
  std::set<int> rows;
  for (const int column : columns) rows.insert(chart.columns[column].begin(), chart.columns[column].end());
  return std::ssize(rows) == chart.rows.count();
}

std::size_t fewest_of_all_subsets(const Chart& chart) {
  std::vector<unsigned> rows(chart.rows.count());
  for (int row = 0; row < chart.rows.count(); ++row) {
    for (const int column : chart.rows[row]) rows[row] |= 1U << column;
  }
  int fewest = chart.columns.count();
  for (unsigned subset = 0; subset < 1U << chart.columns.count(); ++subset) {
    const unsigned* row = rows.data();
    const unsigned* end = row + rows.size();
    while (row != end && (*row & subset) != 0) ++row;
    if (row == end) fewest = std::min(fewest, std::popcount(subset));
  }
  return fewest;
}

TEST_F(LogicSteps, TheExactSearchNeedsNoGoodCoverToStartFrom) {
  for (int round = 0; round < 150; ++round) {
    const Chart chart = random_chart(10 + round % 60, 14);
    const std::size_t fewest = fewest_of_all_subsets(chart);
    std::vector<int> best(14);
    std::iota(best.begin(), best.end(), 0);
    BranchAndBound search(chart);
    while (search.lower_bound(best.size()) < best.size()) {
      ASSERT_LE(search.lower_bound(best.size()), fewest);
      search.advance(1000, best, never);
    }
    EXPECT_EQ(best.size(), fewest);
    EXPECT_TRUE(is_cover(chart, best));

    const Cover cover = smallest_cover(chart, never);
    EXPECT_EQ(cover.columns.size(), fewest);
    EXPECT_EQ(cover.lower_bound, fewest);
    EXPECT_TRUE(is_cover(chart, cover.columns));
  }
}

TEST_F(LogicSteps, ThreadsDoNotChangeTheCover) {
  const Chart chart = random_chart(240, 80);
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const Cover alone = smallest_cover(chart, never);
  omp_set_num_threads(3);
  const Cover together = smallest_cover(chart, never);
  omp_set_num_threads(threads);
  EXPECT_EQ(alone.columns, together.columns);
}

TEST_F(LogicSteps, ConsensusFindsEveryPrime) {
  for (int round = 0; round < 120; ++round) {
    LogicFunction function =
        random_function(random, 1 + round % 6, round % 20 == 0 ? 70 : 1 + round % 5, 1 + round % 17);
    function.rest = Truth::off;
    function.inverted.clear();
    EXPECT_EQ(spelt(*consensus_primes(function, 1 << 30, never)), BruteForce(function).primes);
  }
  EXPECT_FALSE(consensus_primes(half_full(8), 100, never));
}

TEST_F(LogicSteps, ReshapingKeepsTheCoverRightAndItsBoundTrue) {
  std::size_t found = 0, fewest = 0;
  for (int round = 0; round < 60; ++round) {
    const LogicFunction function = random_function(random, 3 + round % 4, 1 + round % 3, 14);
    const Specification specification(function);
    Cubes cover = first_cover(specification, never);
    ASSERT_TRUE(covers(cover, function));
    const std::size_t bound = improve(specification, cover, 2000, never);
    make_sparse(specification, cover, false, never);
    ASSERT_TRUE(covers(cover, function));
    const std::size_t exact = minimize(function).cover.size();
    EXPECT_LE(bound, exact);
    found += cover.size();
    fewest += exact;
  }
  EXPECT_LE(found, fewest + fewest / 50);
}

TEST_F(LogicSteps, TheGreedyCoverIsRightAndNearTheMinimum) {
  std::size_t found = 0, fewest = 0;
  for (int round = 0; round < 40; ++round) {
    const LogicFunction function = random_function(random, round % 10, 1 + round % 3, 30);
    const Minimized exact = minimize(function);
    const Cubes cover = *greedy_cover(function, *exact.primes, never);
    EXPECT_TRUE(covers(cover, function));
    found += cover.size();
    fewest += exact.cover.size();
  }
  EXPECT_LE(found, fewest + fewest / 3);
}

TEST_F(LogicSteps, VerificationRefusesExactlyTheWrongCovers) {
  int wrong = 0;
  for (int round = 0; round < 200; ++round) {
    const LogicFunction function = random_function(random, 8, 2, 90);
    const Cubes right = minimize(function).cover;
    Cubes changed(8, 2);
    for (std::size_t k = 0, odd = random() % right.size(); k < right.size(); ++k) {
      std::string inputs = right.input_text(k);
      if (k == odd) inputs[random() % 8] = "01-"[random() % 3];
      changed.add(inputs, right.output_text(k));
    }
    const auto verify = [&] { Specification(function).verify(changed, never); };
    const bool refused = refuses<Error>(verify, {"the cover is wrong"});
    EXPECT_NE(refused, static_cast<bool>(covers(changed, function)));
    wrong += refused ? 1 : 0;
  }
  EXPECT_GT(wrong, 50);
}

}  // namespace
}  // namespace roost::test
