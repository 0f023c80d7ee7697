// Matrices with connected pieces that nothing ties down.
#include <Eigen/Dense>
#include <numeric>
#include <random>
#include <set>

#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

constexpr int side = 60;
constexpr int n = side * side;
constexpr int lone_node = 45 * side + 45;

/// The lone node, a grounded strip, and two floating halves of the rest.
int piece_of(int i) { return i == lone_node ? 0 : i / side < 10 ? 1 : i % side < 25 ? 2 : 3; }

Sparse grid_in_pieces() {
  std::vector<Link> links = grid_links(side, [](int x, int y, int) { return 1 + 0.37 * ((3 * x + 7 * y) % 5); });
  for (Link& link : links) link.weight *= piece_of(link.i) == piece_of(link.j) ? 1 : 0;
  return grounded_grid(side, links);
}

Sparse floating(const std::vector<Link>& links, int size = n) {
  return laplacian(size, links, [](int) { return 0.0; });
}

Vector centred(Vector v) {
  for (const int piece : {0, 2, 3}) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < n; ++i) sum += piece_of(i) == piece ? (++count, v[i]) : 0;
    for (int i = 0; i < n; ++i) v[i] -= piece_of(i) == piece ? sum / count : 0;
  }
  return v;
}

double mean(const Vector& v) { return std::accumulate(v.begin(), v.end(), 0.0) / static_cast<double>(v.size()); }

using Singular = OnDevice;
ROOST_ON_EACH_DEVICE(Singular);

TEST_P(Singular, EachPieceGetsTheMeanZeroByEveryMethod) {
  const Sparse A = grid_in_pieces();
  const Vector wanted = centred(random_vector(n));
  for (const Method method : {Method::automatic, Method::bicgstab, Method::gmres, Method::direct}) {
    SCOPED_TRACE(name(method));
    IterativeSolver solver(Matrix(arrays_of(A), device()), {.tolerance = 1e-11, .method = method});
    Vector x(n);
    solver.solve(times(A, wanted), x, {.guess = Vector(n, 5)});
    EXPECT_LT(distance(x, wanted), 1e-7);
    EXPECT_EQ(solver.plan().floating_pieces, 3);
  }
}

TEST_P(Singular, ThousandsOfSmallPiecesInAnyOrder) {
  constexpr int size = 9000;
  std::vector<int> node(size);
  std::iota(node.begin(), node.end(), 0);
  std::ranges::shuffle(node, std::mt19937(3));
  std::vector<Link> links;
  for (int k = 0; k < size; k += 3)
    links.insert(links.end(), {{node[k], node[k + 1], 0.7}, {node[k + 1], node[k + 2], 1.1}});
  const Sparse A = floating(links, size);
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  Vector x(size);
  const Vector b = times(A, random_vector(size));
  EXPECT_LE(solver.solve(b, x).iterations, 15);
  EXPECT_TRUE(solves(A, x, b));
  EXPECT_EQ(solver.plan().floating_pieces, size / 3);
  for (int k = 0; k < size; k += 3) ASSERT_NEAR(x[node[k]] + x[node[k + 1]] + x[node[k + 2]], 0, 1e-12);
}

TEST_P(Singular, JumpsDoNotSlowItDown) {
  constexpr int wide = 300;
  for (const double jump : {1e4, 1e8}) {
    const Sparse A = floating(
        grid_links(wide, [=](int x, int y, int) { return x % 30 < 20 && y % 30 < 20 ? jump : 1; }), wide * wide);
    const Report report = solve_and_check(device(), A, times(A, random_vector(A.rows())));
    EXPECT_EQ(report.message, "");
    EXPECT_LE(report.iterations, 35);
  }
}

TEST_P(Singular, BOutsideTheRangeNamesThePieceAtOnce) {
  const Sparse A = grid_in_pieces();
  IterativeSolver solver(Matrix(arrays_of(A), device()), {.throw_on_failure = false});
  Vector x(n);
  Vector b = times(A, random_vector(n));
  b[n - 1] += 0.25;
  Report report = solver.solve(b, x);
  EXPECT_EQ(name(report.status), "no_solution");
  EXPECT_TRUE(mentions(report.message, {"1749 rows", "row 625 ", "0.25", "projected"}));
  EXPECT_EQ(report.iterations, 0);

  b[n - 1] -= 0.25;
  b[lone_node] = 3;
  EXPECT_TRUE(mentions(solver.solve(b, x).message, {"row 2745 ", "empty"}));
  b[lone_node] = 0;
  EXPECT_EQ(name(solve_and_check(solver, A, b).method), "cg");
}

