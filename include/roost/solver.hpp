#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "roost/arrays.hpp"
#include "roost/error.hpp"
#include "roost/matrix.hpp"

namespace roost {

namespace detail {
class Strategy;
}

inline constexpr int max_unknowns_per_node = 6, max_near_null = 6;

enum class Status : std::uint8_t {
  /// With r = b - A x in double precision and D the rows' l1 norms: ‖r‖ ≤ tol ‖b‖ and ‖D⁻¹r‖ ≤ tol ‖D⁻¹b‖.
  converged,
  /// Double precision cannot do better (componentwise backward error ≤ 1e-14), and the residual is under 1e-2.
  /// Or only b's own rounding is left in the residual.
  rounding_limit,
  /// The matrix is singular, up to rounding, and b is not in its range.
  no_solution,
  /// Anything else. The report's message says what was tried and what to try.
  not_converged,
};

enum class Method : std::uint8_t {
  automatic,  ///< chosen from the values, and changed when it stalls
  cg,         ///< conjugate gradients with multigrid
  bicgstab,   ///< BiCGStab with multigrid
  gmres,      ///< flexible GMRES with multigrid, in double precision
  direct,     ///< a sparse factorisation on the host
  iterative,  ///< as `automatic`, but it starts with multigrid even where factorising or mere smoothing would be
              ///< quicker
};

/// What a solve did to the preconditioner.
enum class Preparation : std::uint8_t { none, built, refreshed, rebuilt };

/// The enumerator's name.
std::string_view name(Status status);
std::string_view name(Method method);
std::string_view name(Preparation preparation);

/// With several right-hand sides, the status, iterations and residuals are those of the worst.
struct Report {
  Status status = Status::not_converged;
  Method method = Method::automatic;  ///< the one that gave x
  int iterations = 0;                 ///< applications of the preconditioner
  double residual = 0;                ///< ‖r‖ / ‖b‖
  double scaled_residual = 0;         ///< ‖D⁻¹r‖ / ‖D⁻¹b‖
  std::vector<double> history;        ///< the residual at the start and after each iteration
  Preparation preparation = Preparation::none;
  std::int64_t changed = 0;  ///< values changed since this solver was made or last used
  double update_ms = 0;      ///< spent in the calls that changed them
  double refresh_ms = 0;     ///< spent building or refreshing the preconditioner
  double solve_ms = 0;       ///< the rest of the solve
  std::string message;       ///< why the method changed or the solve failed; empty for a plain solve

  [[nodiscard]] bool ok() const { return status == Status::converged || status == Status::rounding_limit; }
};

/// A solve failed. The caller's x holds the best answer found.
class SolveError : public Error {
 public:
  explicit SolveError(Report report)
      : Error(std::string(name(report.status)) + ": " + report.message),
        report_(std::make_shared<Report>(std::move(report))) {}
  [[nodiscard]] const Report& report() const { return *report_; }

 private:
  std::shared_ptr<const Report> report_;
};

struct Progress {
  int iteration = 0;
  double residual = 0;
  bool preparing = false;  ///< the call comes from a long set-up or factorisation, not from an iteration
};

struct SolverOptions {
  double tolerance = 1e-8;
  int max_iterations = 1000;
  Method method = Method::automatic;
  /// If false, a failed solve returns its report instead of throwing SolveError.
  bool throw_on_failure = true;
  /// Called after each iteration, and a few times a second while preparing. Returning false ends the solve as
  /// `not_converged`.
  std::function<bool(const Progress&)> progress = nullptr;
  /// Where rows sum to zero on a connected piece, take b's mean there out of b, in place of ending `no_solution`.
  bool project_rhs = false;

  /// How many neighbouring unknowns belong to one node of a mesh; 0 has it found from the pattern.
  int unknowns_per_node = 0;
  /// For elasticity with 2 or 3 unknowns a node: x, y and z of each node in turn. The solver copies them.
  Values coordinates = {};
  /// In place of coordinates: vectors that A nearly annihilates, one after another. The solver copies them.
  Values near_null = {};
};

/// Choices for one call.
struct SolveOptions {
  std::optional<double> tolerance = std::nullopt;
  std::optional<int> max_iterations = std::nullopt;
  /// Where to start, as long as b; it may be x itself. The default is the best combination of earlier answers.
  Values guess = {};
  /// Solve Aᵀ x = b.
  bool transpose = false;
  /// Succeed once ‖r‖ is at most this, in place of both tests on `tolerance`.
  std::optional<double> absolute_tolerance = std::nullopt;
};

struct LevelSize {
  std::int64_t rows = 0, entries = 0;
};

/// What a solver found in its matrix, and chose.
struct Plan {
  bool symmetric = false;
  Method method = Method::automatic;
  bool renumbered = false;        ///< the multigrid cycle works in an order of its own
  std::vector<LevelSize> levels;  ///< the multigrid hierarchy, finest first; empty for the direct method
  int unknowns_per_node = 1;      ///< that the hierarchy keeps together
  int near_null_vectors = 1;      ///< that its coarse levels represent
  int floating_pieces = 0;        ///< connected pieces whose rows sum to zero
};

/// Solves A x = b for a square matrix, again and again while its values change. The first solve builds the
/// preconditioner; later ones refresh the part of it that the changes reach. Several solvers may share a matrix.
class Solver {
 public:
  /// Throws InputError if the matrix is not square or an option is out of range.
  explicit Solver(Matrix matrix, SolverOptions options = {});
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// `b` holds one right-hand side or several, one after another, and `x` is as long. `x` is only written, and may be
  /// the same array as `b`. Throws SolveError on failure.
  Report solve(Values b, Output x, const SolveOptions& options = {});

  /// Holds x[indices[k]] at values[k] in later solves, which ignore those rows of A and b, and judge the residual of
  /// the system that remains. Each call replaces the one before, so empty arrays free every unknown. Of an index named
  /// twice, the last value counts. Throws InputError, and then changes nothing.
  void fix(Indices indices, Values values);

  /// Brings the preconditioner up to date, as a solve would, and describes it.
  Plan plan();

  /// z ≈ A⁻¹ r by one multigrid cycle, or by the factors if the method is direct: a fixed linear operator until the
  /// matrix changes, symmetric if A is. With `transpose`, it is the same for Aᵀ.
  void precondition(Values r, Output z, bool transpose = false);

  [[nodiscard]] Matrix& matrix() { return matrix_; }

 private:
  Matrix matrix_;
  std::unique_ptr<detail::Strategy> strategy_;
};

}  // namespace roost
