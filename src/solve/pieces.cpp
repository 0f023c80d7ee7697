#include "solve/pieces.hpp"

#include <algorithm>

#include "sparse/forest.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

constexpr int chunk_size = 1024;
constexpr unsigned no_row = ~0U;

/// A hash of the row's links, with its ground as the lowest bit.
ROOST_KERNEL unsigned signature_of(const Team& team, CsrView A, int i, const RowTies& ties) {
  unsigned hash = 0;
  A.each(team, i, [&](int p) {
    if (fabs(A.value[p]) > ties.noise()) hash += static_cast<unsigned>(mixed(A.column[p] + 1));
  });
  return 2 * team.sum(hash) + ties.is_grounded();
}

/// The links that are more than rounding in their row. An empty row joins nothing: its unknown stays zero, which
/// grounds the rows that have it as a column.
struct LinkGraph {
  CsrView A;
  const double* noise;

  [[nodiscard]] ROOST_INLINE bool is_live(int i, int p) const { return fabs(A.value[p]) > noise[i]; }
  [[nodiscard]] ROOST_INLINE bool is_empty(int i) const { return noise[i] == 0; }
};

}  // namespace

Pieces::Pieces(Context& context, Tied rows, bool symmetric) { label(context, rows, symmetric); }

void Pieces::label(Context& context, Tied rows, bool symmetric) {
  const CsrView A = rows.A;
  const int n = A.rows;
  signature_ = Buffer<unsigned>(context, n);
  const Buffer<double> noises(context, n);
  const Buffer<bool> grounds(context, n);
  unsigned* signature = signature_.data();
  double* noise = noises.data();
  bool* grounded = grounds.data();
  for_each_row(context, Items{n}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    const RowTies ties = RowTies::of(team, rows, i);
    const unsigned hash = signature_of(team, A, i, ties);
    if (team.leads()) signature[i] = hash, noise[i] = ties.noise(), grounded[i] = ties.is_grounded();
  });
  const LinkGraph graph{A, noise};
  const Forest forest = spanning_forest(context, A, false, [=] ROOST_KERNEL(int i, int p) {
    return graph.is_live(i, p) && !graph.is_empty(A.column[p]);
  });
  const unsigned* root = forest.root.data();

  // By root: the first row that ties its piece down, and whether a column of the piece does not sum to zero.
  const Buffer<unsigned> anchors(context, n);
  anchors.fill_bytes(0xff);
  const auto column_flags = Buffer<bool>::zeros(context, n);
  unsigned* anchor = anchors.data();
  bool* column_tied = column_flags.data();
  for_each_row(context, Items{n}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    RowTies column;
    bool tied = grounded[i];
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      if (!symmetric) column.add(i, j, A.at(j, i));
      if (!graph.is_empty(j) || !graph.is_live(i, p)) return;
      tied = true;
      atomic_min(anchor + j, i);
    });
    if (tied) atomic_min(anchor + root[i], i);
    const bool unbalanced = symmetric ? tied : column.of_team(team, rows, i).is_grounded();
    bool* flag = column_tied + root[i];
    if (unbalanced && !graph.is_empty(i) && !load_shared(flag)) store_shared(flag, true);
  });
  ground_is_spare_ = tabulate<bool>(context, n, [=] ROOST_KERNEL(int i) {
    return anchor[root[i]] != no_row && anchor[root[i]] != static_cast<unsigned>(i);
  });

  const Buffer<int> ranks = group_starts(context, n, [=] ROOST_KERNEL(int i) {
    return int{root[i] == static_cast<unsigned>(i) && (anchor[i] == no_row || graph.is_empty(i))};
  });
  const int count = ranks.read(n);
  if (count == 0) return;
  kind_ = Buffer<Kind>(context, count);
  Kind* kind = kind_.data();
  const int* rank = ranks.data();
  piece_of_ = tabulate<int>(context, n, [=] ROOST_KERNEL(int i) {
    if (rank[i + 1] > rank[i]) kind[rank[i]] = {anchor[i] == no_row, !column_tied[i]};
    return rank[root[i] + 1] > rank[root[i]] ? rank[root[i]] : count;
  });
  members_ = group_by(context, copy_of(context, piece_of_.data(), n), sequence(context, n), count);
  member_count_ = members_.start.read(count);
  const int* start = members_.start.data();
  first_chunk_ =
      group_starts(context, count, [=] ROOST_KERNEL(int g) { return divide_up(start[g + 1] - start[g], chunk_size); });
  chunks_ = first_chunk_.read(count);
}

