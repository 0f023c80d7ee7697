#include "solve/systems.hpp"

#include <cmath>

namespace roost::test {

SparseArrays arrays_of(const Sparse& A) {
  return csr(A.rows(), std::span(A.outerIndexPtr(), A.rows() + 1), std::span(A.innerIndexPtr(), A.nonZeros()),
             std::span(A.valuePtr(), A.nonZeros()));
}

Sparse to_sparse(const HostCsr& A) {
  return Eigen::Map<const Sparse>(A.rows, A.cols, std::ssize(A.value), A.row_start.data(), A.column.data(),
                                  A.value.data());
}

Sparse to_sparse(const workloads::Workload& workload, int step) {
  return to_sparse(
      HostCsr{workload.rows(), workload.rows(), workload.row_start(), workload.column(), workload.values(step)});
}

Sparse to_sparse(const workloads::HardSystem& A) {
  return to_sparse(HostCsr{A.rows(), A.rows(), A.row_start, A.column, A.value});
}

Vector random_vector(std::size_t n, unsigned seed) {
  std::mt19937 random(seed);
  Vector v(n);
  for (double& item : v) item = std::uniform_real_distribution(-1.0, 1.0)(random);
  return v;
}

Vector times(const Sparse& A, const Vector& x) {
  const Eigen::VectorXd y = A * Eigen::VectorXd::Map(x.data(), std::ssize(x));
  return {y.begin(), y.end()};
}

double distance(const Vector& a, const Vector& b) {
  const auto wanted = Eigen::VectorXd::Map(b.data(), std::ssize(b));
  return (Eigen::VectorXd::Map(a.data(), std::ssize(a)) - wanted).stableNorm() / wanted.stableNorm();
}

Sparse laplacian(int n, const std::vector<Link>& links, const std::function<double(int)>& ground) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(n + 4 * links.size());
  for (int i = 0; i < n; ++i) entries.emplace_back(i, i, ground(i));
  for (const auto [i, j, weight] : links) {
    entries.insert(entries.end(), {{i, i, weight}, {j, j, weight}, {i, j, -weight}, {j, i, -weight}});
  }
  Sparse A(n, n);
  A.setFromTriplets(entries.begin(), entries.end());
  return A;
}

std::vector<Link> grid_links(int side, const std::function<double(int, int, int)>& weight) {
  std::vector<Link> links;
  for (int i = 0; i < side * side; ++i) {
    const int x = i % side;
    const int y = i / side;
    if (x + 1 < side) links.push_back({i, i + 1, weight(x, y, 0)});
    if (y + 1 < side) links.push_back({i, i + side, weight(x, y, 1)});
  }
  return links;
}

std::vector<Link> grid_links(int side) {
  return grid_links(side, [](int, int, int) { return 1.0; });
}

Sparse grounded_grid(int side, const std::vector<Link>& links) {
  return laplacian(side * side, links, [=](int i) { return i < side ? 2.0 : 0.0; });
}

Sparse grounded_grid(int side) { return grounded_grid(side, grid_links(side)); }

std::vector<Link> power_law_links(int n, int links_each) {
  std::mt19937 random(5);
  std::vector<Link> links{{0, 1, 1}};
  for (int i = 2; i < n; ++i) {
    const std::size_t before = links.size();
    for (int k = 0; k < links_each; ++k) {
      const Link chosen = links[random() % before];
      links.push_back({i, random() % 2 == 0 ? chosen.i : chosen.j, 1});
    }
  }
  return links;
}

testing::AssertionResult solves(const Sparse& A, const Vector& x, const Vector& b, double tolerance) {
  Vector Ax = times(A, x);
  const double plain = distance(Ax, b);
  Vector scaled_b = b;
  for (int i = 0; i < A.rows(); ++i) {
    double l1 = 0;
    for (int p = A.outerIndexPtr()[i]; p < A.outerIndexPtr()[i + 1]; ++p) l1 += std::abs(A.valuePtr()[p]);
    if (l1 > 0) Ax[i] /= l1, scaled_b[i] /= l1;
  }
  const double scaled = distance(Ax, scaled_b);
  // These sums round differently from the solver's.
  if (plain <= 1.05 * tolerance && scaled <= 1.05 * tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the residual is " << plain << ", and " << scaled << " with scaled rows";
}

IterativeSolver::IterativeSolver(Matrix matrix, SolverOptions options)
    : Solver(std::move(matrix), [&] {
        if (options.method == Method::automatic) options.method = Method::iterative;
        return std::move(options);
      }()) {}

Report solve_and_check(Solver& solver, const Sparse& A, const Vector& b) {
  Vector x(b.size(), NAN);
  Report report = solver.solve(b, x);
  EXPECT_EQ(name(report.status), "converged") << report.message;
  EXPECT_TRUE(solves(A, x, b));
  return report;
}

Report solve_and_check(const Device& device, const Sparse& A, const Vector& b) {
  Solver by_default(Matrix(arrays_of(A), device));
  solve_and_check(by_default, A, b);
  IterativeSolver solver(by_default.matrix());
  return solve_and_check(solver, A, b);
}

}  // namespace roost::test
