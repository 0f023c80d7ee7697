#pragma once

#include "solve/examination.hpp"
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

enum class Role : std::uint8_t {
  free,
  fixed,  ///< only its diagonal stays, and its unknown is zero until the answer is delivered
  blank,  ///< `add` has left nothing but rounding in its row and column, which count as zero
};

/// The matrix that a solver works on: the user's or its transpose, with a symmetric pattern and every diagonal entry,
/// without the rows and columns that are not free, and with its rows in the same units. Where the user's matrix is that
/// already, nothing is copied.
struct System {
  Store& store;
  bool transposed;
  const Fixed& fixed;
  int fixed_version = -1;
  CsrView A;
  Csr copy;               ///< the parts of A that are not the user's
  Buffer<Role> role;      ///< by row; empty until one is not free
  Buffer<double> factor;  ///< by row, where the user's rows are in different units
  Examination found;
  ItemSet changed;  ///< rows of A

  /// Takes the pattern and every value afresh, and examines them. `across` has peers if A is a rank's part.
  void take_matrix(OwnRows across);
  /// Takes changed values and fixed unknowns. Unless everything changed, it lists the rows in `changed`. Returns false
  /// if A needs values of its own for that, which take_matrix gives it.
  bool take_changes(ChangedRows rows);
  /// After take_changes: clears `changed`, and brings `found` up to date.
  void examine_changes(bool everything);

  [[nodiscard]] Tied tied() const { return factor.empty() ? store.cancellations.view(A) : Tied{A}; }
  [[nodiscard]] bool adapts_b() const { return !fixed.value.empty() || !factor.empty(); }
  /// Turns the user's b into A's.
  void adapt(double* b) const;
  /// The part of that which is linear.
  void scale_rows(double* b) const;
  /// Gives the fixed unknowns their values, or zero.
  void overwrite_fixed(double* x, bool with_zero) const;
  [[nodiscard]] HostCsr on_host() const;
};

}  // namespace roost::detail::ROOST_BACKEND
