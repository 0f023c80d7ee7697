#include "workloads/workload.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "support/errors.hpp"

namespace roost::workloads {
namespace {

double check_sum(const Workload& workload, int step) {
  const std::vector<double> values = workload.values(step);
  double sum = 0;
  for (std::size_t k = 0; k < values.size(); ++k) sum += std::abs(values[k]) * workload.rhs()[workload.column()[k]];
  return sum;
}

TEST(Workloads, MatchTheSystemsThatThePeersWereTimedOn) {
  struct Case {
    Kind kind;
    int side;
    std::array<double, 2> sum;
  };
  for (const Case& c :
       {Case{Kind::heat3d, 40, {5.252030952e5, 7.507180264e5}}, Case{Kind::heat2d, 250, {4.598165342e5, 6.219886938e5}},
        Case{Kind::mesh3d, 40, {8.395761058e5, 1.188650645e6}},
        Case{Kind::flow3d, 40, {7.139481889e5, 9.394631201e5}}}) {
    const Workload workload(c.kind, c.side);
    for (const int step : {0, 1}) EXPECT_NEAR(check_sum(workload, step) / c.sum[step], 1, 1e-9) << name(c.kind);
  }
}

void expect_changes_are_differences(const Workload& workload) {
  for (int step = 1; step <= 10; ++step) {
    const std::vector<double> before = workload.values(step - 1);
    const std::vector<double> after = workload.values(step);
    Changes expected;
    for (std::size_t k = 0; k < after.size(); ++k) {
      if (before[k] == after[k]) continue;
      expected.positions.push_back(static_cast<int>(k));
      expected.values.push_back(after[k]);
    }
    const Changes changes = workload.changes(step);
    EXPECT_EQ(changes.positions, expected.positions);
    EXPECT_EQ(changes.values, expected.values);
  }
}

TEST(Workloads, ChangesAreExactlyTheValuesThatDiffer) {
  for (const Kind kind : all_kinds) {
    for (const int side : {1, 5, 19}) {
      expect_changes_are_differences(Workload(kind, side));
      expect_changes_are_differences(Workload(kind, side, Numbering::random));
    }
  }
}

TEST(Workloads, RandomNumberingPermutesTheSameSystem) {
  const Workload standard(Kind::flow3d, 21);
  const Workload shuffled(Kind::flow3d, 21, Numbering::random);
  EXPECT_NEAR(check_sum(shuffled, 1) / check_sum(standard, 1), 1, 1e-12);
  double distance = 0;
  for (int row = 0; row < shuffled.rows(); ++row) {
    const auto first = shuffled.column().begin() + shuffled.row_start()[row];
    const auto last = shuffled.column().begin() + shuffled.row_start()[row + 1];
    ASSERT_TRUE(std::is_sorted(first, last));
    distance += *(last - 1) - *first;
  }
  EXPECT_GT(distance / shuffled.rows(), 0.6 * shuffled.rows());
}

TEST(Workloads, AStretchIsThoseRowsOfTheWhole) {
  for (const Kind kind : all_kinds) {
    const int side = side_for(kind, 60000);
    const Workload whole(kind, side);
    for (const Range rows : {Range{0, 100}, {20001, 17000}, {30000, 0}, {whole.rows() - 5000, 5000}}) {
      const Workload part(kind, side, Numbering::standard, rows);
      const auto entries = [&](const auto& all) {
        return std::vector(all.begin() + whole.row_start()[rows.first],
                           all.begin() + whole.row_start()[rows.first + rows.length]);
      };
      EXPECT_EQ(part.column(), entries(whole.column()));
      EXPECT_EQ(part.values(1), entries(whole.values(1)));
      EXPECT_TRUE(std::ranges::equal(part.rhs(), std::span(whole.rhs()).subspan(rows.first, rows.length)));
      expect_changes_are_differences(part);
    }
  }
}

TEST(Workloads, ResidualIsRelativeToTheRightHandSide) {
  const Workload cell(Kind::heat2d, 1);
  const std::vector<double> values = cell.values(0);
  EXPECT_NEAR(cell.residual(values, std::vector{0.75 * cell.rhs()[0] / values[0]}), 0.25, 1e-15);
}

TEST(Workloads, RefuseSidesOutOfRange) {
  EXPECT_TRUE(test::refuses<std::invalid_argument>([] { return Workload(Kind::heat3d, 0); }, {"at least 1"}));
  EXPECT_TRUE(test::refuses<std::invalid_argument>([] { return Workload(Kind::heat3d, 675); }, {"675", "2^31"}));
  EXPECT_TRUE(test::refuses<std::invalid_argument>([] { return Workload(Kind::mesh3d, 2000000000); }, {"2^31"}));
}

}  // namespace
}  // namespace roost::workloads
