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

/// Over nine orders of magnitude.
Eigen::VectorXd random_units(Eigen::Index size) {
  const Vector exponent = random_vector(size, 9);
  return (10 * Eigen::VectorXd::Map(exponent.data(), size)).array().exp();
}

class HardSystem : public OnDevice {
 protected:
  int clean_iterations() { return solve_and_check(device(), grounded_grid(side), random_vector(n)).iterations; }

  void expect_like_clean(const Sparse& A, const Vector& b) {
    const Report report = solve_and_check(device(), A, b);
    EXPECT_EQ(name(report.method), "cg");
    EXPECT_LE(report.iterations, clean_iterations() + 3);
  }

  static void expect_bounded(const Sparse& A, const SolverOptions& options = {}) {
    const Device fresh = new_device();
    IterativeSolver solver(Matrix(arrays_of(A), fresh), options);
    const Report report = solve_and_check(solver, A, times(A, random_vector(A.rows())));
    EXPECT_EQ(report.message, "");
    EXPECT_LE(report.iterations, 40);
    std::int64_t entries = 0;
    for (const LevelSize& level : solver.plan().levels) entries += level.entries;
    EXPECT_LE(entries, 3 * A.nonZeros());
  }
};
ROOST_ON_EACH_DEVICE(HardSystem);

TEST_P(HardSystem, ARandomGraphGetsCoarseLevelsOnlyIfSmoothingIsSlow) {
  // One power-law graph, and then a chain of many.
  for (const int graphs : {1, 300}) {
    const int each = 30000 / graphs;
    std::vector<Link> links;
    for (int first = 0; first < 30000; first += each) {
      for (const Link& link : power_law_links(each, 3)) links.push_back({first + link.i, first + link.j, 1});
      if (first > 0) links.push_back({first - 1, first, 1});
    }
    const Sparse A = laplacian(30000, links, [](int i) { return i == 0 ? 1.0 : 0.0; });
    Solver solver(Matrix(arrays_of(A), device()));
    const Report report = solve_and_check(solver, A, times(A, random_vector(30000)));
    EXPECT_EQ(report.message, "");
    EXPECT_EQ(solver.plan().levels.size() == 1, graphs == 1);
  }
}

TEST_P(HardSystem, TrivialOnesAreSolvedAtOnce) {
  for (const int size : {1, 5000}) {
    const Sparse diagonal = laplacian(size, {}, [](int i) { return i % 2 == 0 ? 3.0 + i : -1e-9; });
    EXPECT_EQ(solve_and_check(device(), diagonal, random_vector(size)).iterations, 0);
  }
  Vector x(n, NAN);
  EXPECT_EQ(IterativeSolver(Matrix(arrays_of(grounded_grid(side)), device())).solve(Vector(n), x).iterations, 0);
  EXPECT_EQ(x, Vector(n));
  Vector none;
  EXPECT_EQ(solve_and_check(device(), laplacian(n, {}, [](int) { return 1.0; }), random_vector(n)).iterations, 0);
  EXPECT_TRUE(IterativeSolver(Matrix(arrays_of(Sparse(0, 0)), device())).solve(none, none).ok());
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
  IterativeSolver solver(Matrix(arrays_of(A), device()));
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
    IterativeSolver solver(Matrix(arrays_of(A), device()));
    solver.solve(b, x);
    solver.solve(b, x, {.transpose = true});
    EXPECT_TRUE(solves(A.transpose(), x, b));
  }
}

