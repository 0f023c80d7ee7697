#include "solve/direct.hpp"

// A namespace of its own, or the linker could take the templates of a caller's Eigen: another version, or not
// optimised.
#define Eigen RoostEigen

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>
#include <climits>
#include <cmath>
#include <optional>
#include <utility>

#include "roost/error.hpp"

namespace roost::detail {

namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Vector = Eigen::VectorXd;

using Order = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int>;

Sparse to_eigen(const HostCsr& A) {
  const Eigen::Map<const Sparse> transpose(A.cols, A.rows, std::ssize(A.value), A.row_start.data(), A.column.data(),
                                           A.value.data());
  return transpose.transpose();
}

Sparse identity(Eigen::Index n) {
  Sparse I(n, n);
  I.setIdentity();
  return I;
}

/// Counts a Cholesky factor's columns by walking its elimination tree (Liu, 1990). Column order[k] of A links k to the
/// earlier unknowns linked(i), for its rows i. `growth` is what the factorisation takes for each such entry.
template <class F>
DirectCost cholesky_cost(const Sparse& A, const Order& order, double growth, DirectCost limit, F linked) {
  const int n = static_cast<int>(A.cols());
  std::vector<int> parent(n, -1);
  std::vector<int> seen(n, -1);
  std::vector<int> count(n);
  DirectCost cost;
  for (int k = 0; k < n && cost.operations <= limit.operations && cost.bytes <= limit.bytes; ++k) {
    for (Sparse::InnerIterator entry(A, order.indices()[k]); entry; ++entry) {
      for (int j = linked(entry.index(), k); j < k && seen[j] != k; j = parent[j]) {
        if (parent[j] < 0) parent[j] = k;
        seen[j] = k;
        cost.operations += 2 * growth * ++count[j];
        cost.bytes += 12 * growth;
      }
    }
  }
  return cost;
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

/// [δI A; Aᵀ -δI]. With the right-hand side (b, 0), the lower half of its solution minimises ‖b - A x‖² + δ²‖x‖².
Sparse augmented(const Sparse& A) {
  constexpr double delta = 1e-9;
  const int n = static_cast<int>(A.rows());
  std::vector<Eigen::Triplet<double>> entries;
  for (int j = 0; j < n; ++j) {
    entries.insert(entries.end(), {{j, j, delta}, {n + j, n + j, -delta}});
    for (Sparse::InnerIterator entry(A, j); entry; ++entry) {
      entries.insert(entries.end(), {{entry.index(), n + j, entry.value()}, {n + j, entry.index(), entry.value()}});
    }
  }
  Sparse K(2 * A.rows(), 2 * A.rows());
  K.setFromTriplets(entries.begin(), entries.end());
  return K;
}

}  // namespace

DirectCost estimate_direct_cost(const HostCsr& given, bool symmetric, DirectCost limit) {
  const Sparse A = to_eigen(given);
  const Sparse both = A + Sparse(A.transpose()) + identity(A.rows());
  Order order;
  Eigen::AMDOrdering<int>()(both, order);
  Order place = order.inverse();
  // LU has two factors, and its pivoting and its ordering add to their fill.
  const DirectCost near_symmetric =
      cholesky_cost(both, order, symmetric ? 1 : 6, limit, [&](int i, int) { return place.indices()[i]; });
  if (symmetric) return near_symmetric;

  // That is far too much for a lopsided pattern. The factor of AᵀA bounds L and U whatever the pivots (George and Ng,
  // 1987), but one dense row fills it.
  Eigen::COLAMDOrdering<int>()(A, place);
  std::vector<int> first(A.rows(), INT_MAX);
  const DirectCost bound =
      cholesky_cost(A, place.inverse(), 2, limit, [&](int i, int k) { return first[i] = std::min(first[i], k); });
  return bound.operations < near_symmetric.operations ? bound : near_symmetric;
}

struct Direct::Factors {
  std::optional<Eigen::SimplicialLDLT<Sparse>> ldlt;
  std::optional<Eigen::SparseLU<Sparse>> lu;
  Factorisation kind = Factorisation::ldlt;
  std::vector<int> row_start, column;  ///< the pattern that was analysed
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
    if (factors.kind != kind || factors.row_start != A.row_start || factors.column != A.column) {
      factors.ldlt.reset();
      factors.lu.reset();
      factors.kind = kind;
      factors.row_start = A.row_start;
      factors.column = A.column;
    }
    if (kind == Factorisation::ldlt) return Factors::factorise(factors.ldlt, scaled);
    if (kind == Factorisation::shifted) scaled += 1e-13 * identity(A.rows);
    if (kind == Factorisation::least_squares) scaled = augmented(scaled);
    return Factors::factorise(factors.lu, scaled);
  } catch (const std::bad_alloc&) {
    throw MemoryError("out of host memory in the direct factorisation");
  }
}

std::vector<double> Direct::solve(const std::vector<double>& b) const {
  const Factors& factors = *factors_;
  const Eigen::Index n = std::ssize(b);
  Vector scaled = Vector::Zero(factors.kind == Factorisation::least_squares ? 2 * n : n);
  scaled.head(n) = factors.row_scale.cwiseProduct(Vector::Map(b.data(), n));
  Vector x = factors.ldlt ? Vector(factors.ldlt->solve(scaled)) : Vector(factors.lu->solve(scaled));
  x = x.tail(n).cwiseProduct(factors.column_scale).eval();
  return {x.begin(), x.end()};
}

}  // namespace roost::detail
