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

/// Σ bᵢ Aᵢⱼ bⱼ², which no renumbering changes.
double form_of_parts(Kind kind, int side, Numbering numbering, int count) {
  std::vector<Workload> parts;
  std::vector<double> b;
  for (int index = 0; index < count; ++index) {
    const Workload& part = parts.emplace_back(kind, side, numbering, Part{index, count});
    b.insert(b.end(), part.rhs().begin(), part.rhs().end());
  }
  double sum = 0;
  for (const Workload& part : parts) {
    const std::vector<double> values = part.values(1);
    for (int row = 0; row < part.rows(); ++row) {
      for (int k = part.row_start()[row]; k < part.row_start()[row + 1]; ++k) {
        sum += part.rhs()[row] * values[k] * std::pow(b.at(part.column()[k]), 2);
      }
    }
  }
  return sum;
}

TEST(Workloads, PartsMakeUpTheSameSystem) {
  for (const Kind kind : all_kinds) {
    for (const int side : {2, side_for(kind, 40000)}) {
      const double whole = form_of_parts(kind, side, Numbering::standard, 1);
      for (const int count : {2, 7, 12}) {
        EXPECT_NEAR(form_of_parts(kind, side, Numbering::standard, count) / whole, 1, 1e-10) << name(kind);
      }
      EXPECT_NEAR(form_of_parts(kind, side, Numbering::random, 3) / whole, 1, 1e-10) << name(kind);
      expect_changes_are_differences(Workload(kind, side, Numbering::standard, {3, 7}));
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
