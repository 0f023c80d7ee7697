#pragma once

#include "solve/pieces.hpp"

namespace roost::detail::ROOST_BACKEND {

/// What kind of matrix it is.
class Examination {
 public:
  Examination() = default;
  explicit Examination(OwnRows among) : across(among) {}

  /// Where A is a rank's part, the traits hold for that part, and the pieces are the whole matrix's.
  OwnRows across;
  Traits traits;
  Pieces pieces;
  /// When every row was last examined, some seemed to be in other units than their neighbours.
  bool has_mixed_units = false;
  bool may_have_cracked = false;
  /// For each trait, a row that shows it (or, for the symmetries, their lack), or -1.
  Findings::Result witness{};

  /// Returns false, with nothing learnt, unless A's pattern is symmetric and holds the diagonal.
  bool examine(Context& context, Tied tied);
  /// The same after changes to these rows, at a cost that follows their number while the matrix keeps its kind. It
  /// clears the set.
  void examine_changes(Context& context, Tied tied, const ItemSet& changed);

  /// Across ranks, after either: the traits of the whole matrix. It sets the pieces.
  Traits agree(Context& context, CsrView A);

  /// Whether links have all but vanished since the last call. What they enclose may then be at any level with hardly a
  /// residual, and only new aggregates would show it.
  bool has_new_cracks(Context& context, Tied tied);

 private:
  Buffer<int> cracks_;  ///< by row; empty until there is one
  int grounded_row_ = -1;

  void conclude(Context& context, Tied tied);
};

}  // namespace roost::detail::ROOST_BACKEND
