#include "solve/direct.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>
#include <cmath>
#include <optional>

#include "roost/error.hpp"

namespace roost::detail {

namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Vector = Eigen::VectorXd;

Sparse to_eigen(const HostCsr& A) {
  return Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>(
      A.rows, A.cols, std::ssize(A.value), A.row_start.data(), A.column.data(), A.value.data());
}

/// Scales rows and columns by powers of two until their largest entries are near 1 (Ruiz, 2001), so that pivots are
/// chosen regardless of units. A symmetric matrix stays symmetric.
void equilibrate(Sparse& A, Vector& row_scale, Vector& column_scale) {
  row_scale = column_scale = Vector::Ones(A.rows());
  const auto remedy = [](double largest) { return largest > 0 ? std::ldexp(1.0, -std::ilogb(largest) / 2) : 1.0; };
  for (int sweep = 0; sweep < 12; ++sweep) {
    Vector rows = Vector::Zero(A.rows());
    Vector columns = rows;
    for (int j = 0; j < A.cols(); ++j) {
      for (Sparse::InnerIterator entry(A, j); entry; ++entry) {
        rows[entry.row()] = std::max(rows[entry.row()], std::abs(entry.value()));
        columns[j] = std::max(columns[j], std::abs(entry.value()));
      }
    }
    rows = rows.unaryExpr(remedy);
    columns = columns.unaryExpr(remedy);
    if (rows.isOnes() && columns.isOnes()) return;
    A = rows.asDiagonal() * A * columns.asDiagonal();
    row_scale.array() *= rows.array();
    column_scale.array() *= columns.array();
  }
}

}  // namespace

// Counts the Cholesky factor's columns by walking the elimination tree (Liu, 1990).
DirectCost estimate_direct_cost(const HostCsr& A, bool symmetric, DirectCost limit) {
  const int n = static_cast<int>(A.rows);
  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> order;
  Eigen::AMDOrdering<int>()(to_eigen(A), order);
  const Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> place = order.inverse();
  // LU has two factors, and its pivoting and its ordering add to their fill.
  const double growth = symmetric ? 1 : 6;
  std::vector<int> parent(n, -1);
  std::vector<int> seen(n, -1);
  std::vector<int> count(n);
  DirectCost cost;
  for (int k = 0; k < n && cost.operations <= limit.operations && cost.bytes <= limit.bytes; ++k) {
    seen[k] = k;
    const int row = order.indices()[k];
    for (int p = A.row_start[row]; p < A.row_start[row + 1]; ++p) {
      for (int j = place.indices()[A.column[p]]; j < k && seen[j] != k; j = parent[j]) {
        if (parent[j] < 0) parent[j] = k;
        seen[j] = k;
        cost.operations += 2 * growth * ++count[j];
        cost.bytes += 12 * growth;
      }
    }
  }
  return cost;
}

struct Direct::Factors {
  std::optional<Eigen::SimplicialLDLT<Sparse>> ldlt;
  std::optional<Eigen::SparseLU<Sparse>> lu;
  Vector row_scale, column_scale;

  template <class Solver>
  static bool factorise(std::optional<Solver>& solver, const Sparse& A) {
    if (!solver) solver.emplace().analyzePattern(A);
    solver->factorize(A);
    return solver->info() == Eigen::Success;
  }
};

Direct::Direct() : factors_(std::make_unique<Factors>()) {}
Direct::~Direct() = default;

bool Direct::factorise(const HostCsr& A, Factorisation kind) {
  Factors& factors = *factors_;
  try {
    Sparse scaled = to_eigen(A);
    equilibrate(scaled, factors.row_scale, factors.column_scale);
    if (kind == Factorisation::ldlt) {
      factors.lu.reset();
      return Factors::factorise(factors.ldlt, scaled);
    }
    factors.ldlt.reset();
    if (kind == Factorisation::shifted) scaled.diagonal().array() += 1e-13;
    return Factors::factorise(factors.lu, scaled);
  } catch (const std::bad_alloc&) {
    throw MemoryError("out of host memory in the direct factorisation");
  }
}

std::vector<double> Direct::solve(const std::vector<double>& b) const {
  const Factors& factors = *factors_;
  const Vector scaled = factors.row_scale.cwiseProduct(Vector::Map(b.data(), std::ssize(b)));
  Vector x = factors.ldlt ? Vector(factors.ldlt->solve(scaled)) : Vector(factors.lu->solve(scaled));
  x.array() *= factors.column_scale.array();
  return {x.begin(), x.end()};
}

}  // namespace roost::detail
