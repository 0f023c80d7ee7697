// The factorisation on the host.
#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Direct = OnDevice;
ROOST_ON_EACH_DEVICE(Direct);

/// A grid with a constraint for each link, on the difference of its ends. The constraints come first.
Sparse constrained_grid(int side, const std::vector<Link>& constraints) {
  const Sparse K = grounded_grid(side);
  const auto m = static_cast<int>(constraints.size());
  std::vector<Eigen::Triplet<double>> entries;
  for (int i = 0; i < K.rows(); ++i) {
    for (Sparse::InnerIterator entry(K, i); entry; ++entry)
      entries.emplace_back(m + i, m + entry.index(), entry.value());
  }
  for (int k = 0; k < m; ++k) {
    const auto [i, j, weight] = constraints[k];
    entries.insert(entries.end(), {{k, m + i, weight}, {m + i, k, weight}, {k, m + j, -weight}, {m + j, k, -weight}});
  }
  Sparse A(m + K.rows(), m + K.rows());
  A.setFromTriplets(entries.begin(), entries.end());
  return A;
}

TEST_P(Direct, ASaddlePointSystem) {
  std::vector<Link> constraints;
  for (int i = 0; i < 900; i += 4) constraints.push_back({i, i + 1, 1.0 + i % 7});
  Sparse A = constrained_grid(30, constraints);
  const Vector b = random_vector(A.rows());
  EXPECT_EQ(name(solve_and_check(device(), A, b).method), "direct");
  Solver solver(Matrix(arrays_of(A), device()));
  EXPECT_EQ(name(solve_and_check(solver, A, b).method), "direct");
  // The block is then no longer definite, and at last has a zero of its own.
  for (const double diagonal : {9.0, -3.0, 1e-15, 0.0}) {
    A.coeffRef(500, 500) = A.coeffRef(701, 701) = diagonal;
    solver.matrix().assign(arrays_of(A).value);
    solve_and_check(solver, A, b);
    solve_and_check(device(), A, b);
  }
}

TEST_P(Direct, DependentConstraintsGetSmallMultipliers) {
  for (int first = 0; first < 80; first += 7) {
    const Sparse A =
        constrained_grid(10, {{first, first + 1, 0.3}, {first + 1, first + 11, 0.7}, {first, first + 11, 1.1}});
    const Vector b = times(A, random_vector(A.rows()));
    Vector x(b.size());
    Solver(Matrix(arrays_of(A), device())).solve(b, x);
    EXPECT_TRUE(solves(A, x, b));
    EXPECT_LT(Eigen::VectorXd::Map(x.data(), A.rows()).lpNorm<Eigen::Infinity>(), 100);
  }
}

TEST_P(Direct, ASymmetricMatrixWithNoDiagonalAtAll) {
  Sparse A = laplacian(3000, {}, [](int) { return 0.0; });
  for (int i = 1; i < 3000; ++i) A.coeffRef(i - 1, i) = A.coeffRef(i, i - 1) = i % 2 == 1 ? 3 : 1;
  A.makeCompressed();
  EXPECT_EQ(name(solve_and_check(device(), A, random_vector(A.rows())).method), "direct");
}

TEST_P(Direct, SmallSystemsAreFactorisedUnlessToldOtherwise) {
  for (const Sparse& A : {grounded_grid(20), to_sparse(workloads::Workload(workloads::Kind::flow3d, 5))}) {
    Solver solver(Matrix(arrays_of(A), device()));
    const Report report = solve_and_check(solver, A, random_vector(A.rows()));
    EXPECT_EQ(name(report.method), "direct");
    EXPECT_EQ(report.iterations, 1);
    EXPECT_EQ(report.message, "");
    EXPECT_NE(name(Solver(solver.matrix(), {.method = Method::iterative}).plan().method), "direct");
  }
  EXPECT_EQ(name(Solver(Matrix(arrays_of(grounded_grid(200)), device())).plan().method), "cg");
}

TEST_P(Direct, APartialFactorisationEqualsAFreshOne) {
  for (const workloads::Kind kind : {workloads::Kind::heat2d, workloads::Kind::flow3d}) {
    Sparse A = to_sparse(workloads::Workload(kind, side_for(kind, 200)));
    const Vector b = random_vector(A.rows());
    Vector x(b.size());
    Vector fresh(b.size());
    Solver solver(Matrix(arrays_of(A), device()));
    std::mt19937 random(1);
    for (int step = 0; step < 30; ++step) {
      const auto i = static_cast<int>(random() % A.rows());
      A.coeffRef(i, i) *= 1.5;
      if (kind == workloads::Kind::flow3d) A.valuePtr()[random() % A.nonZeros()] *= 0.99;
      solver.matrix().assign(arrays_of(A).value);
      solver.solve(b, x);
      Solver(solver.matrix()).solve(b, fresh);
      ASSERT_EQ(x, fresh);
      ASSERT_TRUE(solves(A, x, b, 1e-12));
    }
  }
}

