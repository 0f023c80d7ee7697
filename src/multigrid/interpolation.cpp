#include "multigrid/interpolation.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Longer rows keep their own aggregate alone: three of their many neighbours would say little.
constexpr int longest_smoothed_row = 512;

/// The first few aggregates that a row is linked to, and how strongly. It has no run-time index, to stay in registers.
struct Candidates {
  static constexpr int most = 8;
  int aggregate[most];
  float link[most];
  int count;

  ROOST_INLINE void add(int to, float amount) {
    bool known = false;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) known |= k < count && aggregate[k] == to;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) {
      if (!known && k == count) aggregate[k] = to;
      link[k] += aggregate[k] == to && k < count + !known ? amount : 0;
    }
    count += !known;
  }

  /// Removes the strongest above `least` and returns it, or Weights::none.
  ROOST_INLINE int take(float least) {
    int best = Weights::none;
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) {
      if (link[k] > least) least = link[k], best = aggregate[k];
    }
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) link[k] = aggregate[k] == best ? 0 : link[k];
    return best;
  }
};

}  // namespace

Buffer<Weights> choose_columns(Context& context, Smoothing smoothing) {
  const Links links = smoothing.links;
  const double plump = knob("PLUMP", smoothing.lump);
  return tabulate<Weights>(context, links.A.rows, [=] ROOST_KERNEL(int i) {
    const int own = smoothing.aggregate[i];
    Candidates others{};
    float all = 0;
    if (own >= 0 && smoothing.damping > 0 && links.A.length(i) <= longest_smoothed_row) {
      const RowProfile profile = links.profile(Solo{}, i);
      const double to_share = -profile.sign / profile.top;
      links.A.each(Solo{}, i, [&](int p) {
        const int j = links.A.column[p];
        const auto share = static_cast<float>(to_share * links.value(i, p));
        if (j == i || share < plump) return;
        all += share;
        const int to = smoothing.aggregate[j];
        if (to >= 0 && to != own) others.add(to, share);
      });
    }
    Weights row{};
    row.set(0, own < 0 ? Weights::none : own, 0);
    ROOST_UNROLL
    for (int k = 1; k < Weights::most; ++k) row.set(k, others.take(static_cast<float>(smoothing.drop) * all), 0);
    return row;
  });
}

Groups transpose(Context& context, const Buffer<Weights>& P, int aggregates) {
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
      if (own.column(k) != Weights::none) column[start[i] + k] = own.column(k), row[start[i] + k] = i;
    }
  });
  return group_by(context, std::move(columns), std::move(rows), aggregates);
}

}  // namespace roost::detail::ROOST_BACKEND
