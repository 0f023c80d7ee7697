#include "sparse/structure.hpp"

#include "runtime/caller_arrays.hpp"
#include "sparse/matrix_core.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

struct Axis {
  const char *array, *start_array, *plural;
  int size;
  Indices indices;
};

Buffer<int> take_starts(Context& context, const Axis& axis, int entries, int base) {
  const int n = axis.size;
  if (axis.indices.size() != std::int64_t{n} + 1) {
    throw InputError(text(axis.start_array, " has length ", axis.indices.size(), ", but ", n, " ", axis.plural,
                          " need ", std::int64_t{n} + 1));
  }
  const ResidentIndices resident(context, axis.indices);
  const IndexReader given = resident.reader();
  const Findings findings(context);
  const Findings::View found = findings.view();
  Buffer<int> start = tabulate<int>(context, n + 1, [=] ROOST_KERNEL(int i) {
    if (i == 0 && given[i] != base) found.note(0, i);
    if (i > 0 && given[i] < given[i - 1]) found.note(1, i);
    if (i == n && given[i] != std::int64_t{entries} + base) found.note(2, i);
    return static_cast<int>(given[i] & INT_MAX) - base;
  });
  const Findings::Result first = findings.read();
  const auto item = [&](int i) { return text(axis.start_array, "[", i, "] is ", given.read(context, i)); };
  if (first[0] >= 0) {
    throw InputError(
        text(item(0), ", but it must be ", base, base ? "" : "; set Layout::base if indices count from 1"));
  }
  if (first[1] >= 0) throw InputError(text(item(first[1]), ", but ", item(first[1] - 1), "; starts must not fall"));
  if (first[2] >= 0) throw InputError(text(item(n), ", but there are ", entries, " values"));
  return start;
}

Buffer<int> take_indices(Context& context, const Axis& axis, int entries, int base) {
  require_length(axis.array, axis.indices.size(), entries, "values");
  const ResidentIndices resident(context, axis.indices);
  const IndexReader given = resident.reader();
  Buffer<int> indices(context, entries);
  const int bad = first_where(context, entries, [=, size = axis.size, to = indices.data()] ROOST_KERNEL(int p) {
    const std::int64_t index = given[p];
    to[p] = static_cast<int>(index & INT_MAX) - base;
    return index < base || index >= size + base;
  });
  if (bad >= 0) throw out_of_range(axis.array, bad, given.read(context, bad), axis.size, axis.plural, base);
  return indices;
}

Buffer<double> take_values(Context& context, Values values) {
  const ResidentValues resident(context, values);
  const ValueReader given = resident.reader();
  Buffer<double> copy(context, values.size());
  double* to = copy.data();
  const int bad = first_where(context, static_cast<int>(values.size()),
                              [=] ROOST_KERNEL(int p) { return !is_finite(to[p] = given[p]); });
  if (bad >= 0) throw not_finite("value", bad, copy.read(bad));
  return copy;
}

bool rows_are_clean(Context& context, CsrView A) {
  const Findings findings(context);
  const Findings::View found = findings.view();
  for_each_row(context, Items{A.rows}, A.shape(8), [=] ROOST_KERNEL(const Team& team, int i) {
    const int first = A.start[i];
    bool falls = false;
    A.each(team, i, [&](int p) { falls |= p > first && A.column[p] <= A.column[p - 1]; });
    if (falls) found.note(0, 0);
  });
  return findings.read()[0] < 0;
}

/// Whether entries by coordinate, with their rows in `start`, rise strictly, as those of many files do.
bool is_in_order(Context& context, CsrView A) {
  return first_where(context, A.entries, [=] ROOST_KERNEL(int p) {
           return p > 0 &&
                  (A.start[p] != A.start[p - 1] ? A.start[p] < A.start[p - 1] : A.column[p] <= A.column[p - 1]);
         }) < 0;
}

/// For each entry, the group that holds it.
Buffer<int> expand(Context& context, const Buffer<int>& start, int entries) {
  Buffer<int> group(context, entries);
  int* to = group.data();
  const CsrView A{static_cast<int>(start.size()) - 1, 0, entries, start.data()};
  for_each_row(context, Items{A.rows}, A.shape(),
               [=] ROOST_KERNEL(const Team& team, int i) { A.each(team, i, [&](int p) { to[p] = i; }); });
  return group;
}

/// Entries with their mirrors: item p is position p, and item ~p its mirror.
struct Triplets {
  const int *given_row, *given_column;
  [[nodiscard]] ROOST_INLINE int row(int item) const { return item < 0 ? given_column[~item] : given_row[item]; }
  [[nodiscard]] ROOST_INLINE int column(int item) const { return item < 0 ? given_row[~item] : given_column[item]; }
};

Buffer<int> items_with_mirrors(Context& context, Triplets triplets, int positions) {
  const Buffer<int> mirror_start =
      group_starts(context, positions, [=] ROOST_KERNEL(int p) { return int{triplets.row(p) != triplets.column(p)}; });
  Buffer<int> items(context, checked_size(std::int64_t{positions} + mirror_start.read(positions), "entries"));
  int* item = items.data();
  const int* mirror = mirror_start.data();
  for_each(context, positions, [=] ROOST_KERNEL(int p) {
    item[p] = p;
    if (mirror[p + 1] > mirror[p]) item[positions + mirror[p]] = ~p;
  });
  return items;
}

