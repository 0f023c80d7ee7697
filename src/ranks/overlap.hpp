// A rank's part of a matrix: its own rows, and the rows and columns of the ghosts within two links of them. That is a
// square matrix like any other, so the code for one device runs on it. What it computes for ghosts is replaced by what
// their owners send.
#pragma once

#include "ranks/halo.hpp"
#include "sparse/csr.hpp"

namespace roost::detail::ROOST_BACKEND {

struct Overlap {
  Peers* peers;
  Unknowns unknowns;
  Halo near;    ///< the ghosts that own rows are linked to
  Halo all;     ///< every ghost
  Halo values;  ///< the ghosts' entries
  int first_own_entry = 0;

  [[nodiscard]] OwnRows own() const { return {unknowns.below(), unknowns.owned(), unknowns.total(), peers}; }
  /// Brings the ghosts' entries up to date, and inserts the rows that changed into the set, if there is one.
  void share_values(Context& context, CsrView A, ItemSet::View set, ListView list) const;
};

enum class Reach : std::uint8_t {
  two_links,             ///< of a symmetric pattern
  two_links_either_way,  ///< of any pattern
  everything,            ///< so that each rank has the whole matrix
};

struct Part {
  Csr A;  ///< never without rows: a rank with no unknowns gets one that nobody owns
  std::unique_ptr<Overlap> overlap;
};

/// `rows` are this rank's own, with columns numbered as `columns`, whose ghosts stay among the part's.
Part make_part(Context& context, Peers& peers, CsrView rows, const Unknowns& columns, Reach reach);

/// For each unknown of `from`, its number in `to`.
Buffer<int> renumbering(Context& context, const Unknowns& from, const Unknowns& to);

}  // namespace roost::detail::ROOST_BACKEND
