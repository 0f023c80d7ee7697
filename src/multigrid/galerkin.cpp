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
      exponent = larger(exponent, left[i].weight_of(row) > 0 ? own : exponent);
    }
    return 62 - 2 * Weights::bits - (team.max(exponent) + 1) - (binary_exponent(count) + 1);
  }

  template <class Sink>
  ROOST_KERNEL void add_row(int row, int i, double scale, Share share, Sink& sink) const {
    // The weights may be zero today, but the pattern must hold whatever they become.
    const double factor = Sink::wants_values ? scale * left[i].weight_of(row) : 0;
    for (int p = A.start[i] + share.index, end = A.start[i + 1]; p < end; p += share.count) {
      const Weights to = right[A.column[p]];
      const auto term = Sink::wants_values ? llrint(factor * A.value[p]) : 0;
      ROOST_UNROLL
      for (int k = 0; k < Weights::most; ++k) {
        if (to.column(k) != Weights::none) sink.add(to.column(k), term * to.weight(k));
      }
    }
  }

  template <class Sink>
  ROOST_KERNEL RowUnit operator()(const Team& team, Share share, int row, Sink& sink) const {
    const int exponent = Sink::wants_values ? headroom(team, row) : 0;
    const double scale = power_of_two(exponent);
    const int width = smaller(across, share.count);
    const bool defer_long = has_long_rows && width < share.count;
    const int end = member_start[row + 1];
    for (int m = member_start[row] + share.index / width; m < end; m += share.count / width) {
      const int i = member[m];
      if (!defer_long || A.length(i) <= long_row) add_row(row, i, scale, {share.index % width, width}, sink);
    }
    for (int m = member_start[row]; defer_long && m < end; ++m) {
      if (A.length(member[m]) > long_row) add_row(row, member[m], scale, share, sink);
    }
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
          fine.A.entries < 6 * std::int64_t{fine.A.rows} ? 1 : 8,
          down.has_long_rows};
}

}  // namespace

Buffer<int> coarse_row_starts(Context& context, Level& fine, int aggregates, std::int64_t most_entries) {
  const CsrView A = fine.A;
  Transfer& down = fine.down;
  down.has_long_rows =
      first_where(context, A.rows, [=] ROOST_KERNEL(int i) { return A.length(i) > GalerkinTerms::long_row; }) >= 0;
  const std::int64_t terms = std::ssize(down.members.item) * (A.entries / A.rows) * Weights::most;
  down.product = Accumulator(context, aggregates, aggregates, terms);
  Buffer<int> starts(context, aggregates + 1);
  int* count = starts.data();
  down.product.count(context, terms_of(fine), count);
  const Sums<1> entries = total<1>(context, aggregates, [=] ROOST_KERNEL(int i) { return Sums<1>{1.0 * count[i]}; });
  if (entries[0] > static_cast<double>(most_entries)) return {};
  exclusive_scan(context, count, aggregates);
  return starts;
}

Csr coarse_operator(Context& context, Level& fine, Buffer<int> starts) {
  const int n = static_cast<int>(starts.size()) - 1;
  const int entries = starts.read(n);
  Csr coarse{n, n, std::move(starts), Buffer<int>(context, entries), Buffer<double>(context, entries)};
  fine.down.product.fill(context, terms_of(fine), coarse.start.data(), coarse.column.data(), coarse.value.data());
  return coarse;
}

void refresh_coarse_operator(Context& context, Level& fine, CsrView coarse, Items rows) {
  fine.down.product.refresh(context, rows, terms_of(fine), coarse.start, const_cast<int*>(coarse.column), coarse.value);
}

}  // namespace roost::detail::ROOST_BACKEND
