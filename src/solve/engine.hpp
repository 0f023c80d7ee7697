// The steps of a solve that run on the device. What to do next is decided on the host, in path.cpp.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "multigrid/settings.hpp"
#include "nodal/near_null.hpp"
#include "ranks/distribution.hpp"
#include "roost/solver.hpp"
#include "solve/fixed.hpp"
#include "sparse/matrix_core.hpp"

namespace roost::detail {

/// The most right-hand sides that are solved together.
inline constexpr int batch_size = 4;

/// Relative norms: ‖r‖ / ‖b‖ and ‖D⁻¹r‖ / ‖D⁻¹b‖.
struct Residual {
  double plain = 0, scaled = 0;
  bool scaled_counts = true;

  /// The larger that counts; infinite if either is not a number.
  [[nodiscard]] double worst() const {
    return std::isnan(plain + scaled) ? HUGE_VAL : scaled_counts ? std::max(plain, scaled) : plain;
  }
};
using Residuals = std::array<Residual, batch_size>;

inline Residual worst_of(const Residuals& residuals) {
  return *std::ranges::max_element(residuals, {}, &Residual::worst);
}

struct Traits {
  /// Up to rounding.
  bool symmetric = true;
  /// The same, once the unknowns of identity rows are known. Conjugate gradients need no more.
  bool acts_symmetric = true;
  /// In a row that is not empty. Smoothing fails there.
  bool zero_diagonal = false;

  bool operator==(const Traits&) const = default;
};

/// A piece of the matrix whose rows sum to zero, while b's do not.
struct Imbalance {
  std::int64_t first_row, rows;
  double sum;
  double residual;  ///< what all such pieces leave, relative to b
};

/// What the caller has told a solver. It outlives the engines.
struct Knowledge {
  const Distribution* distribution = nullptr;  ///< if the matrix is spread over ranks
  NearNull near_null;
  Fixed fixed;
  bool project_rhs = false;
};

/// x = A⁻¹ b, or nearly, on the host.
using HostSolve = std::function<std::vector<double>(const std::vector<double>& b)>;

enum class Change : std::uint8_t {
  none,
  values,  ///< the hierarchy, if there is one, has been refreshed
  cracks,  ///< the same, but it must be built again
  kind,    ///< the pattern or the traits are new, and the hierarchy is gone
};

/// Call each function inside a `Call`, and on all ranks together. After any exception but InputError, make a new
/// engine.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Takes in the matrix's changes since the last call.
  virtual Change follow() = 0;
  [[nodiscard]] virtual Traits traits() const = 0;
  /// Whether the traits are those of the matrix with its rows scaled.
  [[nodiscard]] virtual bool scales_rows() const = 0;
  /// Whether the matrix has other near-null vectors than the constant.
  [[nodiscard]] virtual bool is_nodal() const = 0;
  /// Whether large jumps run all through it, as in a random medium. The usual cycle stalls there.
  [[nodiscard]] virtual bool is_rough() const = 0;
  /// Whether a few links lead everywhere, so that smoothing alone may do.
  virtual bool expands() = 0;
  /// Whether the rows of some piece sum to zero.
  [[nodiscard]] virtual bool floats() const = 0;
  virtual void build(MultigridSettings settings) = 0;
  virtual void drop_hierarchy() = 0;
  /// What GMRES applies while there is no hierarchy.
  virtual void precondition_with(HostSolve solve) = 0;
  /// Sets what the plan says of the pieces and the hierarchy.
  virtual void describe(Plan& plan) const = 0;
  /// The matrix that is solved with: transposed if need be, and without the fixed unknowns.
  virtual HostCsr matrix_on_host() = 0;

  [[nodiscard]] virtual bool is_spread() const = 0;
  /// Over all ranks.
  [[nodiscard]] virtual std::int64_t rows() const = 0;
  [[nodiscard]] virtual std::int64_t entries() const = 0;
  /// What a factorisation may take. It is the same on all ranks.
  [[nodiscard]] virtual double host_memory() const = 0;

  /// Takes the right-hand sides and the guess for the calls below, until `unload`. Throws InputError.
  virtual void load(int columns, Values b, Values guess, bool scaled_counts) = 0;
  virtual void unload() noexcept = 0;
  /// Sets x for a batch of columns. The result is an estimate, good up to rounding. Throws InputError.
  virtual Residuals start(int first, int count) = 0;
  /// After `start`: ‖b‖.
  [[nodiscard]] virtual double norm_of_b(int column) const = 0;
  /// After `load`: whether b is in single precision, on any rank.
  [[nodiscard]] virtual bool is_b_single() const = 0;
  /// Has b projected from the next `start` until `unload`.
  virtual void project_b() = 0;
  /// After `start`: why no x can meet this tolerance, if that can be seen from b.
  virtual std::optional<Imbalance> imbalance(int column, double tolerance) = 0;
  /// Starts a Krylov method from the residual that `start` or `verify` left. GMRES and the nodal hierarchy take a batch
  /// of one.
  virtual void restart(Method method) = 0;
  /// Applies the preconditioner once, and estimates the residuals.
  virtual Residuals step() = 0;
  /// Whether `verify` and `restart` must come before the next step.
  [[nodiscard]] virtual bool is_full() const = 0;
  /// Brings x up to date, computes its true residuals, and gives them to the Krylov method in place of its own.
  virtual Residuals verify() = 0;
  /// After `verify`: whether a column's componentwise backward error is at most 1e-14. A Krylov method that restarts
  /// now leaves out the rows whose residual is mere rounding.
  virtual bool is_at_rounding_limit(int column) = 0;
  /// After `verify`: b - A x.
  virtual std::vector<double> residual_on_host(int column) = 0;
  virtual std::vector<double> x_on_host(int column) = 0;
  /// An empty x stands for zero. Call `verify` next.
  virtual void set_x(int column, const std::vector<double>& x) = 0;
  /// After `verify`: writes the batch's answers and, with `remember`, keeps them for later starts.
  virtual void finish(Output x, bool remember) = 0;

  virtual void precondition(Values r, Output z) = 0;
};

namespace cpu {
std::unique_ptr<Engine> make_engine(MatrixCore& matrix, bool transposed, const Knowledge& knowledge);
}
namespace gpu {
std::unique_ptr<Engine> make_engine(MatrixCore& matrix, bool transposed, const Knowledge& knowledge);
}

}  // namespace roost::detail
