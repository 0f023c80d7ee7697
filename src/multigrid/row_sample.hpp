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
  const int count = smaller(samples, A.rows);
  const auto of_row = [=] ROOST_KERNEL(const Team& team, int k) {
    const int i = count == A.rows ? k : sample(k, A.rows);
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
  const Sums<4> means = ratio_or_zero(1, count) * total_of_rows<4>(context, count, {nullptr, 32}, of_row);
  return {means[0], means[1], means[2], means[3]};
}

/// Whether a few links lead everywhere, as in a random or a power-law graph. Smoothing alone is then quick, while
/// coarse levels fill in. The sign is that a link lies on no short cycle, as those of a mesh do, unless it goes through
/// a hub.
inline bool expands(Context& context, CsrView A) {
  if (A.entries < 4.5 * A.rows || A.entries > 100.0 * A.rows) return false;
  const double hub = 8.0 * A.entries / A.rows;
  const Sums<1> open = total<1>(context, samples, [=] ROOST_KERNEL(int k) {
    const int i = sample(k, A.rows);
    if (A.length(i) < 3 || A.length(i) > hub) return Sums<1>{};
    int j = i;
    for (int p = A.start[i]; p < A.start[i + 1]; ++p) {
      const int next = A.column[p];
      if (next == i || A.length(next) > hub) continue;
      if (j == i) {
        j = next;
        continue;
      }
      for (int q = A.start[next]; q < A.start[next + 1]; ++q) {
        if (A.column[q] != i && A.find(j, A.column[q]) >= 0) return Sums<1>{};
      }
    }
    return Sums<1>{1};
  });
  return open[0] > 0.7 * samples;
}

}  // namespace roost::detail::ROOST_BACKEND
