// The coarse operator R A P, summed term by term in 64-bit fixed point, with no product of two factors stored.
#include "multigrid/hierarchy.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Turns the sums of one coarse row into its values.
struct RowUnit {
  /// A sum below this is what the rounding of its terms may leave of zero.
  static constexpr std::int64_t rounding = 1 << 20;
  int row;
  double worth;

  ROOST_INLINE static RowUnit of(int row, int headroom) {
    return {row, power_of_two(-headroom) / (Weights::one * Weights::one)};
  }
  ROOST_INLINE double operator()(int column, std::int64_t sum) const {
    // A singular piece of the matrix ends as one row that holds nothing but rounding. It must not be inverted.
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
  template <class Group>
  [[nodiscard]] ROOST_KERNEL int headroom(const Group& group, Share share, int row) const {
    const int count = member_start[row + 1] - member_start[row];
    int exponent = -900;
    for (int m = member_start[row] + share.index; m < member_start[row + 1]; m += share.count) {
      const int i = member[m];
      const int own = binary_exponent(norm[i].l1());
      exponent = larger(exponent, own - only_if(left[i].weight_of(row) == 0, 4096));
    }
    return 62 - 2 * Weights::bits - (group.max(exponent) + 1) - (binary_exponent(larger(count, 1)) + 1);
  }

  /// f(j, term) for a share of the terms of (R A)'s row that come from fine row i.
  template <class Sink, class F>
  ROOST_KERNEL void each_term(int row, int i, double scale, Share share, F f) const {
    const int end = A.start[i + 1];
    int p = A.start[i] + share.index;
    const double factor = Sink::wants_values ? scale * left[i].weight_of(row) : 0;
    // The pattern must hold whatever the weights become.
    if (!Sink::wants_pattern && factor == 0) return;
    // A GPU moves no load ahead of an atomic operation, so several entries are loaded first.
    constexpr int batch = Sink::merges ? 4 : 1;
    for (; p < end; p += batch * share.count) {
      int column[batch];
      double value[batch];
      ROOST_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int entry = k == 0 ? p : smaller(p + k * share.count, end - 1);
        column[k] = A.column[entry];
        value[k] = Sink::wants_values ? A.value[entry] : 0;
      }
      ROOST_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (k == 0 || p + k * share.count < end) f(column[k], Sink::wants_values ? llrint(factor * value[k]) : 0);
      }
    }
  }

  /// f(column, product) for a term times row j of P, unused entries included.
  template <class F>
  ROOST_KERNEL void spread(int j, std::int64_t term, F f) const {
    const Weights to = right[j];
    ROOST_UNROLL
    for (int k = 0; k < Weights::most; ++k) f(to.column(k), term * to.weight(k));
  }

  /// One thread: the terms of each fine column are merged before they are spread, as each comes 3 to 6 times.
  template <class Sink>
  ROOST_KERNEL void add_alone(int row, double scale, Sink& sink) const {
    constexpr int room = 1024, slot_bits = 10;
    int column[room];
    std::int64_t sum[room];
    std::uint16_t place_by_hash[1 << slot_bits] = {};
    unsigned count = 1;
    column[0] = -1;
    sum[0] = 0;
    const auto drain = [&] {
      for (unsigned k = 1; k < count; ++k) {
        spread(column[k], sum[k], [&](int to, std::int64_t term) { sink.add(smaller(to, aggregates), term); });
        column[k] = -1;
      }
      count = 1;
    };
    for (int m = member_start[row]; m < member_start[row + 1]; ++m) {
      each_term<Sink>(row, member[m], scale, {}, [&](int j, std::int64_t term) {
        std::uint16_t& place = place_by_hash[static_cast<unsigned>(j) * 0x9E3779B1U >> (32 - slot_bits)];
        const unsigned is_new = column[place] != j;
        const unsigned at = place + ((count - place) & -is_new);
        sum[at] = (sum[place] & (std::int64_t{is_new} - 1)) + term;
        column[at] = j;
        place = static_cast<std::uint16_t>(at);
        count += is_new;
        if (count == room) drain();
      });
    }
    drain();
  }

  /// Many threads. They would contend for the diagonal, so each keeps its part of that aside.
  template <class Sink>
  ROOST_KERNEL void add_together(const Team& team, Share share, int row, double scale, Sink& sink) const {
    std::int64_t diagonal = 0;
    // A pattern may skip the `known` columns of row i of P, as it gets them once, through the diagonal of A.
    const auto add_spread = [&](int j, std::int64_t fine_term, bool skips, const Weights& known) {
      spread(j, fine_term, [&](int to, std::int64_t term) {
        if (to == row) {
          diagonal += term;
        } else if (to != Weights::none && !(!Sink::wants_values && skips && known.has(to))) {
          sink.add(to, term);
        }
      });
    };
    const auto add_row = [&](int i, Share of_row) {
      const Weights own = Sink::wants_values || Sink::merges ? Weights{} : right[i];
      each_term<Sink>(row, i, scale, of_row, [&](int j, std::int64_t term) {
        if constexpr (Sink::merges) {
          if (!sink.merge(j, term)) add_spread(j, term, false, {});
        } else {
          add_spread(j, term, j != i, own);
        }
      });
    };
    const int end = member_start[row + 1];
    for (int first = member_start[row]; first < end; first += share.count / across) {
      const int m = first + share.index / across;
      if (m < end && !(has_long_rows && A.length(member[m]) > long_row)) {
        add_row(member[m], {share.index & (across - 1), across});
      }
      // A GPU's threads do not come together by themselves after a loop of atomic operations.
      team.sync();
    }
    for (int m = member_start[row]; has_long_rows && m < end; ++m) {
      if (A.length(member[m]) > long_row) add_row(member[m], share);
    }
    if constexpr (Sink::merges) sink.drain([&](int j, std::int64_t term) { add_spread(j, term, false, {}); });
    if (Sink::wants_values) diagonal = team.sum(diagonal);
    if (team.leads()) sink.add(row, diagonal);
  }

  template <class Sink>
  ROOST_KERNEL RowUnit operator()(const Team& team, Share share, int row, Sink& sink) const {
    int exponent = 0;
    if constexpr (Sink::wants_values && Sink::merges) {
      exponent = headroom(sink, share, row);
    } else if constexpr (Sink::wants_values) {
      exponent = headroom(team, {team.lane, team.size}, row);
    }
    if constexpr (Sink::serial) {
      add_alone(row, power_of_two(exponent), sink);
    } else {
      add_together(team, share, row, power_of_two(exponent), sink);
    }
    return RowUnit::of(row, exponent);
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

/// Takes the rounding out of row sums that should be zero. On a floating piece it would pass for a ground, of either
/// sign, and outweigh the light rows where there are jumps.
void restore_zero_sums(Context& context, const Level& fine, CsrView coarse, Items rows) {
  const GalerkinTerms terms = terms_of(fine);
  for_each_row(context, rows, coarse.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    if (coarse.length(i) == 0) return;
    const RowUnit unit = RowUnit::of(i, terms.headroom(team, {team.lane, team.size}, i));
    Sums<2> sums{};
    coarse.each(team, i, [&](int p) { sums += {coarse.value[p], coarse.column[p] == i ? 0 : coarse.value[p]}; });
    sums = team.sum(sums);
    if (team.leads() && fabs(sums[0]) < unit.worth * RowUnit::rounding) coarse.value[coarse.find(i, i)] = -sums[1];
  });
}

}  // namespace

Csr coarse_operator(Context& context, Level& fine, int most_entries) {
  const CsrView A = fine.A;
  Transfer& down = fine.down;
  const int n = static_cast<int>(down.members.start.size()) - 1;
  if (n == 0) return {0, 0, Buffer<int>::zeros(context, 1)};
  down.has_long_rows =
      first_where(context, A.rows, [=] ROOST_KERNEL(int i) { return A.length(i) > GalerkinTerms::long_row; }) >= 0;
  down.product = Accumulator(context, n, n, std::ssize(down.members.item) * (A.entries / A.rows) * Weights::most);
  SummedRows coarse = down.product.build(context, terms_of(fine), most_entries);
  if (coarse.start.empty()) return {};
  Csr result{n, n, std::move(coarse.start), std::move(coarse.column), std::move(coarse.value)};
  if (down.floats) restore_zero_sums(context, fine, result.view(), Items{n});
  return result;
}

void refresh_coarse_rows(Context& context, Level& fine, CsrView coarse, Items rows) {
  fine.down.product.refresh(context, rows, terms_of(fine), coarse.start, coarse.column, coarse.value);
  if (fine.down.floats) restore_zero_sums(context, fine, coarse, rows);
}

}  // namespace roost::detail::ROOST_BACKEND
