// The coarse operator R A P, summed term by term in 64-bit fixed point, with no product of two factors stored.
#include "multigrid/hierarchy.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Turns the sums of one coarse row into its values.
struct RowUnit {
  int row;
  double worth;

  ROOST_INLINE double operator()(int column, std::int64_t sum) const {
    // A singular piece of the matrix ends as one row that holds nothing but rounding. It must not be inverted.
    constexpr std::int64_t rounding = 1 << 20;
    return column == row && sum > -rounding && sum < rounding ? 0 : worth * static_cast<double>(sum);
  }
};

struct GalerkinTerms {
  CsrView A;
  const Weights *left, *right;
  const int *member_start, *member;
  const RowNorm* norm;
  int aggregates;
  int across;  ///< on a GPU, the threads that share a usual row of A
  bool has_long_rows;

  static constexpr int long_row = 256;

  /// The power of two that brings the sum of a row's terms as near to 2^62 as is safe.
  [[nodiscard]] ROOST_KERNEL int headroom(const Team& team, int row) const {
    const int count = member_start[row + 1] - member_start[row];
    int exponent = -900;
    for (int m = member_start[row] + team.lane; m < member_start[row + 1]; m += team.size) {
      const int i = member[m];
      const int own = binary_exponent(norm[i].l1());
      if (own > exponent && left[i].weight_of(row) > 0) exponent = own;
    }
    return 62 - 2 * Weights::bits - (team.max(exponent) + 1) - (binary_exponent(count) + 1);
  }

  /// Adds the terms of fine row i. Threads would contend for the diagonal, so it may come back as the result instead.
  template <class Sink>
  ROOST_KERNEL std::int64_t add_row(int row, int i, double scale, Share share, Sink& sink) const {
    const Weights own = (Sink::wants_values ? left : right)[i];
    const double factor = scale * own.weight_of(row);
    std::int64_t diagonal = 0;
    // The pattern must hold whatever the weights become.
    if (Sink::wants_values && factor == 0) return diagonal;
    for (int p = A.start[i] + share.index, end = A.start[i + 1]; p < end; p += share.count) {
      const int j = A.column[p];
      const Weights to = right[j];
      const std::int64_t term = Sink::wants_values ? llrint(factor * A.value[p]) : 0;
      ROOST_UNROLL
      for (int k = 0; k < Weights::most; ++k) {
        const int column = to.column(k);
        if constexpr (Sink::takes_blanks) {
          sink.add(smaller(column, aggregates), term * to.weight(k));
        } else if (column == row) {
          diagonal += term * to.weight(k);
        } else if (column != Weights::none && (Sink::wants_values || j == i || !own.has(column))) {
          sink.add(column, term * to.weight(k));
        }
      }
    }
    return diagonal;
  }

  template <class Sink>
  ROOST_KERNEL RowUnit operator()(const Team& team, Share share, int row, Sink& sink) const {
    const int exponent = Sink::wants_values ? headroom(team, row) : 0;
    const double scale = power_of_two(exponent);
    const int width = smaller(across, share.count);
    const bool defer_long = has_long_rows && width < share.count;
    const int end = member_start[row + 1];
    std::int64_t diagonal = 0;
    for (int first = member_start[row]; first < end; first += share.count / width) {
      const int m = first + share.index / width;
      if (m < end && !(defer_long && A.length(member[m]) > long_row)) {
        diagonal += add_row(row, member[m], scale, {share.index & (width - 1), width}, sink);
      }
      // A GPU's threads do not come together by themselves after a loop of atomic operations.
      team.sync();
    }
    for (int m = member_start[row]; defer_long && m < end; ++m) {
      if (A.length(member[m]) > long_row) diagonal += add_row(row, member[m], scale, share, sink);
    }
    if (Sink::wants_values) diagonal = team.sum(diagonal);
    if (team.leads()) sink.add(row, diagonal);
    return {row, power_of_two(-exponent) / (Weights::one * Weights::one)};
  }
};

GalerkinTerms terms_of(const Level& fine) {
  const Transfer& down = fine.down;
  return {fine.A,
          (down.left.empty() ? down.right : down.left).data(),
          down.right.data(),
          down.members.start.data(),
          down.members.item.data(),
          fine.norm.data(),
          static_cast<int>(down.members.start.size()) - 1,
          fine.A.entries < 6 * std::int64_t{fine.A.rows} ? 1 : 8,
          down.has_long_rows};
}

}  // namespace

Csr coarse_pattern(Context& context, Level& fine, int most_entries) {
  const CsrView A = fine.A;
  Transfer& down = fine.down;
  const int n = static_cast<int>(down.members.start.size()) - 1;
  down.has_long_rows =
      first_where(context, A.rows, [=] ROOST_KERNEL(int i) { return A.length(i) > GalerkinTerms::long_row; }) >= 0;
  down.product = Accumulator(context, n, n, std::ssize(down.members.item) * (A.entries / A.rows) * Weights::most);
  RowPool pool(context, n, most_entries);
  down.product.find_pattern(context, terms_of(fine), pool.view());
  Groups pattern = pool.take(context);
  if (pattern.start.empty()) return {};
  Buffer<double> values(context, pattern.item.size());
  return {n, n, std::move(pattern.start), std::move(pattern.item), std::move(values)};
}

void sum_coarse_rows(Context& context, Level& fine, CsrView coarse, Items rows) {
  fine.down.product.sum_values(context, rows, terms_of(fine), coarse.start, coarse.column, coarse.value);
}

}  // namespace roost::detail::ROOST_BACKEND
