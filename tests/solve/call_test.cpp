// One call of the solver: its arguments, options, results and errors.
#include <omp.h>

#include <cmath>
#include <thread>

#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using workloads::Kind;
using workloads::Workload;

Vector column_of(const Vector& all, std::int64_t n, int k) { return {all.begin() + k * n, all.begin() + (k + 1) * n}; }

using SolveCall = OnDevice;
ROOST_ON_EACH_DEVICE(SolveCall);

TEST_P(SolveCall, EachMethodFindsAKnownAnswer) {
  const Sparse A = to_sparse(Workload(Kind::heat3d, 12));
  const Vector wanted = random_vector(A.rows());
  for (const Method method : {Method::cg, Method::bicgstab, Method::gmres, Method::direct}) {
    Vector x(wanted.size());
    const Report report = IterativeSolver(Matrix(arrays_of(A), device()), {.tolerance = 1e-13, .method = method})
                              .solve(times(A, wanted), x);
    EXPECT_EQ(report.method, method);
    EXPECT_LT(distance(x, wanted), 1e-10) << name(method);
    EXPECT_LE(report.iterations, 40) << name(method);
  }
}

TEST_P(SolveCall, TakesEachKindOfMemoryAndFloats) {
  const Sparse A = grounded_grid(40);
  const Vector b(A.rows(), 0.5);
  for (const Memory memory : memories()) {
    const Placed<double> both(b, memory);
    IterativeSolver(Matrix(arrays_of(A), device())).solve(both.span(), both.span());
    EXPECT_TRUE(solves(A, both.read(), b));
    const Placed<float> narrow(std::vector<float>(b.size(), 0.5F), memory);
    IterativeSolver(Matrix(arrays_of(A), device())).solve(narrow.span(), narrow.span());
    const std::vector<float> x = narrow.read();
    EXPECT_LT(distance({x.begin(), x.end()}, both.read()), 1e-7);
  }
}

TEST_P(SolveCall, SolvesSeveralRightHandSides) {
  for (const Kind kind : {Kind::heat3d, Kind::flow3d}) {
    const Sparse A = to_sparse(Workload(kind, 14));
    const std::int64_t n = A.rows();
    IterativeSolver solver(Matrix(arrays_of(A), device()));
    for (const int columns : {2, 3, 9, 1, 19}) {
      Vector b = random_vector(n * columns, columns);
      std::for_each(b.begin(), b.begin() + n, [](double& value) { value *= 1e-20; });
      if (columns > 2) std::fill_n(b.begin() + n, n, 0);
      Vector x = b;
      EXPECT_LE(solver.solve(x, x).iterations, 28);
      for (int k = 0; k < columns; ++k) {
        if (columns > 2 && k == 1) {
          EXPECT_EQ(column_of(x, n, k), Vector(n));
        } else {
          EXPECT_TRUE(solves(A, column_of(x, n, k), column_of(b, n, k))) << k << " of " << columns;
        }
      }
    }
  }
}

TEST_P(SolveCall, SolvesTheTransposedSystem) {
  for (const Kind kind : {Kind::heat3d, Kind::flow3d}) {
    const Workload workload(kind, 20);
    IterativeSolver solver(Matrix(arrays_of(to_sparse(workload)), device()));
    Vector x(workload.rows());
    for (int step = 1; step <= 3; ++step) {
      const workloads::Changes changes = workload.changes(step);
      solver.matrix().set(changes.positions, changes.values);
      const Sparse A = to_sparse(workload, step);
      solve_and_check(solver, A, workload.rhs());
      EXPECT_LE(solver.solve(workload.rhs(), x, {.transpose = true}).iterations, 28);
      EXPECT_TRUE(solves(A.transpose(), x, workload.rhs()));
    }
  }
}

TEST_P(SolveCall, TakesAPatternThatIsNotSymmetric) {
  Sparse A = to_sparse(Workload(Kind::flow3d, 16));
  A.prune([](auto i, auto j, double) { return j != i + 1; });
  const Vector b = random_vector(A.rows());
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  Vector x(b.size());
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(name(solve_and_check(solver, A, b).method), "bicgstab");
    solver.solve(b, x, {.transpose = true});
    EXPECT_TRUE(solves(A.transpose(), x, b));
    A.coeffRef(901, 900) *= 0.1;
    solver.matrix().assign(arrays_of(A).value);
  }
}

TEST_P(SolveCall, StartsFromAGuess) {
  const Sparse A = grounded_grid(40);
  const Vector exact = random_vector(A.rows());
  const Vector b = times(A, exact);
  Vector x = exact;
  EXPECT_EQ(IterativeSolver(Matrix(arrays_of(A), device())).solve(b, x, {.guess = x}).iterations, 0);
  EXPECT_EQ(x, exact);
  IterativeSolver(Matrix(arrays_of(A), device())).solve(b, x, {.guess = Vector(b.size(), 1e60)});
  EXPECT_TRUE(solves(A, x, b));
}

TEST_P(SolveCall, AnIterationLimitFailsAndKeepsTheIterate) {
  const Sparse A = grounded_grid(60);
  const Vector b = random_vector(A.rows());
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  Vector x(b.size());
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(b, x, {.max_iterations = 5}); }, {"not_converged", "limit of 5"}));
  EXPECT_TRUE(solves(A, x, b, 0.2));
  const Report report = IterativeSolver(solver.matrix(), {.max_iterations = 5, .throw_on_failure = false}).solve(b, x);
  EXPECT_FALSE(report.ok());
  EXPECT_NEAR(report.residual, distance(times(A, x), b), 1e-12);
  EXPECT_LT(solver.solve(b, x, {.tolerance = 1e-3}).iterations, solve_and_check(device(), A, b).iterations);
}

