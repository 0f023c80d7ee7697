// A batch of right-hand sides in double precision and the given order, and how it meets the cycle's single-precision
// vectors: the cycle solves for the correction to x, times a gain that keeps it within a float's range.
#pragma once

#include "multigrid/cycle.hpp"
#include "runtime/caller_arrays.hpp"
#include "solve/engine.hpp"

namespace roost::detail::ROOST_BACKEND {

static_assert(batch_size == widest_pack);

struct Column {
  ValueReader b;
  double *x, *Ax;
  /// Powers of two for r and D⁻¹r, so that their squares neither overflow nor vanish.
  double plain_factor = 1, scaled_factor = 1;
  /// ‖b‖ and ‖D⁻¹b‖, with those factors.
  double plain_norm = 0, scaled_norm = 0;
  double gain = 1;
  bool scaled_counts = true;
  /// What the system's rows are, as multiples of the user's; null for 1. ‖r‖ and ‖b‖ are in the user's units.
  const double* row_factor = nullptr;

  [[nodiscard]] ROOST_INLINE double plain(int i, double r) const {
    return plain_factor * (row_factor ? r / row_factor[i] : r);
  }

  [[nodiscard]] Residual relative(double plain_squares, double scaled_squares) const {
    return {ratio_or_zero(std::sqrt(plain_squares), plain_norm), ratio_or_zero(std::sqrt(scaled_squares), scaled_norm),
            scaled_counts};
  }
};

/// The finest level, as the residual needs it.
struct FineView {
  CsrView A;
  const RowNorm* norm;
  OwnRows own;
  const Halo* halo = nullptr;  ///< across ranks
  /// The rest is unset without a hierarchy.
  Numbering numbering;
  const std::uint16_t* scale = nullptr;
  double unit = 1;
  float* u = nullptr;

  void fetch_ghosts(Context& context, double* v) const {
    if (halo) halo->exchange(context, v);
  }

  /// The cycle's u for the residual r in row i.
  [[nodiscard]] ROOST_INLINE float to_cycle(int i, int place, double r, double gain) const {
    return static_cast<float>(r * norm[i].factor(unit) * gain) * from_bfloat16(scale[place]);
  }
};

/// A row's part in ‖r‖², in ‖D⁻¹r‖², and in the count of pinning rows that x does not yet satisfy.
struct RowResidual {
  Sums<3> sums;
  double for_cycle;

  ROOST_INLINE RowResidual(const Column& column, int i, RowNorm norm, double b, double Ax) {
    const double r = b - Ax;
    const double plain = column.plain(i, r);
    const double scaled = column.scaled_factor * r * norm.inverse();
    // The rounding of a penalty row would outweigh every other row in the inner products.
    for_cycle = norm.pins() && fabs(r) <= 1e-15 * fabs(b) ? 0 : r;
    sums = {plain * plain, scaled * scaled, norm.pins() && for_cycle != 0 ? 1.0 : 0.0};
  }
};

struct Batch {
  int count = 0;
  Vec<Column, batch_size> column{};  ///< those past `count` repeat the last

  /// The vectors in each row of the cycle.
  [[nodiscard]] int width() const { return count == 1 ? 1 : batch_size; }
};

struct Measured {
  Residuals residuals{};
  bool pins_unmet = false;
};

/// Computes A x and the true residuals, and sets u.
Measured measure(Context& context, const FineView& fine, const Batch& batch);
/// Solves each pinning row for its own unknown. It needs A x.
void meet_pins(Context& context, const FineView& fine, const Column& column);
/// Whether column k's componentwise backward error is at most 1e-14. It needs A x, and clears u in the rows whose
/// residual is mere rounding.
bool is_at_rounding_limit(Context& context, const FineView& fine, const Batch& batch, int k);
/// The norms of factor × r.
Residual relative_norms(Context& context, const FineView& fine, const Column& column, const double* r, double factor);
/// b - A x, from the stored product.
Buffer<double> residual_of(Context& context, int n, const Column& column);
/// z = one cycle on r, both in double precision and the given order. D⁻¹r must suit a float.
void precondition(Context& context, Hierarchy& hierarchy, const FineView& fine, const double* r, double* z);

}  // namespace roost::detail::ROOST_BACKEND
