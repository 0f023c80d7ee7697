// Solving again and again while the matrix or b changes.
#include <cmath>

#include "solve/systems.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using workloads::Kind;
using workloads::Workload;

using Series = OnDevice;
ROOST_ON_EACH_DEVICE(Series);

TEST_P(Series, FollowsEachWorkload) {
  for (const Kind kind : workloads::all_kinds) {
    SCOPED_TRACE(name(kind));
    const Workload workload(kind, dimensions(kind) == 2 ? 160 : 28);
    IterativeSolver solver(Matrix(arrays_of(to_sparse(workload)), device()));
    for (int step = 0; step <= 2; ++step) {
      const workloads::Changes changes = step > 0 ? workload.changes(step) : workloads::Changes{};
      solver.matrix().set(changes.positions, changes.values);
      const Report report = solve_and_check(solver, to_sparse(workload, step), workload.rhs());
      EXPECT_EQ(name(report.method), kind == Kind::flow3d ? "bicgstab" : "cg");
      EXPECT_EQ(name(report.preparation), step == 0 ? "built" : "refreshed");
      EXPECT_EQ(report.changed, std::ssize(changes.positions));
      EXPECT_LE(report.iterations, 28);
      EXPECT_EQ(std::ssize(report.history), report.iterations + 1);
      EXPECT_EQ(report.history.back(), report.residual);
    }
  }
}

TEST_P(Series, TheSameSystemAgainTakesNoIteration) {
  const Sparse A = grounded_grid(60);
  const Vector b = random_vector(A.rows());
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  EXPECT_GT(solve_and_check(solver, A, b).iterations, 5);
  for (int again = 0; again < 6; ++again) {
    const Report report = solve_and_check(solver, A, b);
    EXPECT_EQ(report.iterations, 0);
    EXPECT_EQ(name(report.preparation), "none");
  }
}

TEST_P(Series, ASmoothDriftStartsNearTheAnswer) {
  constexpr int side = 80;
  IterativeSolver solver(Matrix(arrays_of(grounded_grid(side)), device()));
  std::vector<int> iterations;
  for (int step = 0; step < 9; ++step) {
    const double t = 0.002 * step;
    const Sparse A =
        grounded_grid(side, grid_links(side, [=](int x, int y, int) { return 2 + std::sin(0.1 * x + t * y / side); }));
    Vector b(A.rows());
    for (int i = 0; i < A.rows(); ++i) b[i] = std::cos(0.001 * i + t);
    solver.matrix().assign(arrays_of(A).value);
    iterations.push_back(solve_and_check(solver, A, b).iterations);
  }
  EXPECT_LE(3 * iterations.back(), iterations.front());
}

TEST_P(Series, UnrelatedRightHandSidesAreNoSlowerThanFromZero) {
  const Sparse A = grounded_grid(80);
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  for (unsigned seed = 1; seed < 7; ++seed) {
    Vector b = random_vector(A.rows(), seed);
    for (double& value : b) value *= std::pow(1e-3, seed);
    const Report report = solve_and_check(solver, A, b);
    EXPECT_LE(report.history[0], 1 + 1e-9);
    EXPECT_LE(report.iterations, solve_and_check(device(), A, b).iterations + 1);
  }
}

TEST_P(Series, ACrackCausesARebuildWithinTheSolve) {
  constexpr int side = 200;
  IterativeSolver solver(Matrix(arrays_of(grounded_grid(side)), device()));
  const Vector b(static_cast<std::size_t>(side) * side, 1);
  solve_and_check(solver, grounded_grid(side), b);
  const auto cracks = [](int x, int y, int axis) { return axis == 0 && x % 20 == 10 && y > 3 ? 1e-9 : 1.0; };
  const Sparse cracked = grounded_grid(side, grid_links(side, cracks));
  Vector lopsided = b;
  for (int i = 0; i < side * side; ++i) lopsided[i] = i % side;
  solver.matrix().assign(arrays_of(cracked).value);
  const Report report = solve_and_check(solver, cracked, lopsided);
  EXPECT_EQ(name(report.preparation), "rebuilt");
  EXPECT_EQ(name(report.method), "cg");
  EXPECT_LE(report.iterations, 2 * solve_and_check(device(), cracked, lopsided).iterations);
}

