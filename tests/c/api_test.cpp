#include <gmock/gmock.h>

#include <Eigen/Dense>
#include <cmath>
#include <thread>

#include "roost/roost.h"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using Ints = std::vector<int32_t>;
using Doubles = std::vector<double>;

testing::AssertionResult failed(roost_status status, roost_status expected, const std::string& cause) {
  const std::string message = roost_last_error();
  if (status == expected && message.find(cause) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ": " << message;
}

/// The matrix [4 -1 0; -2 5 -1; 0 -3 6] and a solver for it.
class CApi : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (IsSkipped()) return;
    ASSERT_EQ(roost_device_create(GetParam() == "cuda" ? 0 : ROOST_CPU, nullptr, &on), ROOST_OK);
    ASSERT_EQ(create(ROOST_CSR, {0, 2, 5, 7}, {0, 1, 0, 1, 2, 1, 2}, {4, -1, -2, 5, -1, -3, 6}), ROOST_OK);
    ASSERT_EQ(roost_solver_create(A, ROOST_AUTOMATIC, 1e-12, 0, &solver), ROOST_OK);
  }
  void TearDown() override {
    roost_device_destroy(on);
    roost_matrix_destroy(A);
    roost_solver_destroy(solver);
  }

  roost_status create(int format, const Ints& row, const Ints& column, const Doubles& value, int flags = 0) {
    roost_matrix_destroy(A);
    return roost_matrix_create(on, format, 3, 3, std::ssize(value), row.data(), column.data(), value.data(), flags, &A);
  }
  Doubles values() {
    Doubles all(7);
    EXPECT_EQ(roost_matrix_values(A, 7, all.data()), ROOST_OK);
    return all;
  }
  Doubles times_b() {
    Doubles y(3);
    EXPECT_EQ(roost_matrix_multiply(A, b.data(), y.data()), ROOST_OK);
    return y;
  }

  roost_device* on = nullptr;
  roost_matrix* A = nullptr;
  roost_solver* solver = nullptr;
  Eigen::Matrix3d dense{{4, -1, 0}, {-2, 5, -1}, {0, -3, 6}};
  Doubles b{1, 2, 3}, x{0, 0, 0};
};
ROOST_ON_EACH_DEVICE(CApi);

Doubles solved(const Eigen::Matrix3d& A, const double* b) {
  const Eigen::Vector3d x = A.inverse() * Eigen::Vector3d(b);
  return {x.begin(), x.end()};
}

TEST_P(CApi, SolvesAgainAfterAChange) {
  ASSERT_EQ(roost_solve(solver, b.data(), x.data(), nullptr), ROOST_OK);
  EXPECT_THAT(x, Pointwise(DoubleNear(1e-10), solved(dense, b.data())));
  const int32_t position = 3;
  dense(1, 1) = 9;
  ASSERT_EQ(roost_matrix_update(A, ROOST_SET, 1, &position, &dense(1, 1)), ROOST_OK);
  roost_report report{};
  ASSERT_EQ(roost_solve(solver, b.data(), x.data(), &report), ROOST_OK);
  EXPECT_THAT(x, Pointwise(DoubleNear(1e-10), solved(dense, b.data())));
  EXPECT_EQ(report.changed, 1);
  EXPECT_LE(report.residual, 1e-12);
}

TEST_P(CApi, SolvesSeveralTransposedSystemsFromAGuess) {
  const Doubles two{1, 2, 3, -1, 0, 7}, guess(6, 1);
  Doubles both(6);
  ASSERT_EQ(roost_solve_general(solver, 1, 2, two.data(), guess.data(), both.data(), nullptr), ROOST_OK);
  for (const int k : {0, 3}) {
    EXPECT_THAT(Doubles(&both[k], &both[k] + 3), Pointwise(DoubleNear(1e-10), solved(dense.transpose(), &two[k])));
  }
}

TEST_P(CApi, FixesUnknownsAndTakesOptions) {
  const Doubles constant(3, 1);
  roost_solver_options options{.tolerance = 1e-12, .near_null = constant.data(), .near_null_count = 7};
  roost_solver* other = nullptr;
  EXPECT_EQ(roost_solver_create_general(A, &options, &other), ROOST_BAD_INPUT);
  options.near_null_count = 1;
  ASSERT_EQ(roost_solver_create_general(A, &options, &other), ROOST_OK);
  const int index = 1;
  const double value = 7;
  EXPECT_EQ(roost_solver_fix(other, 1, &index, &value), ROOST_OK);
  EXPECT_EQ(roost_solve(other, b.data(), x.data(), nullptr), ROOST_OK);
  roost_solver_destroy(other);
  dense.row(1) << 0, 1, 0;
  EXPECT_THAT(x, Pointwise(DoubleNear(1e-10), solved(dense, Doubles{b[0], value, b[2]}.data())));
}

TEST_P(CApi, ThePreconditionerIsNearTheInverse) {
  ASSERT_EQ(roost_precondition(solver, b.data(), x.data()), ROOST_OK);
  EXPECT_THAT(x, Pointwise(DoubleNear(0.1), solved(dense, b.data())));
}

