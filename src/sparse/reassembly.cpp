// Replaces a matrix's values by those of another matrix, matched by coordinate.
#include <optional>

#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

void require_symmetric(Context& context, CsrView B) {
  const int bad = first_where(context, B.entries, [=] ROOST_KERNEL(int p) {
    const int i = B.row_of(p);
    const int j = B.column[p];
    return differ(B.value[p], B.at(j, i), sqrt(fabs(B.at(i, i))) * sqrt(fabs(B.at(j, j))));
  });
  if (bad < 0) return;
  const int row = first_where(context, B.rows, [=] ROOST_KERNEL(int i) { return B.start[i + 1] > bad; });
  throw InputError(text("entry (", row, ", ", read(context, B.column + bad),
                        ") differs from its mirror, but the matrix was made from one triangle"));
}

/// The same structure with a zero for each entry of B that it lacks, at new positions; nothing if it lacks none.
std::optional<Structure> extended(Context& context, const Structure& structure, CsrView B) {
  const StructureView view = structure.view();
  const auto is_new = [=] ROOST_KERNEL(int i, int p) {
    const int j = B.column[p];
    return view.A.find(i, j) < 0 && !(view.triangle && j > i && B.find(j, i) >= 0);
  };
  const Buffer<int> counts(context, B.rows + 1);
  int* before = counts.data();
  for_each_row(context, Items{B.rows}, B.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    int count = 0;
    B.each(team, i, [&](int p) { count += is_new(i, p); });
    count = team.sum(count);
    if (team.leads()) before[i] = count;
  });
  exclusive_scan(context, before, B.rows);
  const int old = structure.positions;
  const int n = checked_size(std::int64_t{old} + counts.read(B.rows), "entries");
  if (n == old) return std::nullopt;

  Buffer<int> rows(context, n);
  Buffer<int> columns(context, n);
  int* row = rows.data();
  int* column = columns.data();
  for_each(context, old, [=] ROOST_KERNEL(int p) {
    row[p] = view.A.row_of(view.entry_at(p));
    column[p] = view.A.column[view.entry_at(p)];
  });
  for_each(context, B.rows, [=] ROOST_KERNEL(int i) {
    for (int p = B.start[i], at = old + before[i]; at < old + before[i + 1]; ++p) {
      if (!is_new(i, p)) continue;
      row[at] = i;
      column[at++] = B.column[p];
    }
  });
  Buffer<double> values = tabulate<double>(context, n, [=] ROOST_KERNEL(int p) { return p < old ? view.given[p] : 0; });
  return assemble(context, B.rows, B.cols, std::move(rows), std::move(columns), std::move(values), view.triangle);
}

/// The value that each position needs for the structure to equal B. Repeats that already sum to it stay.
Buffer<double> matching_values(Context& context, const Structure& structure, CsrView B) {
  Buffer<double> values(context, structure.positions);
  double* value = values.data();
  const StructureView view = structure.view();
  for_each_row(context, Items{B.rows}, view.A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    view.A.each(team, i, [&](int entry) {
      if (view.entry_at(view.position_of(entry)) != entry) return;  // the mirror of a stored entry
      const double wanted = B.at(i, view.A.column[entry]);
      for (int k = view.first_source(entry); k < view.first_source(entry + 1); ++k) {
        const int p = view.position_at(k);
        value[p] = wanted == view.A.value[entry] ? view.given[p] : k == view.first_source(entry) ? wanted : 0;
      }
    });
  });
  return values;
}

}  // namespace

void assign_matrix(Store& store, const SparseArrays& arrays) {
  Context& context = store.context;
  const Structure other = make_structure(context, arrays);
  const CsrView A = store.structure.matrix.view();
  const CsrView B = other.matrix.view();
  if (A.rows != B.rows || A.cols != B.cols) {
    throw InputError(text("the new matrix is ", B.rows, " by ", B.cols, ", but this one is ", A.rows, " by ", A.cols));
  }
  if (store.structure.triangle && !other.triangle) require_symmetric(context, B);

  std::optional<Structure> wider = extended(context, store.structure, B);
  const Buffer<double> values = matching_values(context, wider ? *wider : store.structure, B);
  if (wider) {
    ItemSet stale_entries = stale_entries_for(context, *wider);
    Buffer<double> draft = copy_of(context, wider->given.data(), store.draft.empty() ? 0 : wider->positions);
    if (store.undo.is_active()) {
      store.undo.cover(context, wider->positions);
      store.undo.reserve(context, wider->positions, wider->positions);
    }
    store.structure = std::move(*wider);
    store.stale_entries = std::move(stale_entries);
    store.draft = std::move(draft);
    ++store.pattern_version;
  }
  assign_whole(store, std::span(values.data(), values.size()));
}

}  // namespace roost::detail::ROOST_BACKEND
