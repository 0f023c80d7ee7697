// Roost behind the interface of Eigen's sparse solvers. Write roost::eigen for Eigen in the solver's type.
#pragma once

#include <Eigen/IterativeLinearSolvers>
#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "roost/solver.hpp"

namespace roost::eigen {

/// It copies the matrix, and finds what changed from one `compute` or `factorize` to the next by comparison. The work
/// starts with the first solve, so that is where `info` learns of a singular matrix.
///
/// `UpLo` is Lower or Upper to read one triangle of a symmetric matrix. A failed solve gives NaN, but with
/// `KeepsIterate`, NoConvergence gives the best x found.
template <class MatrixType_, int UpLo = Eigen::Lower | Eigen::Upper, bool KeepsIterate = true>
class Solver : public Eigen::SparseSolverBase<Solver<MatrixType_, UpLo, KeepsIterate>> {
  using Base = Eigen::SparseSolverBase<Solver>;

 public:
  using MatrixType = MatrixType_;
  using Scalar = typename MatrixType::Scalar;
  using RealScalar = typename MatrixType::RealScalar;
  using StorageIndex = typename MatrixType::StorageIndex;
  static constexpr int ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic;
  static_assert(detail::ValueType<Scalar>, "Roost solves with float or double; give it a complex system's real form");

  explicit Solver(const Device& device = Device::best(), SolverOptions options = {.tolerance = default_tolerance})
      : device_(device), options_(std::move(options)) {
    options_.throw_on_failure = false;
  }
  template <class Derived>
  explicit Solver(const Eigen::SparseMatrixBase<Derived>& A) : Solver() {
    compute(A);
  }

  template <class Derived>
  Solver& analyzePattern(const Eigen::SparseMatrixBase<Derived>& A) {
    // Roost's analysis needs the values, which may not be there yet.
    rows_ = A.rows();
    this->m_isInitialized = true;
    info_ = Eigen::Success;
    return *this;
  }

  template <class Derived>
  Solver& factorize(const Eigen::SparseMatrixBase<Derived>& A) {
    analyzePattern(A);
    guarded([&] {
      if constexpr (is_triangle) {
        take(MatrixType(A.template triangularView<UpLo>()));
      } else {
        take(A.derived());
      }
    });
    if (info_ != Eigen::Success) solver_.reset();
    return *this;
  }

  template <class Derived>
  Solver& compute(const Eigen::SparseMatrixBase<Derived>& A) {
    return factorize(A);
  }

  template <class Rhs, class Guess>
  Eigen::SolveWithGuess<Solver, Rhs, Guess> solveWithGuess(const Eigen::MatrixBase<Rhs>& b, const Guess& guess) const {
    return {*this, b.derived(), guess};
  }

  Solver& setTolerance(RealScalar tolerance) {
    options_.tolerance = tolerance;
    return *this;
  }
  Solver& setMaxIterations(Eigen::Index limit) {
    options_.max_iterations =
        limit < 0 ? SolverOptions{}.max_iterations : static_cast<int>(std::min<Eigen::Index>(limit, 1 << 30));
    return *this;
  }
  [[nodiscard]] RealScalar tolerance() const { return static_cast<RealScalar>(options_.tolerance); }
  [[nodiscard]] Eigen::Index maxIterations() const { return options_.max_iterations; }
  [[nodiscard]] Eigen::Index rows() const { return rows_; }
  [[nodiscard]] Eigen::Index cols() const { return rows_; }

  /// InvalidInput for a matrix or b that Roost refuses, and NumericalIssue where there is no solution.
  [[nodiscard]] Eigen::ComputationInfo info() const { return info_; }
  [[nodiscard]] std::string lastErrorMessage() const { return report_.message; }
  [[nodiscard]] Eigen::Index iterations() const { return report_.iterations; }
  [[nodiscard]] RealScalar error() const { return static_cast<RealScalar>(report_.residual); }
  [[nodiscard]] const Report& report() const { return report_; }

