#include "multigrid/interpolation.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Longer rows keep their own aggregate alone: three of their many neighbours would say little.
constexpr int longest_smoothed_row = 512;
/// An aggregate with less of a row's links than this is not worth the fill.
constexpr float least_share = 0.05F;

/// The first few aggregates that a thread's entries are linked to, and how strongly. It has no run-time index, to stay
/// in registers.
struct Candidates {
  static constexpr int most = 8;
  Vec<int, most> aggregate = Vec<int, most>::each([](int) { return Weights::none; });
  Vec<float, most> link{};
  int count = 0;

  ROOST_INLINE void add(int to, float amount) {
    int matches = 0;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) matches += aggregate[k] == to;
    const int fresh = matches == 0 ? count++ : -1;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) {
      aggregate[k] = k == fresh ? to : aggregate[k];
      link[k] += aggregate[k] == to ? amount : 0;
    }
  }

  /// The lowest aggregate above `after`, or Weights::none.
  [[nodiscard]] ROOST_INLINE int next(int after) const {
    int lowest = Weights::none;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) lowest = smaller(lowest, aggregate[k] > after ? aggregate[k] : Weights::none);
    return lowest;
  }

  [[nodiscard]] ROOST_INLINE float link_to(int to) const {
    float amount = 0;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) amount = aggregate[k] == to ? link[k] : amount;
    return amount;
  }
};

}  // namespace

Buffer<Weights> choose_columns(Context& context, Smoothing smoothing, const double* top) {
  const Links links = smoothing.links;
  Buffer<Weights> rows(context, links.A.rows);
  Weights* P = rows.data();
  for_each_row(context, Items{links.A.rows}, links.A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    const int own = smoothing.aggregate[i];
    Candidates others;
    float all = 0;
    if (own >= 0 && smoothing.damping > 0 && links.A.length(i) <= longest_smoothed_row) {
      const double to_share = -1 / top[i];
      links.A.each(team, i, [&](int p) {
        const int j = links.A.column[p];
        const int to = smoothing.aggregate[j];
        const auto share = static_cast<float>(to_share * links.value(i, p));
        if (j == i || share < Smoothing::lump) return;
        all += share;
        if (to >= 0 && to != own) others.add(to, share);
      });
    }
    const float least = least_share * team.sum(all);
    auto column = Vec<int, Weights::most>::each([&](int k) { return k == 0 && own >= 0 ? own : Weights::none; });
    auto strongest = Vec<float, Weights::most>::each([&](int) { return least; });
    for (int to = team.min(others.next(-1)); to != Weights::none; to = team.min(others.next(to))) {
      const float link = team.sum(others.link_to(to));
      ROOST_UNROLL
      for (int k = Weights::most - 1; k > 0; --k) {
        const bool shifts = k > 1 && link > strongest[k - 1];
        column[k] = shifts ? column[k - 1] : link > strongest[k] ? to : column[k];
        strongest[k] = shifts ? strongest[k - 1] : larger(link, strongest[k]);
      }
    }
    Weights row;
    ROOST_UNROLL
    for (int k = 0; k < Weights::most; ++k) row.set(k, column[k], 0);
    if (team.leads()) P[i] = row;
  });
  return rows;
}

Groups transpose(Context& context, const Buffer<Weights>& P, int aggregates, OwnRows kept) {
  const int n = static_cast<int>(P.size());
  const Weights* weights = P.data();
  const Buffer<int> starts = group_starts(context, n, [=] ROOST_KERNEL(int i) { return weights[i].length(); });
  const int entries = starts.read(n);
  Buffer<int> columns(context, entries);
  Buffer<int> rows(context, entries);
  const int* start = starts.data();
  int* column = columns.data();
  int* row = rows.data();
  for_each(context, n, [=] ROOST_KERNEL(int i) {
    const Weights own = weights[i];
    ROOST_UNROLL
    for (int k = 0; k < Weights::most; ++k) {
      if (own.column(k) == Weights::none) continue;
      column[start[i] + k] = kept.has(own.column(k)) ? own.column(k) : aggregates;
      row[start[i] + k] = i;
    }
  });
  return group_by(context, std::move(columns), std::move(rows), aggregates);
}

}  // namespace roost::detail::ROOST_BACKEND
