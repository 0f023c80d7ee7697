// Systems that are trivial, badly scaled, singular or beyond multigrid.
#include <cmath>

#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

constexpr int side = 70;
constexpr int n = side * side;

Sparse floating_grid() {
  return laplacian(n, grid_links(side), [](int) { return 0.0; });
}

class HardSystem : public OnDevice {
 protected:
  int clean_iterations() { return solve_and_check(device(), grounded_grid(side), random_vector(n)).iterations; }

  void expect_like_clean(const Sparse& A, const Vector& b) {
    const Report report = solve_and_check(device(), A, b);
    EXPECT_EQ(name(report.method), "cg");
    EXPECT_LE(report.iterations, clean_iterations() + 3);
  }
};
ROOST_ON_EACH_DEVICE(HardSystem);

TEST_P(HardSystem, TrivialOnesAreSolvedAtOnce) {
  for (const int size : {1, 5000}) {
    const Sparse diagonal = laplacian(size, {}, [](int i) { return i % 2 == 0 ? 3.0 + i : -1e-9; });
    EXPECT_EQ(solve_and_check(device(), diagonal, random_vector(size)).iterations, 0);
  }
  Vector x(n, NAN);
  EXPECT_EQ(Solver(Matrix(arrays_of(grounded_grid(side)), device())).solve(Vector(n), x).iterations, 0);
  EXPECT_EQ(x, Vector(n));
  Vector none;
  EXPECT_TRUE(Solver(Matrix(arrays_of(Sparse(0, 0)), device())).solve(none, none).ok());
}

TEST_P(HardSystem, SmallOnesOfEverySize) {
  for (int small = 2; small < 12; ++small) {
    solve_and_check(device(), grounded_grid(small), random_vector(static_cast<std::size_t>(small) * small));
  }
}

TEST_P(HardSystem, ScaledAsAWhole) {
  for (const auto& [of_A, of_b] : {std::pair{1e30, 1.0}, {1e-30, 1e30}, {1.0, 1e-200}, {1e200, 1e200}, {-1.0, 1.0}}) {
    SCOPED_TRACE(of_A);
    Vector b = random_vector(n);
    for (double& value : b) value *= of_b;
    expect_like_clean(of_A * grounded_grid(side), b);
  }
}

TEST_P(HardSystem, PenaltyRowsThenAnUpdate) {
  Sparse A = laplacian(n, grid_links(side), [](int i) { return i < side ? 1e30 : 0.0; });
  Vector b = random_vector(n);
  for (int i = 0; i < side; ++i) b[i] = 1e30 * (1 + i % 3);
  expect_like_clean(A, b);
  Solver solver(Matrix(arrays_of(A), device()));
  solve_and_check(solver, A, b);
  A.coeffRef(n / 2, n / 2) += 5;
  solver.matrix().assign(arrays_of(A).value);
  EXPECT_GT(solve_and_check(solver, A, b).iterations, 0);
}

TEST_P(HardSystem, IdentityRowsWithTheirColumnsLeftIn) {
  for (const double sign : {1.0, -1.0}) {
    Sparse A = sign * floating_grid();
    A.prune([](auto i, auto j, double) { return i >= side || i == j; });
    for (int i = 0; i < side; ++i) A.coeffRef(i, i) = 1;
    const Vector b = random_vector(n);
    expect_like_clean(A, b);
    Vector x(n);
    Solver solver(Matrix(arrays_of(A), device()));
    solver.solve(b, x);
    solver.solve(b, x, {.transpose = true});
    EXPECT_TRUE(solves(A.transpose(), x, b));
  }
}

TEST_P(HardSystem, RowsInDifferentUnits) {
  const Vector exponent = random_vector(n, 9);
  const Eigen::VectorXd units = (10 * Eigen::VectorXd::Map(exponent.data(), n)).array().exp();
  const Sparse A = units.asDiagonal() * grounded_grid(side);
  solve_and_check(device(), A, times(A, random_vector(n)));
}

TEST_P(HardSystem, IndefiniteOnesFallBackToAFactorisation) {
  Sparse A = laplacian(n, grid_links(side), [](int) { return -1.3; });
  Solver solver(Matrix(arrays_of(A), device()));
  const Report report = solve_and_check(solver, A, random_vector(n));
  EXPECT_EQ(name(report.method), "direct");
  EXPECT_TRUE(mentions(report.message, {"cg stalled"}));
  A.coeffRef(5, 5) += 1;
  solver.matrix().assign(arrays_of(A).value);
  EXPECT_LE(solve_and_check(solver, A, random_vector(n)).iterations, 3);
}

TEST_P(HardSystem, AMissingDiagonalIsSolvedDirectly) {
  Sparse A = grounded_grid(side);
  A.prune([](auto i, auto j, double) { return i != j || i % 7 != 0; });
  EXPECT_EQ(name(solve_and_check(device(), A, random_vector(n)).method), "direct");
}

TEST_P(HardSystem, SingularWithBInTheRange) {
  expect_like_clean(floating_grid(), times(floating_grid(), random_vector(n)));
}

TEST_P(HardSystem, SingularWithBOutsideTheRange) {
  Vector x(n);
  Solver solver(Matrix(arrays_of(floating_grid()), device()));
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector(n, 1), x); }, {"no_solution", "singular"}));
  EXPECT_EQ(name(solve_and_check(solver, floating_grid(), times(floating_grid(), random_vector(n))).method), "cg");
}

TEST_P(HardSystem, AToleranceBeyondDoublePrecisionEndsAtTheRoundingLimit) {
  const Sparse A = grounded_grid(side);
  const Vector b(n, 1);
  Vector x(n);
  const Report report = Solver(Matrix(arrays_of(A), device()), {.tolerance = 1e-18}).solve(b, x);
  EXPECT_EQ(name(report.status), "rounding_limit");
  EXPECT_EQ(name(report.method), "cg");
  const Vector Ax = times(A, x);
  const Vector size = times(A.cwiseAbs(), x);
  for (int i = 0; i < n; ++i) ASSERT_LE(std::abs(b[i] - Ax[i]), 1e-14 * (size[i] + b[i]));
}

}  // namespace
}  // namespace roost::test