  // What Eigen's expressions call.
  using Base::_solve_impl;
  template <class Rhs, class Result>
  void _solve_impl(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Result>& x) const {
    x = solution(b, Dense());
  }
  template <class Rhs, class Result>
  void _solve_with_guess_impl(const Rhs& b, Result& x) const {
    x = solution(b, x);
  }

 private:
  using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;
  static constexpr bool is_triangle = UpLo != (Eigen::Lower | Eigen::Upper);
  /// Eigen's solvers go on to the rounding limit by default, and their callers count on nearly that.
  static constexpr double default_tolerance = std::is_same_v<Scalar, float> ? 1e-8 : 1e-12;

  template <class F>
  void guarded(F call) const {
    try {
      call();
    } catch (const InputError& refusal) {
      info_ = Eigen::InvalidInput;
      report_ = {};
      report_.message = refusal.what();
    }
  }

  void take(const Eigen::Ref<const MatrixType, Eigen::StandardCompressedFormat>& A) {
    const std::span start(A.outerIndexPtr(), A.outerSize() + 1);
    const std::span index(A.innerIndexPtr(), A.nonZeros());
    const std::span value(A.valuePtr(), A.nonZeros());
    if (solver_ && A.rows() == A.cols() && std::ranges::equal(start, start_) && std::ranges::equal(index, index_)) {
      return solver_->matrix().assign(value);
    }
    solver_.reset();
    const Layout layout{.cols = A.cols(), .triangle = is_triangle};
    solver_.emplace(Matrix((MatrixType::IsRowMajor ? csr : csc)(A.rows(), start, index, value, layout), device_),
                    options_);
    start_.assign(start.begin(), start.end());
    index_.assign(index.begin(), index.end());
  }

  Dense solution(const Dense& b, const Dense& guess) const {
    Dense x(b.rows(), b.cols());
    // Without a solver, the reason that `factorize` gave stands.
    if (!solver_ && info_ == Eigen::Success)
      guarded([] { throw InputError("call compute or factorize before solve"); });
    guarded([&] {
      if (!solver_) return;
      if (b.rows() != rows_) throw InputError("b does not have as many rows as the matrix");
      info_ = Eigen::Success;
      if (b.size() == 0) return;
      report_ = solver_->solve(std::span(b.data(), b.size()), std::span(x.data(), x.size()),
                               {options_.tolerance, options_.max_iterations, std::span(guess.data(), guess.size())});
      if (!report_.ok()) info_ = report_.status == Status::no_solution ? Eigen::NumericalIssue : Eigen::NoConvergence;
    });
    const bool is_kept = info_ == Eigen::Success || (KeepsIterate && info_ == Eigen::NoConvergence);
    if (!is_kept) x.setConstant(std::numeric_limits<Scalar>::quiet_NaN());
    return x;
  }

  Device device_;
  SolverOptions options_;
  Eigen::Index rows_ = 0;
  std::vector<StorageIndex> start_, index_;
  mutable std::optional<roost::Solver> solver_;
  mutable Eigen::ComputationInfo info_ = Eigen::Success;
  mutable Report report_;
};

// Eigen's names and template parameters. Roost chooses the method, the preconditioner and the ordering itself.
template <class MatrixType, int UpLo = Eigen::Lower, class Preconditioner = void>
using ConjugateGradient = Solver<MatrixType, UpLo>;
template <class MatrixType, class Preconditioner = void>
using BiCGSTAB = Solver<MatrixType>;
template <class MatrixType, class Ordering = void>
using SparseLU = Solver<MatrixType, Eigen::Lower | Eigen::Upper, false>;
template <class MatrixType, int UpLo = Eigen::Lower, class Ordering = void>
using SimplicialLDLT = Solver<MatrixType, UpLo, false>;

}  // namespace roost::eigen
