// Builds a hierarchy: the levels in double precision first, then their order, then their compact forms.
#include <optional>

#include "multigrid/across_ranks.hpp"
#include "multigrid/aggregation.hpp"
#include "multigrid/hierarchy.hpp"
#include "multigrid/row_sample.hpp"
#include "multigrid/slice_layout.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Whether neighbouring rows mostly have distant columns, so that a slice's gathers would share little.
bool is_scattered(Context& context, CsrView A) {
  if (A.rows < 20000) return false;
  const Sums<1> jumps = total<1>(context, samples, [=] ROOST_KERNEL(int k) {
    const int i = 1 + sample(k, A.rows - 1);
    const int first = abs(A.column[A.start[i]] - A.column[A.start[i - 1]]);
    const int last = abs(A.column[A.start[i + 1] - 1] - A.column[A.start[i] - 1]);
    return Sums<1>{(first > nearby_columns ? 0.5 : 0) + (last > nearby_columns ? 0.5 : 0)};
  });
  return jumps[0] > 0.5 * samples;
}

/// Orders a level's rows by the place of their aggregate. Done from the top down, this follows a space-filling curve.
void renumber(Context& context, Level& level, const Level& coarse) {
  const int n = level.A.rows;
  const int last = coarse.A.rows;
  const int* of_row = level.down.aggregate.data();
  const Numbering above = coarse.numbering();
  Buffer<int> keys =
      tabulate<int>(context, n, [=] ROOST_KERNEL(int i) { return of_row[i] < 0 ? last : above.place_of(of_row[i]); });
  level.row = sequence(context, n);
  sort_pairs(context, keys, level.row, last);
  level.place = std::move(keys);
  int* place = level.place.data();
  const int* row = level.row.data();
  for_each(context, n, [=] ROOST_KERNEL(int p) { place[row[p]] = p; });
}

double unit_for(Context& context, const Level& level) {
  const RowNorm* norm = level.norm.data();
  const Sums<2> sums = total<2>(context, level.own(), [=] ROOST_KERNEL(int i) {
    const double counts = norm[i].l1() == 0 ? 0 : norm[i].pins() ? 1e-12 : 1;
    return Sums<2>{counts * binary_exponent(norm[i].l1()), counts};
  });
  return std::exp2(sums[1] > 0 ? -std::round(sums[0] / sums[1]) : 0);
}

void make_compact(Context& context, Hierarchy& hierarchy, int l) {
  Level& level = hierarchy.levels[l];
  const CsrView A = level.A;
  const Numbering own = level.numbering();
  const MultigridSettings settings = hierarchy.settings;
  if (l == 0 && !own.place) {
    const OwnRows rows = level.own();
    level.compact.diagonals = lay_out_diagonals(context, A, rows, settings.mirrored && !settings.careful);
    hierarchy.has_diagonals = 2 * rows.total(level.compact.diagonals.empty() ? 0 : rows.size()) > rows.in_all;
  }
  if (level.is_spread()) level.border = border_rows(context, level);
  level.compact.unit = hierarchy.unit;
  if (level.compact.diagonals.empty()) {
    // The finest operator also serves the Krylov methods, which need floats.
    level.compact.slices = lay_out(context, {A.rows, A.rows, A.entries - A.rows, own, own, A.start, A.column, true},
                                   l == 0 || settings.careful);
  }
  level.compact.row_sum = Buffer<float>(context, A.rows);
  level.scale = Buffer<std::uint16_t>(context, A.rows);
  if (l > 0 && A.rows > untracked_rows) level.changed = ItemSet(context, A.rows);
  if (!level.is_last()) {
    const Level& coarse = hierarchy.levels[l + 1];
    Transfer& down = level.down;
    const std::int64_t entries = std::ssize(down.members.item);
    const Numbering above = coarse.numbering();
    down.P = lay_out(context, {A.rows, coarse.A.rows, entries, own, above, nullptr, nullptr, false, down.right.data()},
                     false);
    down.R = lay_out(context,
                     {coarse.A.rows, A.rows, entries, above, own, down.members.start.data(), down.members.item.data()},
                     false);
    if (!down.left.empty()) down.reached = ItemSet(context, A.rows);
    pack_restriction(context, level, coarse, coarse.all_rows());
  }
  pack_rows(context, hierarchy, l, level.all_rows());
}

}  // namespace

