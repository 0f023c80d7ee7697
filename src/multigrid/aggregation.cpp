#include "multigrid/aggregation.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// A link is strong at this share of the larger of its two rows' largest links. It is just above a quarter, the share
/// that bilinear elements give their diagonal links under strong anisotropy.
constexpr double strong_share = 0.27;
/// A row left over joins a neighbour by a link of this share of its own largest.
constexpr double joining_share = 0.25;

enum State : std::uint8_t { undecided, new_root, root, covered };

/// A bijection, so no two rows tie.
ROOST_INLINE unsigned priority(int row) {
  unsigned h = static_cast<unsigned>(row) * 0x9E3779B1U;
  h = (h ^ h >> 15) * 0x85EBCA77U;
  return (h ^ h >> 13) * 0xC2B2AE3DU;
}

struct StrongGraph {
  CsrView A;
  const int* neighbour;  ///< by entry: its column if the link is strong, otherwise -1
  State* state;

  /// Whether test(j) holds for a strong neighbour j of row i.
  template <class F>
  ROOST_KERNEL bool any_neighbour(int i, int first, int step, F test) const {
    for (int p = A.start[i] + first, end = A.start[i + 1]; p < end; p += step) {
      if (neighbour[p] >= 0 && test(neighbour[p])) return true;
    }
    return false;
  }

  /// Whether an undecided row within two links has a higher priority.
  [[nodiscard]] ROOST_KERNEL bool is_outranked(const Team& team, int i) const {
    const unsigned own = priority(i);
    const auto outranks = [&](int j) { return priority(j) > own && load_shared(state + j) <= new_root; };
    if (team.any(any_neighbour(i, team.lane, team.size, outranks))) return true;
    return team.any(any_neighbour(i, team.lane, team.size, [&](int j) { return any_neighbour(j, 0, 1, outranks); }));
  }

  ROOST_KERNEL void cover_around(const Team& team, int i) const {
    const auto cover = [&](int j) {
      if (load_shared(state + j) == undecided) store_shared(state + j, covered);
      return false;
    };
    any_neighbour(i, team.lane, team.size, [&](int j) { return cover(j) || any_neighbour(j, 0, 1, cover); });
  }
};

Buffer<double> largest_links(Context& context, Links links, OwnRows own) {
  Buffer<double> tops(context, links.A.rows);
  double* top = tops.data();
  for_each_row(context, Items{links.A.rows}, links.A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    const RowProfile row = links.profile(team, i);
    if (team.leads()) top[i] = row.is_dominant() || row.top <= 0 || !own.has(i) ? HUGE_VAL : row.sign * row.top;
  });
  return tops;
}

/// Rounds of Luby's method, on the rows that are still undecided.
void choose_roots(Context& context, StrongGraph graph) {
  const int n = graph.A.rows;
  const std::array lists{Buffer<int>(context, n), Buffer<int>(context, n)};
  const Buffer<int> winners(context, n);
  const Buffer<unsigned> counts(context, 2);
  State* state = graph.state;
  for (Items open{n}; open.bound > 0;) {
    counts.fill_bytes(0);
    const ListView chosen{winners.data(), counts.data()};
    const ListView next{lists[open.list == lists[0].data()].data(), counts.data() + 1};
    const RowShape shape{graph.A.start, team_size(std::int64_t{graph.A.entries} / n * open.bound, open.bound, 8)};
    collect(context, open, shape, chosen, [=] ROOST_KERNEL(const Team& team, int i, Appender& list) {
      if (team.any(load_shared(state + i) != undecided) || graph.is_outranked(team, i) || !team.leads()) return;
      store_shared(state + i, new_root);
      list.push(i);
    });
    for_each_row(context, {open.bound, chosen.item, chosen.count}, graph.A.shape(1),
                 [=] ROOST_KERNEL(const Team& team, int i) {
                   graph.cover_around(team, i);
                   if (team.leads()) store_shared(state + i, root);
                 });
    collect(context, open, {}, next, [=] ROOST_KERNEL(const Team&, int i, Appender& list) {
      if (state[i] == undecided) list.push(i);
    });
    open = {static_cast<int>(counts.read(1)), next.item};
  }
}

/// Each row without an aggregate joins that of its largest link, among the strong ones or, without `strong`, among all.
Buffer<int> join_neighbours(Context& context, Links links, const double* top, const int* strong, const int* before) {
  const CsrView A = links.A;
  Buffer<int> joined(context, A.rows);
  int* after = joined.data();
  for_each_row(context, Items{A.rows}, A.shape(8), [=] ROOST_KERNEL(const Team& team, int i) {
    int choice = before[i];
    if (choice < 0 && top[i] != HUGE_VAL) {
      const double to_share = -1 / top[i];
      double best = 0;
      A.each(team, i, [&](int p) {
        const int j = strong ? strong[p] : A.column[p];
        const int to = before[larger(j, 0)];
        if ((j < 0) | (to < 0)) return;
        const double share = links.value(i, p) * to_share;
        choice += only_if((share >= joining_share) & (share > best), to - choice);
        best = larger(best, share);
      });
      choice = team.max(best == team.max(best) ? choice : -1);
    }
    if (team.leads()) after[i] = choice;
  });
  return joined;
}

/// Gives the next aggregates, in row order, to the rows for which starts_one(i).
template <class F>
void start_aggregates(Context& context, Aggregates& aggregates, F starts_one) {
  const int n = static_cast<int>(aggregates.of_row.size());
  const Buffer<int> ranks = group_starts(context, n, starts_one);
  const int* rank = ranks.data();
  int* of_row = aggregates.of_row.data();
  const int first = aggregates.count;
  for_each(context, n, [=] ROOST_KERNEL(int i) {
    if (rank[i + 1] > rank[i]) of_row[i] = first + rank[i];
  });
  aggregates.count += ranks.read(n);
}

}  // namespace

Aggregates aggregate(Context& context, Links links, OwnRows own) {
  const CsrView A = links.A;
  Aggregates aggregates{Buffer<int>(context, A.rows), largest_links(context, links, own)};
  const Buffer<int> neighbours(context, A.entries);
  const Buffer<State> states(context, A.rows);
  const double* top = aggregates.top.data();
  int* neighbour = neighbours.data();
  State* state = states.data();
  for_each_row(context, Items{A.rows}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    bool linked = false;
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      const double link = top[i] < 0 ? links.value(i, p) : -links.value(i, p);
      const bool strong = (j != i) & (link >= strong_share * larger(fabs(top[i]), fabs(top[j])));
      neighbour[p] = j | (strong - 1);
      linked |= strong;
    });
    linked = team.any(linked);
    if (team.leads()) state[i] = linked ? undecided : covered;
  });
  choose_roots(context, {A, neighbour, state});

  aggregates.of_row.fill_bytes(0xff);
  start_aggregates(context, aggregates, [=] ROOST_KERNEL(int i) { return int{state[i] == root}; });
  for (int pass = 0; pass < 3; ++pass) {
    aggregates.of_row = join_neighbours(context, links, top, pass < 2 ? neighbour : nullptr, aggregates.of_row.data());
  }
  const int* of_row = aggregates.of_row.data();
  start_aggregates(context, aggregates, [=] ROOST_KERNEL(int i) { return int{of_row[i] < 0 && top[i] != HUGE_VAL}; });
  return aggregates;
}

}  // namespace roost::detail::ROOST_BACKEND