TEST_P(Direct, FloatingPiecesGetTheMeanZero) {
  // A rod, a pair and an empty row.
  std::vector<Link> links{{50, 51, 3}};
  for (int i = 1; i < 50; ++i) links.push_back({i - 1, i, 1.0 + i % 3});
  const Sparse A = laplacian(53, links, [](int) { return 0.0; });
  Vector wanted = random_vector(53);
  Eigen::Map<Eigen::VectorXd> view(wanted.data(), 53);
  for (const auto& [first, length] : {std::pair{0, 50}, {50, 2}, {52, 1}}) {
    view.segment(first, length).array() -= view.segment(first, length).mean();
  }
  Vector x(53);
  Solver solver(Matrix(arrays_of(A), device()));
  EXPECT_EQ(name(solver.solve(times(A, wanted), x).method), "direct");
  EXPECT_LT(distance(x, wanted), 1e-10);
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector(53, 1), x); }, {"no_solution"}));
}

TEST_P(Direct, PivotsWhereItMust) {
  for (const double corner : {1.0, 1e-20}) {
    Eigen::Matrix3d dense;
    dense << corner, 1, 0, 1, 1, 2, 0, 3, 1;
    const Sparse A = dense.sparseView(1e-300);
    const Vector b{1, 2, 3};
    solve_and_check(device(), A, b);
    Vector z(3);
    Solver(Matrix(arrays_of(A), device()), {.method = Method::direct}).precondition(b, z);
    EXPECT_TRUE(solves(A, z, b));
  }
}

TEST_P(Direct, AFreeBodyIsLeftToMultigrid) {
  for (int length = 2; length < 12; ++length) {
    const Sparse A =
        to_sparse(workloads::elastic_system({.elements = {length, std::min(length, 5), 0}, .clamped = false}));
    const Vector exact = times(A, random_vector(A.rows()));
    const std::vector<float> b(exact.begin(), exact.end());
    Vector x(b.size());
    for (const double tolerance : {1e-5, 1e-8}) {
      const Report report = Solver(Matrix(arrays_of(A), device()), {.tolerance = tolerance}).solve(b, x);
      EXPECT_EQ(name(report.method), "cg");
      EXPECT_TRUE(solves(A, x, exact, 1e-5));
      EXPECT_LT(Eigen::VectorXd::Map(x.data(), A.rows()).lpNorm<Eigen::Infinity>(), 100);
    }
  }
}

TEST_P(Direct, WithNoIterationsTheGuessStays) {
  const Sparse A = grounded_grid(5);
  const Vector guess = random_vector(25);
  Vector x(25);
  Solver solver(Matrix(arrays_of(A), device()), {.max_iterations = 0, .throw_on_failure = false});
  EXPECT_FALSE(solver.solve(times(1.01 * A, guess), x, {.guess = guess}).ok());
  EXPECT_EQ(x, guess);
}

TEST_P(Direct, ItsPreconditionerIsTheInverse) {
  const Sparse A = to_sparse(workloads::Workload(workloads::Kind::flow3d, 6));
  const Vector r = random_vector(A.rows());
  Vector z(r.size());
  Solver solver(Matrix(arrays_of(A), device()), {.method = Method::direct});
  solver.precondition(r, z, true);
  EXPECT_TRUE(solves(A.transpose(), z, r, 1e-13));
}

TEST_P(Direct, OldFactorsServeWhileThatIsCheaper) {
  Sparse A = to_sparse(workloads::Workload(workloads::Kind::flow3d, 14));
  const Vector b = random_vector(A.rows());
  Solver solver(Matrix(arrays_of(A), device()), {.method = Method::direct});
  EXPECT_EQ(solve_and_check(solver, A, b).iterations, 1);
  std::vector<int> iterations;
  for (int step = 0; step < 20; ++step) {
    A.coeffRef(100 * step, 100 * step) *= 3;
    solver.matrix().assign(arrays_of(A).value);
    iterations.push_back(solve_and_check(solver, A, b).iterations);
  }
  // A change of rank k takes k + 1 iterations, until new factors start the count again.
  EXPECT_EQ(iterations[2], 4);
  EXPECT_LE(*std::min_element(iterations.begin() + 3, iterations.end()), 2);

  const Vector growth = random_vector(A.rows());
  for (int i = 0; i < A.rows(); ++i) A.coeffRef(i, i) *= std::exp(3 + 3 * growth[i]);
  solver.matrix().assign(arrays_of(A).value);
  EXPECT_LE(solve_and_check(solver, A, b).iterations, 12);
}

}  // namespace
}  // namespace roost::test
