#pragma once

#include "solve/engine.hpp"
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

/// The matrix that a solver works on: the user's or its transpose, with a symmetric pattern and every diagonal entry.
/// Where the user's matrix is that already, nothing is copied.
struct System {
  Store& store;
  bool transposed;
  CsrView A;
  Csr copy;  ///< the parts of A that are not the user's
  Traits traits;
  /// For each trait, a row that shows it (or, for the symmetries, their lack), or -1.
  Findings::Result witness{};
  ItemSet changed;  ///< rows of A

  /// Takes the pattern and every value afresh, and examines them.
  void take_matrix();
  /// Takes changed values. Unless everything changed, it lists the rows in `changed`.
  void take_changes(ChangedRows rows);
  /// After take_changes: clears `changed`, and brings the traits up to date, at a cost that follows the changes while
  /// they stay the same.
  void examine_changes(bool everything);
};

}  // namespace roost::detail::ROOST_BACKEND