TEST_P(CApi, TakesEveryLayout) {
  ASSERT_EQ(create(ROOST_CSC, {1, 2, 2, 3}, {1, 3, 4, 5}, {1, 2, 3, 4}, ROOST_ONE_BASED), ROOST_OK);
  EXPECT_THAT(times_b(), ElementsAre(1, 8, 12));
  ASSERT_EQ(create(ROOST_COO, {0, 2, 2}, {0, 1, 1}, {1, 2, 3}, ROOST_TRIANGLE), ROOST_OK);
  EXPECT_THAT(times_b(), ElementsAre(1, 15, 10));
}

TEST_P(CApi, UpdatesInEveryForm) {
  const Doubles first = values(), four{10, 20, 30, 40};
  const Ints rows{1, 2}, cols{2, 1};
  ASSERT_EQ(roost_matrix_checkpoint(A), ROOST_OK);
  ASSERT_EQ(roost_matrix_update_range(A, ROOST_SET, 1, 2, four.data()), ROOST_OK);
  EXPECT_THAT(values(), ElementsAre(4, 10, 20, 5, -1, -3, 6));
  ASSERT_EQ(roost_matrix_update_entries(A, ROOST_ADD, 2, rows.data(), cols.data(), four.data()), ROOST_OK);
  EXPECT_THAT(values(), ElementsAre(4, 10, 20, 5, 9, 17, 6));
  ASSERT_EQ(roost_matrix_update_blocks(A, ROOST_SET, 1, 2, 2, rows.data(), cols.data(), four.data()), ROOST_OK);
  EXPECT_THAT(values(), ElementsAre(4, 10, 20, 20, 10, 40, 30));
  Ints positions(2);
  ASSERT_EQ(roost_matrix_locate(A, 2, rows.data(), cols.data(), positions.data()), ROOST_OK);
  EXPECT_THAT(positions, ElementsAre(4, 5));
  ASSERT_EQ(roost_matrix_assign(A, 7, Doubles(7, 2).data()), ROOST_OK);
  EXPECT_EQ(values(), Doubles(7, 2));
  ASSERT_EQ(roost_matrix_restore(A), ROOST_OK);
  EXPECT_EQ(values(), first);
  EXPECT_EQ(roost_matrix_update(A, ROOST_SET, 0, nullptr, nullptr), ROOST_OK);
}

TEST_P(CApi, BadInputGivesAStatusAndItsCause) {
  const Doubles first = values();
  const int32_t outside = 7;
  EXPECT_TRUE(failed(roost_matrix_update(A, ROOST_SET, 1, &outside, b.data()), ROOST_BAD_INPUT, "is 7"));
  EXPECT_TRUE(failed(roost_matrix_update(A, ROOST_SET, 1, nullptr, b.data()), ROOST_BAD_INPUT, "positions is NULL"));
  EXPECT_TRUE(failed(roost_matrix_update(A, ROOST_SET, -1, &outside, b.data()), ROOST_BAD_INPUT, "count is -1"));
  EXPECT_TRUE(failed(roost_matrix_update_range(A, 2, 0, 1, b.data()), ROOST_BAD_INPUT, "operation is 2"));
  EXPECT_TRUE(failed(roost_matrix_assign(A, 3, b.data()), ROOST_BAD_INPUT, "length 3"));
  EXPECT_TRUE(failed(roost_solve(nullptr, b.data(), x.data(), nullptr), ROOST_BAD_INPUT, "solver is NULL"));
  EXPECT_EQ(values(), first);

  roost_solver* other = solver;
  EXPECT_TRUE(failed(roost_solver_create(A, ROOST_CG, NAN, 0, &other), ROOST_BAD_INPUT, "tolerance"));
  EXPECT_EQ(other, nullptr);
  roost_device* absent = nullptr;
  EXPECT_EQ(roost_device_create(999, nullptr, &absent), ROOST_DEVICE_ERROR);
  EXPECT_TRUE(failed(create(3, {0}, {0}, {1}), ROOST_BAD_INPUT, "format is 3"));
}

TEST_P(CApi, ASingularSystemHasItsOwnStatus) {
  ASSERT_EQ(roost_matrix_assign(A, 7, Doubles{1, -1, -1, 2, -1, -1, 1}.data()), ROOST_OK);
  roost_report report{};
  EXPECT_TRUE(failed(roost_solve(solver, b.data(), x.data(), &report), ROOST_NO_SOLUTION, "singular"));
  EXPECT_GT(report.residual, 0.1);
}

TEST_P(CApi, EachThreadHasItsOwnLastError) {
  ASSERT_EQ(roost_matrix_restore(nullptr), ROOST_BAD_INPUT);
  std::thread([] { EXPECT_STREQ(roost_last_error(), ""); }).join();
  EXPECT_THAT(roost_last_error(), HasSubstr("matrix is NULL"));
}

}  // namespace
}  // namespace roost::test
