// Computes a hierarchy's values on its fixed patterns. Each kernel takes a set of rows, and a row's result does not
// depend on the set, so a partial refresh gives the same bits as a full one or a build on these patterns.
#include "multigrid/across_ranks.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// A row pins its unknown if its diagonal is this many times the rest.
constexpr double pinning_ratio = 1e6;

/// Inserts the coarse rows that these rows enter. A row of A or Rᵀ enters those of its own aggregates; a row of P, if
/// `reweighed`, also those of its neighbours'.
void mark_coarse_rows(Context& context, const Level& fine, Items rows, bool of_left, const ItemSet& coarse) {
  const CsrView A = fine.A;
  const Weights* P = fine.down.right.data();
  const bool* reweighed = fine.down.reweighed.data();
  const ItemSet::View set = coarse.view();
  collect(context, rows, {A.start, 32}, coarse.list(), [=] ROOST_KERNEL(const Team& team, int i, Appender& list) {
    const bool spreads = !of_left && reweighed[i];
    const int count = spreads ? A.length(i) : !of_left || reweighed[i] ? 1 : 0;
    for (std::int64_t k = team.lane; k < std::int64_t{count} * Weights::most; k += team.size) {
      const int j = spreads ? A.column[A.start[i] + k / Weights::most] : i;
      const int column = P[j].column(k % Weights::most);
      if (column != Weights::none) set.insert(column, list);
    }
  });
}

/// Renews level l and those below it. `rows` changed; without a count, all did.
void refresh_from(Context& context, Hierarchy& hierarchy, int l, Items rows) {
  Level& level = hierarchy.levels[l];
  const Level* coarse = level.is_last() ? nullptr : &hierarchy.levels[l + 1];
  const bool partial = rows.count != nullptr;
  const ItemSet* touched = partial && coarse && coarse->A.rows > untracked_rows ? &coarse->changed : nullptr;
  weigh_rows(context, level, rows);
  const auto mark = [&](Items reweighed, bool of_left) {
    if (touched) mark_coarse_rows(context, level, reweighed, of_left, *touched);
    if (touched && level.is_spread()) mark_coarse_rows(context, level, level.down.arrived.items(), of_left, *touched);
  };
  mark(rows, false);
  pack_rows(context, hierarchy, l, rows);
  if (!coarse) return invert_last_level(context, hierarchy);

  if (!level.down.left.empty()) {
    if (partial) insert_neighbours(context, level.A, rows, level.down.reached);
    weigh_columns(context, level, partial ? level.down.reached.items() : rows);
    mark(level.down.reached.items(), true);
    if (partial) level.down.reached.clear(context);
  }
  const Items coarse_rows = touched ? touched->items() : coarse->all_rows();
  refresh_coarse_rows(context, level, coarse->A, coarse_rows);
  if (coarse->overlap) {
    coarse->overlap->share_values(context, coarse->A, touched ? touched->view() : ItemSet::View{},
                                  touched ? touched->list() : ListView{});
  }
  pack_restriction(context, level, *coarse, coarse_rows);
  refresh_from(context, hierarchy, l + 1, coarse_rows);
  if (touched) touched->clear(context);
}

}  // namespace

Smoothing smoothing_of(const Level& level, Side side) {
  return {{level.A, side}, level.down.aggregate.data(), level.down.damping};
}

void weigh_rows(Context& context, Level& level, Items rows) {
  const Smoothing smoothing = smoothing_of(level, Side::given);
  RowNorm* norm = level.norm.data();
  Weights* P = level.down.right.data();
  bool* reweighed = level.down.reweighed.data();
  for_each_row(context, rows, level.A.shape(8), [=] ROOST_KERNEL(const Team& team, int i) {
    const RowProfile profile = smoothing.links.profile(team, i);
    if (team.leads()) norm[i] = {profile.diagonal + profile.rest, profile.diagonal > pinning_ratio * profile.rest};
    if (!P) return;
    const Weights before = P[i];
    const Weights row = smoothing.weigh(team, i, before, profile);
    if (team.leads()) P[i] = row, reweighed[i] = !row.same_as(before);
  });
  if (P && level.is_spread()) share_weights(context, level, level.down.right);
}