TEST_P(Singular, OneBadColumnLeavesTheOthersSolved) {
  const Sparse A = grid_in_pieces();
  const Vector good = times(A, random_vector(n));
  Vector b;
  for (int k = 0; k < 5; ++k) b.insert(b.end(), good.begin(), good.end());
  b[2 * n - 1] += 1;
  Vector x(b.size());
  EXPECT_TRUE(
      refuses<SolveError>([&] { IterativeSolver(Matrix(arrays_of(A), device())).solve(b, x); }, {"no_solution"}));
  for (const std::ptrdiff_t k : {0, 2, 3, 4})
    EXPECT_TRUE(solves(A, Vector(x.begin() + k * n, x.begin() + (k + 1) * n), good));
}

TEST_P(Singular, AnImbalanceWithinTheToleranceIsAccepted) {
  const Sparse A = floating(grid_links(side));
  Vector b = times(A, random_vector(n));
  for (double& value : b) value += 1.5e-8;
  EXPECT_EQ(solve_and_check(device(), A, b).message, "");
}

TEST_P(Singular, FloatsBalanceOnlyUpToTheirRounding) {
  const Sparse A = floating(grid_links(8), 64);
  Eigen::VectorXf b = Eigen::VectorXf::LinSpaced(64, 0.1F, 3).array().sqrt();
  b.array() -= b.mean();
  Vector x(64);
  const Report report = IterativeSolver(Matrix(arrays_of(A), device())).solve(std::span(b.data(), 64), x);
  EXPECT_EQ(name(report.status), "rounding_limit");
  EXPECT_TRUE(solves(A, x, {b.begin(), b.end()}, report.residual));
  EXPECT_TRUE(solves(A, x, {b.begin(), b.end()}, 1e-6));
}

TEST_P(Singular, LinksThatWereOnceStifferCancelToo) {
  for (const int size : {1, 5}) {
    std::vector<Link> links;
    links.reserve(39);
    for (int i = 0; i < 39; ++i) links.push_back({i, i + 1, 1 + 0.1 * std::sin(i)});
    IterativeSolver solver(
        Matrix(arrays_of(laplacian(40, links, [](int i) { return i % 39 == 0 ? 1.0 : 0.0; })), device()));
    for (const auto [i, j, weight] : {links[19], links[19 + size]}) {
      for (const double w : {12345.678, -12345.678, -weight}) {
        solver.matrix().add(std::array{i, j, i, j}, std::array{i, j, j, i}, std::array{w, w, -w, -w});
      }
    }
    Vector x(40);
    EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector(40, 1), x); }, {"no_solution", "row 20 "}));
  }
}

TEST_P(Singular, ProjectingGivesTheLeastSquaresSolution) {
  const Sparse A = floating({{0, 1, 2}, {1, 2, 0.5}, {3, 5, 1}, {5, 6, 3}, {3, 6, 1}}, 7);
  IterativeSolver solver(Matrix(arrays_of(A), device()), {.tolerance = 1e-12, .project_rhs = true});
  const Vector b = random_vector(7);
  const Eigen::VectorXd wanted =
      Eigen::MatrixXd(A).completeOrthogonalDecomposition().solve(Eigen::VectorXd::Map(b.data(), 7));
  Vector x(7);
  solver.solve(b, x);
  EXPECT_LT(distance(x, {wanted.begin(), wanted.end()}), 1e-10);
  solver.solve(Vector(7, 0.1), x);
  EXPECT_EQ(x, Vector(7));
}

TEST_P(Singular, UpdatesCutAndJoinPieces) {
  const Sparse whole = grounded_grid(side);
  const Sparse cut = grid_in_pieces();
  IterativeSolver solver(Matrix(arrays_of(whole), device()));
  Vector x(n);
  for (int round = 0; round < 2; ++round) {
    solve_and_check(solver, whole, Vector(n, 1));
    EXPECT_EQ(solver.plan().floating_pieces, 0);
    solver.matrix().assign(arrays_of(cut).value);
    EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector(n, 1), x); }, {"no_solution"}));
    const Vector wanted = centred(random_vector(n));
    solver.solve(times(cut, wanted), x, {.tolerance = 1e-11});
    EXPECT_LT(distance(x, wanted), 1e-7);
    solver.matrix().assign(arrays_of(whole).value);
  }
}

TEST_P(Singular, OneValueGroundsAPieceAndFreesItAgain) {
  Sparse A = floating(grid_links(side));
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  const std::array corner{0};
  for (const double diagonal : {2.0, 3.0, 2.0}) {
    solver.matrix().set(corner, corner, std::array{A.coeffRef(0, 0) = diagonal});
    EXPECT_EQ(solver.plan().floating_pieces, diagonal == 2 ? 1 : 0);
    solve_and_check(solver, A, times(A, random_vector(n)));
  }
}

