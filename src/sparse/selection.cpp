// Turns each way of naming entries into positions, and checks it.
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

enum Check : std::uint8_t { bad_index, bad_column, absent, lopsided, bad_value, not_rising };

InputError outside_pattern(const std::string& where, std::int64_t row, std::int64_t column) {
  return InputError(text(where, " names entry (", row, ", ", column,
                         "), which is outside the matrix's pattern; store it as a zero when making the matrix"));
}

/// A list of coordinates is a batch of 1 × 1 blocks.
struct BlockReader {
  IndexReader rows, cols;
  int height, width;

  [[nodiscard]] ROOST_INLINE int row_item(int k) const { return k / width; }
  [[nodiscard]] ROOST_INLINE int column_item(int k) const { return k / (height * width) * width + k % width; }
  /// Where the mirror of value k stands in the same block, or -1.
  [[nodiscard]] ROOST_INLINE int mirror(int k) const {
    const int block = k / (height * width);
    const int own_row = row_item(k) - block * height;
    const int own_column = k % width;
    const auto holds = [&](int r, int c) {
      return rows[block * height + r] == cols[column_item(k)] && cols[block * width + c] == rows[row_item(k)];
    };
    if (own_column < height && own_row < width && holds(own_column, own_row)) {
      return (block * height + own_column) * width + own_row;
    }
    for (int other = 0; other < height * width; ++other) {
      if (holds(other / width, other % width)) return block * height * width + other;
    }
    return -1;
  }
};

/// The entry of each value of the blocks. With `values`, only one of a pair of mirrors gets an entry.
Buffer<int> block_entries(Store& store, const Blocks& blocks, int n, bool must_exist, const ValueReader* values) {
  Context& context = store.context;
  const ResidentIndices rows(context, blocks.rows);
  const ResidentIndices cols(context, blocks.cols);
  const BlockReader at{rows.reader(), cols.reader(), blocks.height, blocks.width};
  const CsrView A = store.structure.matrix.view();
  const bool pair_mirrors = values != nullptr && store.structure.triangle;
  const ValueReader value = pair_mirrors ? *values : ValueReader{};
  const Findings findings(context);
  const Findings::View found = findings.view();
  Buffer<int> entries = tabulate<int>(context, n, [=] ROOST_KERNEL(int k) {
    const std::int64_t i = at.rows[at.row_item(k)];
    const std::int64_t j = at.cols[at.column_item(k)];
    if (is_outside(i, A.rows)) found.note(bad_index, at.row_item(k));
    if (is_outside(j, A.cols)) found.note(bad_column, at.column_item(k));
    if (is_outside(i, A.rows) || is_outside(j, A.cols)) return -1;
    const int entry = A.find(static_cast<int>(i), static_cast<int>(j));
    if (entry < 0 && must_exist) found.note(absent, k);
    const int mirror = pair_mirrors && i < j ? at.mirror(k) : -1;
    if (mirror < 0) return entry;
    double largest = 0;
    for (int c = 0; c < at.width; ++c) largest = larger(largest, fabs(value[at.row_item(k) * at.width + c]));
    if (differ(value[k], value[mirror], largest)) found.note(lopsided, k);
    return -1;
  });

  const Findings::Result first = findings.read();
  if (const int k = first[bad_index]; k >= 0) throw out_of_range("rows", k, at.rows.read(context, k), A.rows, "rows");
  if (const int k = first[bad_column]; k >= 0) {
    throw out_of_range("cols", k, at.cols.read(context, k), A.cols, "columns");
  }
  const int k = first[absent] >= 0 ? first[absent] : first[lopsided];
  if (k < 0) return entries;
  const int block_values = blocks.height * blocks.width;
  const std::string where = block_values == 1 ? text("coordinate ", k) : text("block ", k / block_values);
  const std::int64_t i = at.rows.read(context, at.row_item(k));
  const std::int64_t j = at.cols.read(context, at.column_item(k));
  if (first[absent] >= 0) throw outside_pattern(where, i, j);
  throw InputError(text(where, " gives entry (", i, ", ", j,
                        ") and its mirror different values, but the matrix was made from one triangle"));
}