TEST_P(SolveCall, AnAbsoluteToleranceHoldsForEachColumn) {
  const Sparse A = grounded_grid(40);
  Vector b = random_vector(4800);
  for (int i = 0; i < 1600; ++i) b[i] *= 1e4;
  Vector x(b.size());
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  solver.solve(b, x, {.absolute_tolerance = 1e-3});
  for (std::ptrdiff_t first = 0; first < 4800; first += 1600) {
    const Vector own_b(b.begin() + first, b.begin() + first + 1600);
    const Vector own_x(x.begin() + first, x.begin() + first + 1600);
    const double norm = solver.matrix().residual_norms(own_b, own_x)[0].l2;
    EXPECT_NEAR(norm, distance(times(A, own_x), own_b) * Eigen::VectorXd::Map(own_b.data(), 1600).norm(), 1e-9);
    EXPECT_TRUE(norm <= 1e-3 && norm > 1e-5) << norm;
  }
}

TEST_P(SolveCall, ProgressCanCancel) {
  const Sparse A = grounded_grid(60);
  int calls = 0;
  const auto progress = [&](const Progress& now) {
    if (now.preparing) return true;
    EXPECT_EQ(now.iteration, ++calls);
    return calls < 3;
  };
  IterativeSolver solver(Matrix(arrays_of(A), device()), {.progress = progress});
  Vector x = random_vector(A.rows());
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(x, x); }, {"callback"}));
  EXPECT_EQ(calls, 3);
}

TEST_P(SolveCall, ProgressCanCancelAFactorisation) {
  const Sparse A = to_sparse(Workload(Kind::flow3d, 26));
  const auto only_iterations = [](const Progress& now) { return !now.preparing; };
  IterativeSolver solver(Matrix(arrays_of(A), device()), {.method = Method::direct, .progress = only_iterations});
  const std::size_t held = device().memory().held;
  Vector x(A.rows(), NAN);
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector(A.rows(), 1), x); }, {"not_converged", "callback"}));
  EXPECT_EQ(x, Vector(A.rows()));
  EXPECT_EQ(device().memory().held, held);
}

TEST_P(SolveCall, BadArgumentsLeaveTheSolverUsable) {
  const Sparse A = grounded_grid(10);
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  const Vector b = random_vector(100);
  Vector x(100, 7);
  Vector bad = b;
  bad[17] = NAN;
  Vector two(200, 1);
  two[150] = INFINITY;
  EXPECT_TRUE(refuses([&] { solver.solve(bad, x); }, {"b[17]", "nan"}));
  EXPECT_TRUE(refuses([&] { solver.solve(two, two); }, {"b[150]", "inf"}));
  EXPECT_TRUE(refuses([&] { solver.solve(b, x, {.guess = bad}); }, {"guess[17]"}));
  EXPECT_TRUE(refuses([&] { solver.solve(Vector(99), x); }, {"99", "100"}));
  EXPECT_TRUE(refuses([&] { solver.solve(b, two); }, {"x", "200", "100"}));
  EXPECT_TRUE(refuses([&] { solver.solve(b, x, {.tolerance = -1}); }, {"tolerance", "-1"}));
  EXPECT_EQ(x, Vector(100, 7));
  solve_and_check(solver, A, b);
  const std::vector<int> none;
  EXPECT_TRUE(refuses([&] { return IterativeSolver(Matrix(coo(2, none, none, Vector(), {.cols = 3}), device())); },
                      {"2 by 3"}));
}

TEST_P(SolveCall, RunningOutOfMemoryAnywhereLeaksNothing) {
  const Sparse A = to_sparse(Workload(Kind::flow3d, 10));
  const Vector b = random_vector(A.rows());
  const auto solve_on = [&](const Device& on) {
    IterativeSolver solver(Matrix(arrays_of(A), on));
    solve_and_check(solver, A, b);
  };
  solve_on(device());
  const std::size_t enough = device().memory().peak;
  const std::size_t matrix_alone = [&] {
    const Device fresh = new_device();
    const Matrix matrix(arrays_of(A), fresh);
    return fresh.memory().peak;
  }();
  for (std::size_t limit = matrix_alone; limit < enough; limit += enough / 50) {
    const Device small = new_device({.memory_limit = limit});
    IterativeSolver solver(Matrix(arrays_of(A), small));
    const std::size_t held = small.memory().held;
    Vector x(b.size());
    EXPECT_TRUE(refuses<MemoryError>([&] { solver.solve(b, x); }, {"out of memory"}));
    EXPECT_EQ(small.memory().held, held);
  }
  solve_on(new_device({.memory_limit = enough}));
}

TEST_P(SolveCall, GivesTheSameBitsOnAnyThreads) {
  const Workload workload(Kind::mesh3d, 28);
  const Sparse A = to_sparse(workload);
  std::vector<Vector> answers(3, Vector(A.rows()));
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int k = 0; k < 3; ++k) {
    threads.emplace_back([&, k, on = k == 0 ? new_device() : device()] {
      omp_set_num_threads(k + 1);
      IterativeSolver(Matrix(arrays_of(A), on)).solve(workload.rhs(), answers[k]);
    });
  }
  threads.clear();
  EXPECT_TRUE(solves(A, answers[0], workload.rhs()));
  EXPECT_TRUE(answers[0] == answers[1] && answers[0] == answers[2]);
  EXPECT_EQ(device().memory().held, 0);
}

}  // namespace
}  // namespace roost::test