template <class Key>
void sort_items(Context& context, Buffer<int>& items, int largest_key, Key key) {
  const int* item = items.data();
  Buffer<int> keys =
      tabulate<int>(context, static_cast<int>(items.size()), [=] ROOST_KERNEL(int k) { return key(item[k]); });
  sort_pairs(context, keys, items, largest_key);
}

}  // namespace

Structure assemble(Context& context, int rows, int cols, Buffer<int> row, Buffer<int> column, Buffer<double> value,
                   bool triangle) {
  const int positions = static_cast<int>(value.size());
  const Triplets triplets{row.data(), column.data()};
  Structure result{.matrix = {rows, cols}, .positions = positions, .triangle = triangle, .given = std::move(value)};
  result.source = triangle ? items_with_mirrors(context, triplets, positions) : sequence(context, positions);
  sort_items(context, result.source, cols, [=] ROOST_KERNEL(int item) { return triplets.column(item); });
  sort_items(context, result.source, rows, [=] ROOST_KERNEL(int item) { return triplets.row(item); });
  int* item = result.source.data();
  const int items = static_cast<int>(result.source.size());

  const Buffer<int> heads = group_starts(context, items, [=] ROOST_KERNEL(int k) {
    return int{k == 0 || triplets.row(item[k]) != triplets.row(item[k - 1]) ||
               triplets.column(item[k]) != triplets.column(item[k - 1])};
  });
  const int* heads_before = heads.data();
  const int twice = first_where(context, triangle ? items : 0, [=] ROOST_KERNEL(int k) {
    return heads_before[k + 1] == heads_before[k] && item[k] < 0 && item[k - 1] >= 0;
  });
  if (twice >= 0) {
    const int p = ~result.source.read(twice);
    throw InputError(text("one triangle was declared, but both entry (", row.read(p), ", ", column.read(p),
                          ") and its mirror are given, counting from 0"));
  }

  const int entries = heads.read(items);
  result.matrix.start = tabulate<int>(context, rows + 1, [=] ROOST_KERNEL(int i) {
    int low = 0;
    for (int high = items; low < high;) {
      const int middle = low + (high - low) / 2;
      triplets.row(item[middle]) < i ? low = middle + 1 : high = middle;
    }
    return heads_before[low];
  });
  result.matrix.column = Buffer<int>(context, entries);
  result.source_start = Buffer<int>(context, entries + 1);
  result.entry_of = Buffer<int>(context, positions);
  int* entry_column = result.matrix.column.data();
  int* source_start = result.source_start.data();
  int* entry_of = result.entry_of.data();
  for_each(context, items + 1, [=] ROOST_KERNEL(int k) {
    if (k == items) {
      source_start[entries] = items;
      return;
    }
    const int entry = heads_before[k + 1] - 1;
    if (entry == heads_before[k]) {
      source_start[entry] = k;
      entry_column[entry] = triplets.column(item[k]);
    }
    item[k] < 0 ? item[k] = ~item[k] : entry_of[item[k]] = entry;
  });
  const StructureView view = result.view();
  result.matrix.value = tabulate<double>(context, entries, [=] ROOST_KERNEL(int e) { return view.sum_of_sources(e); });
  return result;
}

Structure make_structure(Context& context, const SparseArrays& arrays) {
  const Layout& layout = arrays.layout;
  const Axis rows{"row", "row_start", "rows", checked_size(arrays.rows, "rows"), arrays.row};
  const Axis cols{"column", "column_start", "columns",
                  layout.cols == -1 ? rows.size : checked_size(layout.cols, "columns"), arrays.column};
  const int entries = checked_size(arrays.value.size(), "entries");
  if (layout.base != 0 && layout.base != 1) throw InputError(text("Layout::base is ", layout.base, "; use 0 or 1"));
  if (layout.triangle && rows.size != cols.size) {
    throw InputError(text("one triangle was declared, but the matrix is ", rows.size, " by ", cols.size));
  }

  const auto take = [&](const Axis& axis, Format compressed) {
    return (arrays.format == compressed ? take_starts : take_indices)(context, axis, entries, layout.base);
  };
  Csr given{rows.size, cols.size, take(rows, Format::csr), take(cols, Format::csc), take_values(context, arrays.value)};
  if (arrays.format == Format::csr && !layout.triangle && rows_are_clean(context, given.view())) {
    return {.matrix = std::move(given), .positions = entries};
  }
  if (arrays.format == Format::coo && !layout.triangle && is_in_order(context, given.view())) {
    const int* row = given.start.data();
    given.start =
        tabulate<int>(context, rows.size + 1, [=] ROOST_KERNEL(int i) { return first_not_less(row, 0, entries, i); });
    return {.matrix = std::move(given), .positions = entries};
  }
  if (arrays.format == Format::csr) given.start = expand(context, given.start, entries);
  if (arrays.format == Format::csc) given.column = expand(context, given.column, entries);
  return assemble(context, rows.size, cols.size, std::move(given.start), std::move(given.column),
                  std::move(given.value), layout.triangle);
}

}  // namespace roost::detail::ROOST_BACKEND