/// The targets position(k) of n values. Positions out of range are noted as `bad_index`.
template <class F>
Targets survey(Store& store, int n, ValueReader values, bool whole, Findings::Result& first, F position) {
  const int size = store.structure.positions;
  const Findings findings(store.context);
  const Findings::View found = findings.view();
  Buffer<int> positions = tabulate<int>(store.context, n, [=] ROOST_KERNEL(int k) {
    const std::int64_t p = position(k);
    if (k > 0 && p <= position(k - 1)) found.note(not_rising, 0);
    if (is_outside(p, size)) found.note(bad_index, k);
    if (values.data && !(whole && is_outside(p, size)) && !is_finite(values[whole ? p : k])) found.note(bad_value, k);
    return is_outside(p, size) ? -1 : static_cast<int>(p);
  });
  first = findings.read();
  return {std::move(positions), first[not_rising] < 0};
}

/// The same, where no position is out of range but -1.
template <class F>
Targets targets_of(Store& store, int n, ValueReader values, F position) {
  Findings::Result first{};
  Targets targets = survey(store, n, values, false, first, position);
  if (const int k = first[bad_value]; k >= 0) throw not_finite("values", k, values.read(store.context, k));
  return targets;
}

enum class Source : std::uint8_t { list, whole, gathered };

Targets by_positions(Store& store, Indices positions, ValueReader values, Source source) {
  Context& context = store.context;
  const int n = checked_size(positions.size(), "positions");
  const ResidentIndices resident(context, positions);
  const IndexReader given = resident.reader();
  Findings::Result first{};
  Targets targets =
      survey(store, n, values, source == Source::whole, first, [=] ROOST_KERNEL(int k) { return given[k]; });
  if (const int k = first[bad_index]; k >= 0) {
    throw out_of_range("positions", k, given.read(context, k), store.structure.positions, "positions in the matrix");
  }
  const int k = first[bad_value];
  if (k < 0) return targets;
  if (source == Source::list) throw not_finite("values", k, values.read(context, k));
  const int p = targets.position.read(k);
  throw not_finite("whole", p, values.read(context, source == Source::whole ? p : k));
}

bool is_within(Range range, int size) {
  return range.first >= 0 && range.length >= 0 && range.first <= size && range.length <= size - range.first;
}

InputError outside_positions(const std::string& what, Range range, int size) {
  return InputError(text(what, " starts at ", range.first, " and has length ", range.length, ", but there are ", size,
                         " positions in the matrix"));
}

void require_within(const char* what, Range range, int size) {
  if (!is_within(range, size)) throw outside_positions(what, range, size);
}

Targets by_ranges(Store& store, std::span<const Range> ranges, std::int64_t value_count, ValueReader values) {
  const int size = store.structure.positions;
  std::vector<int> firsts;
  std::vector<int> starts{0};
  for (const Range& range : ranges) {
    if (!is_within(range, size)) throw outside_positions(text("range ", firsts.size()), range, size);
    firsts.push_back(static_cast<int>(range.first));
    starts.push_back(checked_size(starts.back() + range.length, "positions"));
  }
  require_length("values", value_count, starts.back(), "positions in the ranges");
  const Buffer<int> first_buffer(store.context, firsts);
  const Buffer<int> start_buffer(store.context, starts);
  const int* first = first_buffer.data();
  const int* start = start_buffer.data();
  const int count = checked_size(std::ssize(ranges), "ranges");
  return targets_of(store, starts.back(), values, [=] ROOST_KERNEL(int k) {
    const int range = group_of(start, count, k);
    return first[range] + (k - start[range]);
  });
}

Targets by_runs(Store& store, Runs runs, std::int64_t value_count, ValueReader values) {
  const int count = checked_size(runs.count, "runs");
  const int length = checked_size(runs.length, "positions in a run");
  if (count > 0) require_within("the first run", {runs.first, length}, store.structure.positions);
  if (count > 1) {
    if (runs.stride < -max_matrix_size || runs.stride > max_matrix_size) {
      throw InputError(text("the stride of ", runs.stride, " leaves the matrix's positions"));
    }
    require_within("the last run", {runs.first + (count - 1) * runs.stride, length}, store.structure.positions);
  }
  const int n = checked_size(std::int64_t{count} * length, "positions");
  require_length("values", value_count, n, "positions in the runs");
  return targets_of(store, n, values,
                    [=] ROOST_KERNEL(int k) { return runs.first + k / length * runs.stride + k % length; });
}