void weigh_columns(Context& context, Level& level, Items rows) {
  const Smoothing smoothing = smoothing_of(level, Side::transposed);
  const Weights* P = level.down.right.data();
  Weights* left = level.down.left.data();
  bool* reweighed = level.down.reweighed.data();
  for_each_row(context, rows, level.A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    const Weights row = smoothing.weigh(team, i, P[i], smoothing.links.profile(team, i));
    if (team.leads()) reweighed[i] = !row.same_as(left[i]), left[i] = row;
  });
  if (level.is_spread()) share_weights(context, level, level.down.left);
}

void pack_rows(Context& context, const Hierarchy& hierarchy, int l, Items rows) {
  const Level& level = hierarchy.levels[l];
  const CsrView A = level.A;
  const Numbering numbering = level.numbering();
  const RowWriter slices = level.compact.slices.writer();
  const DiagonalWriter diagonals = level.compact.diagonals.writer();
  const bool mirrored = level.compact.diagonals.mirrored;
  const RowWriter prolongation = level.down.P.writer();
  const Weights* P = level.down.right.data();
  const RowNorm* norm = level.norm.data();
  float* row_sum = level.compact.row_sum.data();
  std::uint16_t* scale = level.scale.data();
  const double unit = hierarchy.unit;
  const Sweeps sweeps = hierarchy.sweeps(l);
  // A sweep with the weight 1 solves a dominant row.
  const double dominant_divisor = sweeps.count == 1 ? sweeps.weight[0] : 1;
  for_each_row(context, rows, A.shape(8), [=] ROOST_KERNEL(const Team& team, int i) {
    const int place = numbering.place_of(i);
    const int first = A.start[i];
    const double l1 = norm[i].l1();
    const double factor = norm[i].factor(unit);
    Sums<2> sums{};
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      sums += {A.value[p], j == i ? A.value[p] : 0};
      if (j == i || (mirrored && j < i)) return;
      const auto entry = static_cast<float>((mirrored ? unit : factor) * A.value[p]);
      diagonals.count > 0 ? diagonals.put(i, j, entry) : slices.put(place, p - first - (j > i), entry);
    });
    sums = team.sum(sums);
    if (!team.leads()) return;
    const RowProfile profile{sums[1] < 0 ? -1.0 : 1.0, fabs(sums[1]), l1 - fabs(sums[1])};
    const double divisor = l1 == 0 ? 1 : factor * l1 * (profile.is_dominant() ? dominant_divisor : 1);
    row_sum[place] = static_cast<float>(factor * sums[0]);
    scale[place] = to_bfloat16(static_cast<float>(profile.sign / divisor));
    if (!P) return;
    const Weights row = P[i];
    ROOST_UNROLL
    for (int k = 0; k < Weights::most; ++k) {
      if (row.column(k) != Weights::none) prolongation.head.put(place, k, row.weight(k) * (1.0F / Weights::one));
    }
  });
}

void pack_restriction(Context& context, const Level& fine, const Level& coarse, Items rows) {
  const Transfer& down = fine.down;
  const CsrView R{coarse.A.rows, fine.A.rows, static_cast<int>(down.members.item.size()), down.members.start.data(),
                  down.members.item.data()};
  const Weights* left = (down.left.empty() ? down.right : down.left).data();
  const Numbering numbering = coarse.numbering();
  const RowWriter compact = down.R.writer();
  for_each_row(context, rows, R.shape(8), [=] ROOST_KERNEL(const Team& team, int i) {
    const int place = numbering.place_of(i);
    R.each(team, i,
           [&](int p) { compact.put(place, p - R.start[i], left[R.column[p]].weight_of(i) * (1.0F / Weights::one)); });
  });
}

void refresh_all(Context& context, Hierarchy& hierarchy) {
  refresh_from(context, hierarchy, 0, hierarchy.levels[0].all_rows());
}

void refresh_rows(Context& context, Hierarchy& hierarchy, Items changed) {
  // Messages cannot be recorded.
  if (hierarchy.levels[0].is_spread()) return refresh_from(context, hierarchy, 0, changed);
  hierarchy.partial_refresh.run(context, [&] { refresh_from(context, hierarchy, 0, changed); });
}

}  // namespace roost::detail::ROOST_BACKEND
