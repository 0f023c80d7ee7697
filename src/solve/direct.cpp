#include "solve/direct.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include "roost/error.hpp"
#include "solve/own_eigen.hpp"
#include "solve/unpivoted.hpp"
// After own_eigen.hpp.
#include <Eigen/SparseLU>

namespace roost::detail {

namespace {

using Sparse = EigenSparse;
using Vector = Eigen::VectorXd;

/// Scales rows and columns by powers of two until their largest entries are near 1 (Ruiz, 2001), so that pivots are
/// chosen regardless of units. A symmetric matrix stays symmetric.
void equilibrate(Sparse& A, Vector& row_scale, Vector& column_scale) {
  row_scale = column_scale = Vector::Ones(A.rows());
  const auto remedy = [](double largest) {
    return largest == 0 || (largest >= 0.5 && largest < 4) ? 1.0 : std::ldexp(1.0, -std::ilogb(largest) / 2);
  };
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
    for (int j = 0; j < A.cols(); ++j) {
      for (Sparse::InnerIterator entry(A, j); entry; ++entry)
        entry.valueRef() = rows[entry.row()] * entry.value() * columns[j];
    }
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

struct Direct::Factors {
  std::vector<int> order;
  bool symmetric;
  std::optional<UnpivotedFactors> unpivoted;
  std::optional<Eigen::SparseLU<Sparse>> lu;
  Factorisation kind = Factorisation::unpivoted;
  HostCsr analysed;
  Vector row_scale, column_scale;

  bool factorise_with_pivots() {
    Sparse scaled = transpose_in_eigen(analysed).transpose();
    equilibrate(scaled, row_scale, column_scale);
    if (kind == Factorisation::shifted) scaled += 1e-13 * sparse_identity(scaled.rows());
    if (kind == Factorisation::least_squares) scaled = augmented(scaled);
    if (!lu) lu.emplace().analyzePattern(scaled);
    lu->factorize(scaled);
    return lu->info() == Eigen::Success;
  }
};

Direct::Direct(std::vector<int> order, bool symmetric) : factors_(new Factors{std::move(order), symmetric}) {}
Direct::~Direct() = default;

bool Direct::factorise(HostCsr A, Factorisation kind) {
  Factors& factors = *factors_;
  if (factors.kind != kind || factors.analysed.row_start != A.row_start || factors.analysed.column != A.column) {
    factors.unpivoted.reset();
    factors.lu.reset();
  }
  factors.kind = kind;
  factors.analysed = std::move(A);
  try {
    if (kind != Factorisation::unpivoted) return factors.factorise_with_pivots();
    if (!factors.unpivoted) factors.unpivoted.emplace(factors.analysed, factors.order, factors.symmetric);
    return factors.unpivoted->factorise(std::move(factors.analysed.value));
  } catch (const std::bad_alloc&) {
    throw MemoryError("out of host memory in the direct factorisation");
  }
}

bool Direct::is_doubtful(int floating_pieces) const { return factors_->unpivoted.value().is_doubtful(floating_pieces); }

std::vector<double> Direct::solve(const std::vector<double>& b) const {
  const Factors& factors = *factors_;
  if (factors.unpivoted) return factors.unpivoted->solve(b);
  const Eigen::Index n = std::ssize(b);
  Vector scaled = Vector::Zero(factors.kind == Factorisation::least_squares ? 2 * n : n);
  scaled.head(n) = factors.row_scale.cwiseProduct(Vector::Map(b.data(), n));
  const Vector x = Vector(factors.lu.value().solve(scaled)).tail(n).cwiseProduct(factors.column_scale);
  return {x.begin(), x.end()};
}

}  // namespace roost::detail