TEST_P(Series, ALastingLossCausesOneRebuild) {
  constexpr int side = 120;
  IterativeSolver solver(Matrix(arrays_of(grounded_grid(side)), device()));
  solve_and_check(solver, grounded_grid(side), random_vector(static_cast<std::size_t>(side) * side));
  const Sparse A = grounded_grid(side, grid_links(side, [](int, int, int axis) { return axis == 0 ? 16.0 : 1.0; }));
  solver.matrix().assign(arrays_of(A).value);
  std::vector<Report> reports;
  for (unsigned seed = 2; seed < 14; ++seed)
    reports.push_back(solve_and_check(solver, A, random_vector(A.rows(), seed)));
  EXPECT_EQ(name(reports.front().preparation), "refreshed");
  EXPECT_EQ(std::ranges::count(reports, Preparation::rebuilt, &Report::preparation), 1);
  EXPECT_LT(reports.back().iterations, reports.front().iterations);
}

TEST_P(Series, TenThousandStepsKeepMemoryAndIterationsFlat) {
  const Workload workload(Kind::heat3d, 7);
  IterativeSolver solver(Matrix(arrays_of(to_sparse(workload)), device()));
  Vector x(workload.rows());
  const int fresh = solver.solve(workload.rhs(), x).iterations;
  const std::size_t held = device().memory().held;
  constexpr int steps = 10000;
  std::array<int, 10> iterations{};
  for (int step = 1; step <= steps; ++step) {
    const workloads::Changes changes = workload.changes(step);
    solver.matrix().set(changes.positions, changes.values);
    iterations.at((step - 1) / 1000) += solver.solve(workload.rhs(), x).iterations;
  }
  EXPECT_TRUE(solves(to_sparse(workload, steps), x, workload.rhs()));
  EXPECT_LE(iterations.front(), 1300 * fresh);
  EXPECT_LE(iterations.back(), 1.05 * iterations.front());
  EXPECT_LE(device().memory().held, held + held / 20);
}

TEST_P(Series, AThousandSolversLeaveNothingBehind) {
  const Sparse A = grounded_grid(12);
  const Matrix matrix(arrays_of(A), device());
  const Vector b = random_vector(A.rows());
  Vector x(b.size());
  const std::size_t held = device().memory().held;
  const int first = IterativeSolver(matrix).solve(b, x).iterations;
  const std::size_t reserved = device().memory().reserved;
  for (int k = 0; k < 1000; ++k) ASSERT_EQ(IterativeSolver(matrix).solve(b, x).iterations, first);
  EXPECT_EQ(device().memory().held, held);
  EXPECT_LE(device().memory().reserved, 2 * reserved);
}

TEST_P(Series, SolversThatShareAMatrixEachSeeEveryChange) {
  const Workload workload(Kind::heat2d, 100);
  Matrix A(arrays_of(to_sparse(workload)), device());
  IterativeSolver eager(A);
  IterativeSolver lazy(A);
  solve_and_check(lazy, to_sparse(workload), workload.rhs());
  for (int step = 1; step <= 3; ++step) {
    const workloads::Changes changes = workload.changes(step);
    A.set(changes.positions, changes.values);
    solve_and_check(eager, to_sparse(workload, step), workload.rhs());
  }
  EXPECT_LE(solve_and_check(lazy, to_sparse(workload, 3), workload.rhs()).iterations, 28);
}

TEST_P(Series, NoticesSymmetryBreakingAndReturning) {
  const Sparse symmetric = grounded_grid(50);
  Sparse lopsided = symmetric;
  for (const int i : {700, 1900}) lopsided.coeffRef(i, i + 1) -= 3, lopsided.coeffRef(i, i) += 3;
  Sparse half_mended = symmetric;
  half_mended.coeffRef(1900, 1901) -= 3, half_mended.coeffRef(1900, 1900) += 3;
  IterativeSolver solver(Matrix(arrays_of(symmetric), device()));
  for (const Sparse* A : std::initializer_list<const Sparse*>{&symmetric, &lopsided, &half_mended, &symmetric}) {
    solver.matrix().assign(arrays_of(*A).value);
    EXPECT_EQ(name(solve_and_check(solver, *A, random_vector(A->rows())).method), A == &symmetric ? "cg" : "bicgstab");
  }
}

TEST_P(Series, NewEntriesCauseARebuild) {
  const Sparse A = grounded_grid(40);
  std::vector<Link> links = grid_links(40);
  links.push_back({3, 1500, 5});
  const Sparse wider = grounded_grid(40, links);
  const Vector b = random_vector(A.rows());
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  solve_and_check(solver, A, b);
  solver.matrix().assign(arrays_of(wider));
  EXPECT_EQ(name(solve_and_check(solver, wider, b).preparation), "rebuilt");
}

}  // namespace
}  // namespace roost::test