Pieces Pieces::whole(Context& context, int rows, OwnRows own, bool symmetric) {
  Pieces one;
  one.across_ = own;
  one.piece_of_ = Buffer<int>::zeros(context, rows);
  one.kind_ = {context, std::vector{Kind{true, symmetric}}};
  one.member_count_ = own.size();
  one.members_ = {{context, std::vector{0, own.size()}},
                  tabulate<int>(context, own.size(), [=] ROOST_KERNEL(int k) { return own.first + k; })};
  one.chunks_ = divide_up(own.size(), chunk_size);
  one.first_chunk_ = {context, std::vector{0, one.chunks_}};
  return one;
}

void Pieces::watch(Context& context, Tied tied, Items rows, Findings::View found, int check) const {
  const CsrView A = tied.A;
  const unsigned* signature = signature_.data();
  const bool* is_spare = ground_is_spare_.data();
  for_each_row(context, rows, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    const unsigned difference = signature_of(team, A, i, RowTies::of(team, tied, i)) ^ signature[i];
    if (difference > (is_spare[i] ? 1U : 0U)) found.note(check, i);
  });
}

template <class F>
Buffer<Sums<2>> Pieces::sums(Context& context, F f) const {
  const int pieces = count();
  const Buffer<Sums<2>> of_chunks(context, chunks_);
  Buffer<Sums<2>> of_pieces(context, pieces);
  Sums<2>* of_chunk = of_chunks.data();
  Sums<2>* of_piece = of_pieces.data();
  const int* start = members_.start.data();
  const int* member = members_.item.data();
  const int* first_chunk = first_chunk_.data();
  const RowShape by_chunk{nullptr, team_size(member_count_, chunks_, 4)};
  for_each_row(context, Items{chunks_}, by_chunk, [=] ROOST_KERNEL(const Team& team, int chunk) {
    const int g = group_of(first_chunk, pieces, chunk);
    const int first = start[g] + (chunk - first_chunk[g]) * chunk_size;
    const int end = smaller(start[g + 1], first + chunk_size);
    Sums<2> sum{};
    for (int k = first + team.lane; k < end; k += team.size) sum += f(g, member[k]);
    sum = team.sum(sum);
    if (team.leads()) of_chunk[chunk] = sum;
  });
  const RowShape by_piece{first_chunk, team_size(chunks_, pieces, 4)};
  for_each_row(context, Items{pieces}, by_piece, [=] ROOST_KERNEL(const Team& team, int g) {
    Sums<2> sum{};
    for (int k = first_chunk[g] + team.lane; k < first_chunk[g + 1]; k += team.size) sum += of_chunk[k];
    sum = team.sum(sum);
    if (team.leads()) of_piece[g] = sum;
  });
  if (across_.peers) {
    Sums<2> sum = of_pieces.read(0);
    across_.peers->sum(sum.item);
    of_pieces.copy_from(&sum);
  }
  return of_pieces;
}

template <class F>
void Pieces::for_each_member(Context& context, F f) const {
  const int* piece_of = piece_of_.data();
  for_each(context, Items{member_count_, members_.item.data()}, [=] ROOST_KERNEL(int i) { f(piece_of[i], i); });
}