TEST_P(HardSystem, RowsInDifferentUnits) {
  const Eigen::VectorXd units = random_units(n);
  const Vector wanted = random_vector(n);
  for (const Sparse& clean : {grounded_grid(side), floating_grid()}) {
    const Sparse A = units.cwiseProduct(units.array().log().sign().matrix()).asDiagonal() * clean;
    expect_like_clean(A, times(A, wanted));
  }
  Sparse A = units.asDiagonal() * grounded_grid(side);
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  Vector x(n);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(name(solver.solve(times(A, wanted), x).method), "cg");
    for (int i = 0; i < n; ++i) ASSERT_NEAR(x[i], wanted[i], 1e-5);
    const Vector b = times(A.transpose(), wanted);
    solver.solve(b, x, {.transpose = true});
    EXPECT_TRUE(solves(A.transpose(), x, b));
    A.row(n / 2) *= 1e6;
    solver.matrix().assign(arrays_of(A).value);
  }
}

TEST_P(HardSystem, RowsOfAFlowInDifferentUnits) {
  const Sparse clean = to_sparse(workloads::Workload(workloads::Kind::flow3d, 20));
  const Sparse A = random_units(clean.rows()).asDiagonal() * clean;
  const Vector wanted = random_vector(A.rows());
  const Report report = solve_and_check(device(), A, times(A, wanted));
  EXPECT_EQ(name(report.method), "bicgstab");
  EXPECT_LE(report.iterations, solve_and_check(device(), clean, times(clean, wanted)).iterations + 5);
}

TEST_P(HardSystem, UnknownsInDifferentUnits) {
  const Eigen::VectorXd units = random_units(n).cwiseSqrt();
  const Sparse columns_scaled = grounded_grid(side) * units.asDiagonal();
  for (const Sparse& A : {columns_scaled, Sparse(units.asDiagonal() * columns_scaled)}) {
    const Report report = solve_and_check(device(), A, times(A, random_vector(n)));
    EXPECT_EQ(report.message, "");
    EXPECT_LE(report.iterations, 30);
  }
}

TEST_P(HardSystem, EachGeneratedKindStaysOnTheFastPath) {
  for (const workloads::Hard kind : workloads::all_hard) {
    SCOPED_TRACE(name(kind));
    const workloads::HardSystem A = workloads::hard_system(kind, 20000);
    expect_bounded(to_sparse(A), {.coordinates = A.coordinates});
  }
}

TEST_P(HardSystem, StretchedCellsRandomJumpsADenseRowAndRandomNumbering) {
  const auto width = [](int x) { return std::pow(1.15, x); };
  expect_bounded(
      grounded_grid(side, grid_links(side, [&](int x, int, int axis) { return axis == 0 ? 1 / width(x) : width(x); })));

  std::vector<Link> links = grid_links(side);
  const Vector random = random_vector(n);
  for (Link& link : links) link.weight = random[link.i] > 0 && random[link.j] > 0 ? 1e8 : 1;
  expect_bounded(grounded_grid(side, links));

  links = grid_links(side);
  for (int i = 1; i < n; ++i) links.push_back({0, i, 0.01});
  expect_bounded(grounded_grid(side, links));
  expect_bounded(to_sparse(workloads::Workload(workloads::Kind::heat3d, 30, workloads::Numbering::random)));
}

TEST_P(HardSystem, IndefiniteOnesFallBackToAFactorisation) {
  Sparse A = laplacian(n, grid_links(side), [](int) { return -1.3; });
  IterativeSolver solver(Matrix(arrays_of(A), device()));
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

TEST_P(HardSystem, AToleranceBeyondDoublePrecisionEndsAtTheRoundingLimit) {
  const Sparse A = grounded_grid(side);
  const Vector b(n, 1);
  Vector x(n);
  const Report report = IterativeSolver(Matrix(arrays_of(A), device()), {.tolerance = 1e-18}).solve(b, x);
  EXPECT_EQ(name(report.status), "rounding_limit");
  EXPECT_EQ(name(report.method), "cg");
  const Vector Ax = times(A, x);
  const Vector size = times(A.cwiseAbs(), x);
  for (int i = 0; i < n; ++i) ASSERT_LE(std::abs(b[i] - Ax[i]), 1e-14 * (size[i] + b[i]));
}

}  // namespace
}  // namespace roost::test
