// The Krylov methods, one application of the preconditioner at a time.
#pragma once

#include "solve/batch.hpp"

namespace roost::detail::ROOST_BACKEND {

/// What a method works on. It all outlives the method.
struct Problem {
  Context& context;
  Hierarchy& hierarchy;
  FineView fine;
  const Batch& batch;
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
std::unique_ptr<Krylov> make_cg(Context& context, int rows, int width);
std::unique_ptr<Krylov> make_bicgstab(Context& context, int rows, int width);
/// In double precision, for one right-hand side.
std::unique_ptr<Krylov> make_gmres();

}  // namespace roost::detail::ROOST_BACKEND
