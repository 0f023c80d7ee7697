// Conjugate gradients in double precision, for the nodal cycle: rounding a slender body's matrix to floats would
// outweigh its stiffness in bending.
#include "nodal/cg_recurrence.hpp"
#include "solve/krylov.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

class PreciseCg final : public Krylov {
 public:
  void restart(const Problem& problem) override {
    const Column column = problem.batch.column[0];
    const RowNorm* norm = problem.fine.norm;
    cg_.reset();
    cg_.emplace(problem.context, tabulate<double>(problem.context, problem.fine.A.rows, [=] ROOST_KERNEL(int i) {
                  return column.gain * RowResidual(column, i, norm[i], column.b[i], column.Ax[i]).for_cycle;
                }));
  }

  Residuals step(const Problem& problem) override {
    Context& context = problem.context;
    const CsrView A = problem.fine.A;
    const Column column = problem.batch.column[0];
    cg_->step(context, problem.precondition, [&](const double* p, double* q) { multiply(context, A, p, q); });
    add_multiple(context, A.rows, column.x, cg_->alpha / column.gain, cg_->p.data());
    return {relative_norms(context, problem.fine, column, cg_->r.data(), 1 / column.gain)};
  }

  void flush(const Problem& /*problem*/) override {}

 private:
  std::optional<CgRecurrence> cg_;
};

}  // namespace

std::unique_ptr<Krylov> make_precise_cg() { return std::make_unique<PreciseCg>(); }

}  // namespace roost::detail::ROOST_BACKEND
