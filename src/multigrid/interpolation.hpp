// The prolongation P of smoothed aggregation (Vaněk, Mandel and Brezina, 1996), cut to four entries a row.
#pragma once

#include "multigrid/links.hpp"
#include "ranks/own_rows.hpp"

namespace roost::detail::ROOST_BACKEND {

/// A row of P: up to four aggregates, its own first, with weights in 64ths. These are exact in bfloat16, and a row's
/// sum is kept exactly, so constants pass through unharmed.
struct alignas(16) Weights {
  static constexpr int most = 4, bits = 7, one = 64;
  static constexpr int none = (1 << (32 - bits)) - 1;  ///< the column of an unused entry; those come last
  std::uint32_t word[most];

  [[nodiscard]] ROOST_INLINE int column(int k) const { return static_cast<int>(word[k] >> bits); }
  [[nodiscard]] ROOST_INLINE int weight(int k) const { return static_cast<int>(word[k] % (1U << bits)); }
  [[nodiscard]] ROOST_INLINE double share(int k) const { return weight(k) * (1.0 / one); }
  ROOST_INLINE void set(int k, int to_column, int to_weight) {
    word[k] = static_cast<std::uint32_t>(to_column) << bits | static_cast<std::uint32_t>(to_weight);
  }
  [[nodiscard]] ROOST_INLINE int length() const {
    return (column(0) != none) + (column(1) != none) + (column(2) != none) + (column(3) != none);
  }
  [[nodiscard]] ROOST_INLINE bool has(int wanted) const {
    return column(0) == wanted || column(1) == wanted || column(2) == wanted || column(3) == wanted;
  }
  [[nodiscard]] ROOST_INLINE bool same_as(const Weights& other) const {
    return word[0] == other.word[0] && word[1] == other.word[1] && word[2] == other.word[2] && word[3] == other.word[3];
  }
  [[nodiscard]] ROOST_INLINE int weight_of(int wanted) const {
    int found = 0;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) found += only_if(column(k) == wanted, weight(k));
    return found;
  }
};

/// One Jacobi step on the aggregates' indicator functions, with weak links lumped into the diagonal. A row of P depends
/// on that row of the matrix alone, which keeps a refresh local.
struct Smoothing {
  Links links;
  const int* aggregate;
  double damping;  ///< 0 leaves the aggregates unsmoothed

  /// A link is weak below this share of its row's largest.
  static constexpr double lump = 0.1;

  /// New weights for the columns of `row`. What other aggregates would get is spread over these.
  [[nodiscard]] ROOST_KERNEL Weights weigh(const Team& team, int i, Weights row, const RowProfile& profile) const {
    enum Sum : std::uint8_t { weak = Weights::most, strong, assigned, sums };
    Sums<sums> sum{};
    links.A.each(team, i, [&](int p) {
      const int j = links.A.column[p];
      const double link = only_if(j != i, -profile.sign * links.value(i, p));
      const double kept = only_if(link >= lump * profile.top, link);
      const int to = aggregate[j];
      sum[weak] += link - kept;
      sum[strong] += kept;
      sum[assigned] += to >= 0 ? kept : 0;
      ROOST_UNROLL
      for (int k = 0; k < Weights::most; ++k) sum[k] += only_if(row.column(k) == to, kept);
    });
    sum = team.sum(sum);
    const double diagonal = larger(profile.diagonal - sum[weak], 0.0);
    const double norm = larger(diagonal + sum[strong], 2 * diagonal);
    const double step = norm > 0 ? damping / norm : 0;
    const double own = 1 - step * diagonal;
    const double row_sum = profile.is_dominant() || row.column(0) == Weights::none
                               ? 0
                               : smaller(own + step * sum[assigned], 1.0) * Weights::one;
    const double to_weight = row_sum * step / (own + step * (sum[0] + sum[1] + sum[2] + sum[3]));
    int left = static_cast<int>(lrint(row_sum));
    ROOST_UNROLL
    for (int k = 1; k < Weights::most; ++k) {
      const int weight = static_cast<int>(lrint(to_weight * sum[k]));
      row.set(k, row.column(k), weight);
      left -= weight;
    }
    row.set(0, row.column(0), larger(left, 0));
    return row;
  }
};

/// The pattern of P: for each row its own aggregate, and the three others that it is most strongly linked to. `top` is
/// that of Aggregates.
Buffer<Weights> choose_columns(Context& context, Smoothing smoothing, const double* top);

/// The pattern of Pᵀ: for each aggregate that is kept, the rows that have it as a column.
Groups transpose(Context& context, const Buffer<Weights>& P, int aggregates, OwnRows kept);

}  // namespace roost::detail::ROOST_BACKEND
