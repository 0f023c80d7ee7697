#pragma once

#include "solve/pieces.hpp"

namespace roost::detail::ROOST_BACKEND {

/// What kind of matrix it is.
struct Examination {
  Traits traits;
  Pieces pieces;
  /// When every row was last examined, some seemed to be in other units than their neighbours.
  bool has_mixed_units = false;
  /// For each trait, a row that shows it (or, for the symmetries, their lack), or -1.
  Findings::Result witness{};

  /// Returns false, with nothing learnt, unless A's pattern is symmetric and holds the diagonal.
  bool examine(Context& context, CsrView A);
  /// The same after changes to these rows, at a cost that follows their number while the matrix keeps its kind. It
  /// clears the set.
  void examine_changes(Context& context, CsrView A, const ItemSet& changed);

 private:
  void conclude(Context& context, CsrView A);
};

}  // namespace roost::detail::ROOST_BACKEND