Targets by_blocks(Store& store, const Blocks& blocks, std::int64_t value_count, ValueReader values) {
  if (blocks.height < 1 || blocks.width < 1) {
    throw InputError(text("blocks are ", blocks.height, " by ", blocks.width, "; they need a row and a column"));
  }
  const std::int64_t count = blocks.rows.size() / blocks.height;
  require_length("rows", blocks.rows.size(), count * blocks.height, "rows in whole blocks");
  require_length("cols", blocks.cols.size(), count * blocks.width, "columns in the blocks");
  const int n = checked_size(std::int64_t{checked_size(blocks.rows.size(), "rows")} * blocks.width, "values");
  require_length("values", value_count, n, "entries named");
  const Buffer<int> entries = block_entries(store, blocks, n, true, &values);
  const int* entry = entries.data();
  const StructureView view = store.structure.view();
  return targets_of(store, n, values,
                    [=] ROOST_KERNEL(int k) { return entry[k] < 0 ? -1 : view.position_of(entry[k]); });
}

Blocks as_blocks(Coordinates coordinates) {
  require_length("cols", coordinates.cols.size(), coordinates.rows.size(), "rows given");
  return {coordinates.rows, coordinates.cols, 1, 1};
}

}  // namespace

Targets resolve(Store& store, const Selection& selection, std::int64_t value_count, ValueReader values) {
  if (const auto* positions = std::get_if<Indices>(&selection)) {
    require_length("values", value_count, positions->size(), "positions given");
    return by_positions(store, *positions, values, Source::list);
  }
  if (const auto* from = std::get_if<FromWhole>(&selection)) {
    return by_positions(store, from->positions, values, from->gathered ? Source::gathered : Source::whole);
  }
  if (const auto* runs = std::get_if<Runs>(&selection)) return by_runs(store, *runs, value_count, values);
  if (const auto* blocks = std::get_if<Blocks>(&selection)) return by_blocks(store, *blocks, value_count, values);
  if (const auto* coordinates = std::get_if<Coordinates>(&selection)) {
    return by_blocks(store, as_blocks(*coordinates), value_count, values);
  }
  return by_ranges(store, std::get<std::span<const Range>>(selection), value_count, values);
}

Targets resolve_rows(Store& store, Indices rows) {
  Context& context = store.context;
  const int n = checked_size(rows.size(), "rows");
  const ResidentIndices resident(context, rows);
  const IndexReader row = resident.reader();
  const StructureView view = store.structure.view();
  const int bad = first_where(context, n, [=] ROOST_KERNEL(int k) { return is_outside(row[k], view.A.rows); });
  if (bad >= 0) throw out_of_range("rows", bad, row.read(context, bad), view.A.rows, "rows");

  const auto length = [=] ROOST_KERNEL(int k) {
    return view.first_source(view.A.start[row[k] + 1]) - view.first_source(view.A.start[row[k]]);
  };
  const double all = total<1>(context, n, [=] ROOST_KERNEL(int k) { return Sums<1>{1.0 * length(k)}; })[0];
  const int count = checked_size(static_cast<std::int64_t>(all), "positions");
  const Buffer<int> starts = group_starts(context, n, length);
  const int* start = starts.data();
  return targets_of(store, count, {}, [=] ROOST_KERNEL(int k) {
    const int r = group_of(start, n, k);
    return view.position_at(view.first_source(view.A.start[row[r]]) + (k - start[r]));
  });
}

Buffer<int> find_entries(Store& store, Coordinates coordinates, bool must_exist) {
  const Blocks blocks = as_blocks(coordinates);
  return block_entries(store, blocks, checked_size(blocks.rows.size(), "coordinates"), must_exist, nullptr);
}

Buffer<int> checked_positions(Store& store, Indices positions) {
  return by_positions(store, positions, {}, Source::list).position;
}

}  // namespace roost::detail::ROOST_BACKEND