Csr coarsen(Context& context, Level& level, MultigridSettings settings, bool is_finest) {
  const Side side = settings.symmetric ? Side::given : Side::symmetric_part;
  const OwnRows own = level.own();
  Aggregates aggregates = aggregate(context, {level.A, side}, own);
  const std::int64_t count = own.total(aggregates.count);
  if (count == 0 || 10 * count > 9 * own.in_all || own.any(aggregates.count >= Weights::none)) return {};
  Transfer& down = level.down;
  down.floats = settings.floats;
  down.aggregate = std::move(aggregates.of_row);
  down.reweighed = Buffer<bool>(context, level.A.rows);
  if (!settings.symmetric) down.left = Buffer<Weights>::zeros(context, level.A.rows);
  std::optional<CoarseUnknowns> shared;
  if (level.is_spread()) {
    down.arrived = ItemSet(context, level.A.rows);
    shared.emplace(context, level, aggregates.count);
  }

  // Smoothing fills the coarse operator in where a few links lead everywhere, as in a power-law graph. Without it,
  // there are never more entries than before.
  const int modest = larger(level.A.entries / 4 * 3, 20000);
  for (const double damping : {settings.careful ? 1.0 : is_finest ? 1.6 : 1.8, 0.0}) {
    down.damping = damping;
    down.right = choose_columns(context, smoothing_of(level, side), aggregates.top.data());
    if (shared) shared->share_columns();
    const int columns = shared ? shared->size() : aggregates.count;
    down.members = transpose(context, down.right, columns, shared ? shared->own() : OwnRows(columns));
    weigh_rows(context, level, Items{level.A.rows});
    if (!settings.symmetric) weigh_columns(context, level, Items{level.A.rows});
    Csr coarse = coarse_operator(context, level, damping > 0 ? modest : level.A.entries);
    if (!own.any(coarse.start.empty())) return shared ? shared->extend(coarse) : std::move(coarse);
  }
  return {};
}

Sweeps Hierarchy::sweeps(int level) const {
  // Chebyshev weights need a real spectrum. They keep the error from growing for S A's eigenvalues, which are at
  // most 1.
  if (!settings.symmetric) return settings.careful ? Sweeps{3, {1.2F, 1.2F, 1.2F}} : Sweeps{2, {1.7F, 1.7F}};
  if (settings.careful) return {3, {1.05F, 1.7F, 4.6F}};
  if (level > 0) return {2, {1.25F, 3.7F}};
  // On the finest level a second sweep pays only where the matrix is as cheap to read as a vector.
  return has_diagonals ? Sweeps{2, {1.12F, 3.1F}} : Sweeps{1, {1.7F}};
}

Hierarchy build_hierarchy(Context& context, CsrView A, const Overlap* overlap, MultigridSettings settings) {
  Hierarchy hierarchy{settings};
  std::vector<Level>& levels = hierarchy.levels;
  levels.push_back({.A = A, .overlap = overlap});
  while (true) {
    Level& level = levels.back();
    level.norm = Buffer<RowNorm>(context, level.A.rows);
    const bool is_dense = levels.size() > 1 && !level.is_spread() && level.A.rows <= dense_rows;
    if (is_dense) hierarchy.inverse = Buffer<float>(context, static_cast<std::size_t>(level.A.rows) * level.A.rows);
    const bool is_last = is_dense || settings.bare || levels.size() == most_levels;
    Csr coarse = is_last ? Csr{} : coarsen(context, level, settings, levels.size() == 1);
    if (coarse.rows == 0) break;
    levels.push_back({.A = coarse.view(),
                      .storage = std::move(coarse),
                      .overlap = level.down.below.get(),
                      .is_gathered = level.down.gathers});
  }
  weigh_rows(context, levels.back(), Items{levels.back().A.rows});
  hierarchy.unit = unit_for(context, levels[0]);

  const int count = static_cast<int>(levels.size());
  if (overlap == nullptr && is_scattered(context, A)) {
    for (int l = count - 2; l >= 0; --l) renumber(context, levels[l], levels[l + 1]);
  }
  for (int l = 0; l < count; ++l) make_compact(context, hierarchy, l);
  invert_last_level(context, hierarchy);
  return hierarchy;
}

}  // namespace roost::detail::ROOST_BACKEND