TEST_P(Singular, APieceFloatsExactlyWhileItHasNoSpring) {
  const Sparse bare = grid_in_pieces();
  const std::array places{20 * side, 30 * side + 7, 50 * side + 20, 12 * side + 59, 33 * side + 30, n - 1};
  for (const Method method : {Method::iterative, Method::direct}) {
    Sparse A = bare;
    Solver solver(Matrix(arrays_of(A), device()), {.method = method});
    std::mt19937 random(1);
    std::set<int> springs;
    for (int step = 0; step < 60; ++step) {
      const std::array row{places[random() % places.size()]};
      const bool is_added = springs.erase(row[0]) == 0 && springs.insert(row[0]).second;
      A.coeffRef(row[0], row[0]) = bare.coeff(row[0], row[0]) + (is_added ? 3 : 0);
      solver.matrix().set(row, row, std::array{A.coeff(row[0], row[0])});
      std::set floating_pieces{0, 2, 3};
      for (const int i : springs) floating_pieces.erase(piece_of(i));
      ASSERT_EQ(solver.plan().floating_pieces, floating_pieces.size()) << "step " << step;
      solve_and_check(solver, A, times(A, random_vector(n)));
    }
  }
}

TEST_P(Singular, WithoutSymmetryTheMeanIsStillZero) {
  Sparse A = floating(grid_links(side));
  for (int i = 1; i < n; ++i) {
    if (i % side > 0) A.coeffRef(i, i - 1) -= 0.01 * (i % 7), A.coeffRef(i, i) += 0.01 * (i % 7);
  }
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  const Vector b = times(A, random_vector(n));
  Vector x(n);
  solver.solve(b, x);
  EXPECT_TRUE(solves(A, x, b));
  EXPECT_NEAR(mean(x), 0, 1e-12);
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector(n, 1), x); }, {"no_solution"}));
}

TEST_P(Singular, AnEmptyRowWhoseUnknownIsNeeded) {
  const std::array row{0};
  const std::array column{1};
  IterativeSolver solver(Matrix(coo(2, row, column, std::array{2.0}), device()));
  Vector x(2);
  solver.solve(Vector{3, 0}, x);
  EXPECT_NEAR(x[1], 1.5, 1e-8);
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector{3, 1}, x); }, {"no_solution", "row 1 "}));
}

/// Takes a node's links away with `add`, in parts that do not cancel exactly.
void cancel_links(Matrix& matrix, const Sparse& A, int node) {
  for (const double part : {0.1, 0.7, 0.2}) {
    for (Sparse::InnerIterator entry(A, node); entry; ++entry) {
      const int j = entry.index();
      const double w = part * entry.value();
      if (j == node) continue;
      matrix.add(std::array{node, j}, std::array{j, node}, std::array{-w, -w});
      matrix.add(std::array{node, j}, std::array{node, j}, std::array{w, w});
    }
  }
}

TEST_P(Singular, LinksCancelledToRoundingLeaveAnIsland) {
  std::vector<Link> links =
      grid_links(side, [](int x, int y, int axis) { return 1 + 0.37 * ((x + 2 * y + axis) % 5); });
  const Sparse before = grounded_grid(side, links);
  for (Link& link : links) link.weight *= link.i == lone_node || link.j == lone_node ? 0 : 1;
  const Sparse after = grounded_grid(side, links);
  IterativeSolver solver(Matrix(arrays_of(before), device()));
  solve_and_check(solver, before, Vector(n, 1));
  cancel_links(solver.matrix(), before, lone_node);
  ASSERT_GT(to_sparse(solver.matrix().to_csr()).row(lone_node).norm(), 0);

  Vector b(n, 1);
  Vector x(n);
  EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(b, x); }, {"no_solution", "row 2745 "}));
  EXPECT_TRUE(refuses<SolveError>([&] { IterativeSolver(solver.matrix()).solve(b, x); }, {"no_solution", "row 2745 "}));
  b[lone_node] = 0;
  EXPECT_EQ(name(solver.solve(b, x).method), "cg");
  EXPECT_TRUE(solves(after, x, b));
  EXPECT_EQ(x[lone_node], 0);

  // Values that are set are meant, however small.
  const Sparse tiny = 1e-20 * before;
  solver.matrix().assign(arrays_of(tiny).value);
  solve_and_check(solver, tiny, Vector(n, 1));
}

}  // namespace
}  // namespace roost::test
