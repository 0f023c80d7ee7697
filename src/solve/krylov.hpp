// The Krylov methods, one application of the preconditioner at a time.
#pragma once

#include "solve/batch.hpp"

namespace roost::detail::ROOST_BACKEND {

/// What a method works on. It all outlives the method.
struct Problem {
  Context& context;
  Hierarchy* hierarchy;  ///< for the methods in single precision
  FineView fine;
  const Batch& batch;
  /// For those in double precision: z ≈ A⁻¹ r, where D⁻¹r is not far from 1.
  std::function<void(const double* r, double* z)> precondition;
};

class Krylov {
 public:
  virtual ~Krylov() = default;
  /// Starts from the batch's present residual.
  virtual void restart(const Problem& problem) = 0;
  virtual Residuals step(const Problem& problem) = 0;
  /// Adds the steps taken since the last call to x.
  virtual void flush(const Problem& problem) = 0;
  [[nodiscard]] virtual bool is_full() const { return false; }
};

/// These two iterate in single precision, and rely on their residual being replaced now and then by the true one (the
/// reliable updates of Sleijpen and van der Vorst, 1996).
std::unique_ptr<Krylov> make_cg(Context& context, const FineView& fine, int width);
std::unique_ptr<Krylov> make_bicgstab(Context& context, const FineView& fine, int width);
/// In double precision, for one right-hand side.
std::unique_ptr<Krylov> make_precise_cg();
std::unique_ptr<Krylov> make_gmres();

}  // namespace roost::detail::ROOST_BACKEND
