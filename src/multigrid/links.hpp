// How the set-up reads a row: as a diagonal, and links to its neighbours.
#pragma once

#include "sparse/csr.hpp"

namespace roost::detail::ROOST_BACKEND {

/// A, its transpose, or their mean. The pattern must be symmetric and hold the diagonal.
enum class Side : std::uint8_t { given, transposed, symmetric_part };

struct RowProfile {
  double sign;      ///< of the diagonal; a link is -sign a_ij, so it is positive in a diffusion matrix of either sign
  double diagonal;  ///< |a_ii|
  double rest;      ///< Σ |a_ij| over the other entries
  double top;       ///< the largest link

  /// Smoothing alone solves such a row, so it needs no aggregate.
  [[nodiscard]] ROOST_INLINE bool is_dominant() const { return diagonal > 10 * rest; }
};

struct Links {
  CsrView A;
  Side side;

  /// The value of entry p, which is in row i.
  [[nodiscard]] ROOST_KERNEL double value(int i, int p) const {
    if (side == Side::given) return A.value[p];
    const double mirror = A.at(A.column[p], i);
    return side == Side::transposed ? mirror : 0.5 * (A.value[p] + mirror);
  }

  template <class T>
  [[nodiscard]] ROOST_KERNEL RowProfile profile(const T& team, int i) const {
    double diagonal = 0;
    double rest = 0;
    double lowest = 0;
    double highest = 0;
    A.each(team, i, [&](int p) {
      const double a = value(i, p);
      const bool own = A.column[p] == i;
      const double off = only_if(!own, a);
      diagonal += only_if(own, a);
      rest += fabs(off);
      lowest = smaller(lowest, off);
      highest = larger(highest, off);
    });
    diagonal = team.sum(diagonal);
    return {diagonal < 0 ? -1.0 : 1.0, fabs(diagonal), team.sum(rest), team.max(diagonal < 0 ? highest : -lowest)};
  }
};

}  // namespace roost::detail::ROOST_BACKEND
