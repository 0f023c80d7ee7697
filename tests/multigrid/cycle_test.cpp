// The hierarchy on matrices that reach each of its storage forms.
#include <algorithm>
#include <numeric>

#include "solve/systems.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using workloads::Kind;
using workloads::Workload;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

class Cycle : public OnDevice {
 protected:
  Plan expect_fast(const Sparse& A, int most_iterations) {
    IterativeSolver solver(Matrix(arrays_of(A), device()));
    const Report report = solve_and_check(solver, A, times(A, random_vector(A.rows())));
    EXPECT_EQ(name(report.method), "cg");
    EXPECT_EQ(report.message, "");
    EXPECT_LE(report.iterations, most_iterations);
    return solver.plan();
  }
};
ROOST_ON_EACH_DEVICE(Cycle);

TEST_P(Cycle, IsLinearSymmetricAndPositive) {
  const Sparse A = to_sparse(Workload(Kind::mesh3d, 20));
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  const auto cycle = [&](Vector r) {
    solver.precondition(r, r);
    return r;
  };
  const Vector u = random_vector(A.rows(), 1);
  const Vector v = random_vector(A.rows(), 2);
  const Vector Mu = cycle(u);
  const Vector Mv = cycle(v);
  EXPECT_GT(dot(u, Mu), 0);
  EXPECT_NEAR(dot(u, Mv), dot(v, Mu), 1e-5 * dot(u, Mu));
  Vector mixed(u.size());
  Vector expected(u.size());
  for (std::size_t i = 0; i < u.size(); ++i) mixed[i] = 3 * u[i] - v[i], expected[i] = 3 * Mu[i] - Mv[i];
  EXPECT_LT(distance(cycle(mixed), expected), 1e-5);
}

TEST_P(Cycle, KeepsTheOrderOfAGrid) { EXPECT_FALSE(expect_fast(to_sparse(Workload(Kind::heat3d, 30)), 20).renumbered); }

TEST_P(Cycle, RenumbersARandomOrder) {
  EXPECT_TRUE(expect_fast(to_sparse(Workload(Kind::heat2d, 380, workloads::Numbering::random)), 20).renumbered);
}

TEST_P(Cycle, JudgesTheOrderByAllRows) {
  constexpr int n = 200001;
  std::vector<int> row(n);
  std::iota(row.begin(), row.end(), 0);
  std::shuffle(row.begin() + n / 10, row.end(), std::mt19937(1));
  std::vector<Link> links;
  for (int i = 1; i < n; ++i) links.push_back({row[i - 1], row[i], 1});
  EXPECT_TRUE(expect_fast(laplacian(n, links, [](int) { return 0.01; }), 30).renumbered);
}

TEST_P(Cycle, TakesColumnsAllOverTheMatrix) {
  constexpr int n = 150000;
  std::mt19937 random(3);
  std::vector<Link> links;
  for (int i = 0; i + 1 < n; ++i) {
    links.push_back({i, i + 1, 1});
    links.push_back({i, static_cast<int>((i + 1 + random() % (n - 1)) % n), 1});
  }
  expect_fast(laplacian(n, links, [](int i) { return i == 0 ? 1.0 : 0.0; }), 40);
}

TEST_P(Cycle, StaysSparseOnAPowerLawGraph) {
  constexpr int n = 60000;
  const Sparse A = laplacian(n, power_law_links(n, 4), [](int i) { return i == 0 ? 1.0 : 0.0; });
  std::int64_t entries = 0;
  for (const LevelSize& level : expect_fast(A, 40).levels) entries += level.entries;
  EXPECT_LT(entries, 3 * A.nonZeros());
  EXPECT_LT(device().memory().peak, 150 * A.nonZeros());
}

TEST_P(Cycle, TakesOneDenseRow) {
  constexpr int side = 220;
  std::vector<Link> links = grid_links(side);
  for (int i = 0; i + 1 < side * side; ++i) links.push_back({i, side * side - 1, 1e-3});
  expect_fast(grounded_grid(side, links), 30);
}

TEST_P(Cycle, TakesWideStencils) {
  constexpr int n = 3000;
  std::vector<Link> links;
  for (int i = 0; i < n; ++i) {
    for (int j = i + 1; j < std::min(n, i + 300); ++j) links.push_back({i, j, 1.0 / (j - i)});
  }
  expect_fast(laplacian(n, links, [](int i) { return i < 10 ? 1.0 : 0.0; }), 30);
}

TEST_P(Cycle, TakesAChain) {
  constexpr int n = 20000;
  std::vector<Link> links;
  for (int i = 0; i + 1 < n; ++i) links.push_back({i, i + 1, 1});
  expect_fast(laplacian(n, links, [](int i) { return i == 0 ? 1.0 : 0.0; }), 30);
}

TEST_P(Cycle, TakesAnisotropy) {
  expect_fast(grounded_grid(150, grid_links(150, [](int, int, int axis) { return axis == 0 ? 1000.0 : 1.0; })), 30);
}

TEST_P(Cycle, TakesJumps) {
  const auto checkerboard = [](int x, int y, int) { return (x / 16 + y / 16) % 2 == 0 ? 1.0 : 1e8; };
  expect_fast(grounded_grid(150, grid_links(150, checkerboard)), 40);
}

}  // namespace
}  // namespace roost::test
