// What a few hundred rows tell about the kind of hierarchy that a matrix needs.
#pragma once

#include "ranks/vectors.hpp"
#include "sparse/csr.hpp"

namespace roost::detail::ROOST_BACKEND {

inline constexpr int samples = 512;
/// Sampling passes over longer rows.
inline constexpr int longest_sample = 2000;

ROOST_INLINE int sample(int k, int items) { return static_cast<int>(mixed(k + 1) % items); }

/// Means over the sampled rows.
struct RowSample {
  double opposed;        ///< the share of a row's links that has the sign of its diagonal
  double excess;         ///< by how much the links outweigh the diagonal, as a share of the row's norm
  double scaled_excess;  ///< the same, with the diagonal scaled to one
  double at_jumps;       ///< 1 for a row whose diagonal and a neighbour's are over 1e4 apart
};

inline RowSample sample_rows(Context& context, CsrView A) {
  const auto of_row = [=] ROOST_KERNEL(const Team& team, int k) {
    const int i = sample(k, A.rows);
    const double diagonal = A.at(i, i);
    if (diagonal == 0 || A.length(i) > longest_sample) return Sums<4>{};
    Sums<4> sums{};
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      const double link = -A.value[p] / diagonal;
      if (j == i || link == 0) return;
      const double other = fabs(A.at(j, j) / diagonal);
      // Beyond 1e12 it is a penalty.
      const double contrast = larger(other, ratio_or_zero(1, other));
      sums += {fabs(link), link, ratio_or_zero(link, sqrt(other)), contrast > 1e4 && contrast < 1e12 ? 1.0 : 0.0};
    });
    const auto [rest, links, scaled, jumps] = team.sum(sums).item;
    return Sums<4>{ratio_or_zero(rest - links, 2 * rest), larger(links - 1, 0.0) / (1 + rest),
                   larger(scaled - 1, 0.0) / (1 + fabs(scaled)), smaller(jumps, 1.0)};
  };
  sum_rows<4>(context, samples, {nullptr, 32}, of_row, Post(context));
  const Sums<4> means = (1.0 / samples) * receive<4>(context);
  return {means[0], means[1], means[2], means[3]};
}

}  // namespace roost::detail::ROOST_BACKEND