void Pieces::subtract_means(Context& context, double* v, bool of_b) const {
  if (count() == 0) return;
  const Buffer<Sums<2>> totals = sums(context, [=] ROOST_KERNEL(int, int i) { return Sums<2>{v[i], 1}; });
  const Sums<2>* sum = totals.data();
  const Kind* kind = kind_.data();
  for_each_member(context, [=] ROOST_KERNEL(int g, int i) {
    if (of_b ? kind[g].balances : kind[g].shifts) v[i] -= sum[g][0] / sum[g][1];
  });
}

void Pieces::centre(Context& context, double* x) const { subtract_means(context, x, false); }

void Pieces::project(Context& context, double* b) const {
  // Where the mean is most of b, the first pass leaves rounding that is large beside the rest.
  for (int pass = 0; pass < 2; ++pass) subtract_means(context, b, true);
}

namespace {

/// What is left of a row's residual at best. A piece's sum is spread by the rows' norms, which suits both tests.
struct Leftover {
  const Sums<2>* sum;  ///< by piece: Σ r and Σ weight
  const Pieces::Kind* kind;
  const RowNorm* norm;

  ROOST_INLINE static double weight(RowNorm norm) { return norm.l1() == 0 ? 1 : norm.l1(); }
  ROOST_INLINE double operator()(int g, int i) const {
    return kind[g].balances ? sum[g][0] * (weight(norm[i]) / sum[g][1]) : 0;
  }
};

}  // namespace

std::optional<Imbalance> Pieces::imbalance(Context& context, const FineView& fine, const Column& column,
                                           double tolerance) const {
  if (count() == 0) return {};
  const RowNorm* norm = fine.norm;
  const Buffer<Sums<2>> totals =
      sums(context, [=] ROOST_KERNEL(int, int i) { return Sums<2>{column.b[i], Leftover::weight(norm[i])}; });
  const Leftover leftover{totals.data(), kind_.data(), norm};
  const Buffer<Sums<2>> squares = sums(context, [=] ROOST_KERNEL(int g, int i) {
    const RowResidual r(column, i, norm[i], leftover(g, i), 0);
    return Sums<2>{r.sums[0], r.sums[1]};
  });
  const auto size_of = [&](const Sums<2>& sum) { return column.relative(sum[0], sum[1]).worst(); };
  const Sums<2>* of_piece = squares.data();
  const double residual = size_of(total<2>(context, count(), [=] ROOST_KERNEL(int g) { return of_piece[g]; }));
  if (residual <= tolerance) return {};
  if (across_.peers) return Imbalance{0, across_.in_all, totals.read(0)[0], residual};

  const std::vector<Sums<2>> all = squares.to_host();
  const std::size_t worst = std::ranges::max_element(all, {}, size_of) - all.begin();
  const int first = members_.start.read(worst);
  return Imbalance{members_.item.read(first), members_.start.read(worst + 1) - first, totals.read(worst)[0], residual};
}

void Pieces::hide_imbalance(Context& context, const FineView& fine, int lane, int width) const {
  const auto u = [=] ROOST_KERNEL(int i) -> float& {
    return fine.u[static_cast<std::size_t>(fine.numbering.place_of(i)) * width + lane];
  };
  const auto to_u = [=] ROOST_KERNEL(int i) {
    return fine.norm[i].factor(fine.unit) * from_bfloat16(fine.scale[fine.numbering.place_of(i)]);
  };
  const Buffer<Sums<2>> totals =
      sums(context, [=] ROOST_KERNEL(int, int i) { return Sums<2>{u(i) / to_u(i), Leftover::weight(fine.norm[i])}; });
  const Leftover leftover{totals.data(), kind_.data(), fine.norm};
  for_each_member(context, [=] ROOST_KERNEL(int g, int i) { u(i) -= static_cast<float>(to_u(i) * leftover(g, i)); });
}

}  // namespace roost::detail::ROOST_BACKEND
