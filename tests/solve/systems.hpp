// Systems for the solver's tests, held in Eigen, which also gives the independent answers.
#pragma once

#include <gtest/gtest.h>

#include <Eigen/SparseCore>
#include <functional>
#include <random>
#include <vector>

#include "roost/roost.hpp"
#include "workloads/hard.hpp"
#include "workloads/workload.hpp"

namespace roost::test {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Vector = std::vector<double>;

/// Valid while A is.
SparseArrays arrays_of(const Sparse& A);
Sparse to_sparse(const HostCsr& A);
Sparse to_sparse(const workloads::HardSystem& A);
Sparse to_sparse(const workloads::Workload& workload, int step = 0);

Vector random_vector(std::size_t n, unsigned seed = 1);
Vector times(const Sparse& A, const Vector& x);
/// ‖a - b‖ / ‖b‖.
double distance(const Vector& a, const Vector& b);

struct Link {
  int i, j;
  double weight;
};
/// The graph's Laplacian, plus ground(i) on the diagonal.
Sparse laplacian(int n, const std::vector<Link>& links, const std::function<double(int)>& ground);
/// The links of a square grid, by weight(x, y, axis).
std::vector<Link> grid_links(int side, const std::function<double(int, int, int)>& weight);
std::vector<Link> grid_links(int side);
/// A grid with its first row of nodes grounded.
Sparse grounded_grid(int side, const std::vector<Link>& links);
Sparse grounded_grid(int side);
/// Preferential attachment, with `links_each` links for each new node.
std::vector<Link> power_law_links(int n, int links_each);

/// Whether x meets both residual tests of a converged solve.
testing::AssertionResult solves(const Sparse& A, const Vector& x, const Vector& b, double tolerance = 1e-8);

/// Most systems here are so small that they would be factorised unasked. This solver starts them with multigrid.
struct IterativeSolver : Solver {
  explicit IterativeSolver(Matrix matrix, SolverOptions options = {});
};

/// Solves, checks the answer, and returns the report.
Report solve_and_check(Solver& solver, const Sparse& A, const Vector& b);
/// The same with a default solver, and then with an iterative one, whose report it returns.
Report solve_and_check(const Device& device, const Sparse& A, const Vector& b);

}  // namespace roost::test
