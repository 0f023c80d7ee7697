#pragma once

#include "solve/batch.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Earlier answers for one right-hand side, each with its product with today's matrix. A start from their best
/// combination then needs no pass over the matrix.
struct History {
  static constexpr int most = 4;
  /// Newest first. The last of `depth` is the one being solved for.
  std::array<Buffer<double>, most> x, Ax;
  int depth = 0, count = 0;
  /// ‖D⁻¹b‖ / ‖b‖ for the last b. Added to D⁻¹ in the fit, it gives both residual tests a say.
  double balance = 0;

  /// Makes room for this many, and points the column at the one to solve for.
  void prepare(Context& context, const FineView& fine, int wanted_depth, Column& column);
  /// Keeps the one just solved for.
  void commit();
  /// Brings the products up to date in these rows.
  void follow(Context& context, CsrView A, Items rows) const;

  /// Sets the column's norms and gain, and returns the combination that minimises the weighted residual, as
  /// coefficients of the backward differences. Throws InputError if b is not finite.
  Sums<most> fit(Context& context, const FineView& fine, Column& column);
  /// Sets x, A x and lane `lane` of u, which is `width` wide, to a combination. Returns the sums of RowResidual.
  Sums<3> combine(Context& context, const FineView& fine, const Column& column, Sums<most> coefficients, int lane,
                  int width) const;
};

/// The gain for a right-hand side, which must be finite.
double gain_for(Context& context, const FineView& fine, ValueReader b);

}  // namespace roost::detail::ROOST_BACKEND
