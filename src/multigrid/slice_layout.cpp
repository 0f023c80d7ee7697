#include "multigrid/slice_layout.hpp"

#include <algorithm>

#include "multigrid/compact_matrix.hpp"
#include "roost/error.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

constexpr int unused_slot = -1;

/// The rows of a pattern by place or, with `piece_owner`, the pieces of its long rows.
struct StoredRows {
  Pattern pattern;
  const int *piece_owner = nullptr, *piece_start = nullptr;
  int limit = 0;

  struct Row {
    const std::uint32_t* word;
    int length, shift, skipped;
  };

  [[nodiscard]] ROOST_INLINE Row operator[](int index) const {
    const int place = piece_owner ? piece_owner[index] : index;
    const int i = pattern.row_order.row_at(place);
    if (pattern.weights) return {pattern.weights[i].word, Weights(pattern.weights[i]).length(), Weights::bits, INT_MAX};
    const int first = pattern.start[i] + (piece_owner ? limit + (index - piece_start[place]) * piece_length : 0);
    return {reinterpret_cast<const std::uint32_t*>(pattern.column + first),
            pattern.start[i + 1] - first - pattern.skips_diagonal, 0, pattern.skips_diagonal ? i : INT_MAX};
  }

  [[nodiscard]] ROOST_INLINE int column(const Row& row, int k) const {
    if (k >= row.length) return unused_slot;
    const auto j = static_cast<int>(row.word[k] >> row.shift);
    return pattern.column_order.place_of(j < row.skipped ? j : static_cast<int>(row.word[k + 1]));
  }
};

/// One slice's columns, 32 for each slot.
struct SliceColumns {
  const int* column;
  int slots;

  /// f(pair, lane, even slot's column, odd slot's column) for this thread's lanes.
  template <class F>
  ROOST_KERNEL void each_word(const Team& team, F f) const {
    for (int pair = 0; pair < slots / 2; ++pair) {
      for (int lane = team.lane; lane < slice_lanes; lane += team.size) {
        f(pair, lane, column[word_at(2 * pair, lane)], column[word_at(2 * pair + 1, lane)]);
      }
    }
  }

  /// Covers the columns with windows, from the lowest up. Returns their number, or 0 if the table cannot hold them.
  ROOST_KERNEL int find_windows(const Team& team, int* table) const {
    for (int count = 0, from = 0;; ++count) {
      // A column that is unused or already covered wraps around to a huge distance.
      unsigned distance = INT_MAX;
      for (int k = team.lane; k < slots * slice_lanes; k += team.size) {
        const unsigned own = static_cast<unsigned>(column[k]) - from;
        distance = own < distance ? own : distance;
      }
      distance = team.min(distance);
      if (distance == INT_MAX) return count;
      const int next = from + static_cast<int>(distance);
      if (count == slice_lanes) return 0;
      if (team.leads()) table[count] = next;
      from = next + window_size;
    }
  }
};

ROOST_INLINE std::uint32_t window_code(const int* table, int windows, int column) {
  int window = 0;
  for (int left = windows; left > 1; left -= left / 2) window += table[window + left / 2] <= column ? left / 2 : 0;
  return column == unused_slot ? 0 : window << window_bits | (column - table[window]);
}

/// Bits `shift` and up of two columns, as a word of two fields.
ROOST_INLINE std::uint32_t halves(int even, int odd, int shift) {
  const auto half = [=](int column) { return static_cast<std::uint32_t>(larger(column, 0)) >> shift & 0xffffU; };
  return half(even) | half(odd) << 16;
}

/// Chooses how each slice stores its columns, given as 32 for each slot, and stores them.
void compress_columns(Context& context, Planes& planes, const int* columns) {
  const Items slices{planes.view().slices()};
  Slice* slice = planes.slice.data();
  int* tables = planes.table.data();
  std::uint32_t* offset = planes.offset.data();
  const Findings findings(context);
  const Findings::View wide = findings.view();
  for_each_row(context, slices, {nullptr, slice_lanes}, [=] ROOST_KERNEL(const Team& team, int s) {
    const int first = slice[s].first;
    const SliceColumns own{columns + 2 * word_at(first, 0), 2 * slice[s].pairs};
    int* table = tables + word_at(s, 0);
    const int size = own.find_windows(team, table);
    team.sync();
    if (team.leads()) {
      slice[s].is_wide = size == 0 && own.slots > 0;
      slice[s].table_size = static_cast<std::uint8_t>(size);
    }
    if (size == 0 && own.slots > 0) wide.note(0, 0);
    own.each_word(team, [&](int pair, int lane, int even, int odd) {
      offset[word_at(first + pair, lane)] =
          size == 0 ? halves(even, odd, 0) : window_code(table, size, even) | window_code(table, size, odd) << 16;
    });
    team.sync();
    for (int w = team.lane; w < size; w += team.size) table[w] -= w << window_bits;
  });
  if (findings.read()[0] < 0) return;

  planes.high = Buffer<std::uint32_t>(context, planes.offset.size());
  std::uint32_t* high = planes.high.data();
  for_each_row(context, slices, {nullptr, slice_lanes}, [=] ROOST_KERNEL(const Team& team, int s) {
    if (!slice[s].is_wide) return;
    const int first = slice[s].first;
    SliceColumns{columns + 2 * word_at(first, 0), 2 * slice[s].pairs}.each_word(
        team,
        [&](int pair, int lane, int even, int odd) { high[word_at(first + pair, lane)] = halves(even, odd, 16); });
  });
}

Planes lay_out_planes(Context& context, StoredRows stored, int rows, int shift, int limit, bool precise) {
  const int per_slice = slice_lanes >> shift;
  const int slices = divide_up(rows, per_slice);
  Planes planes{rows, shift, Buffer<Slice>(context, slices), Buffer<int>(context, word_at(slices, 0))};
  const Buffer<int> firsts(context, slices + 1);
  Slice* slice = planes.slice.data();
  int* first = firsts.data();
  const bool has_tails = stored.piece_owner == nullptr;
  for_each_row(context, Items{slices}, {nullptr, per_slice}, [=] ROOST_KERNEL(const Team& team, int s) {
    int longest = 0;
    for (int i = s * per_slice + team.lane; i < smaller(rows, (s + 1) * per_slice); i += team.size) {
      longest = larger(longest, stored[i].length);
    }
    longest = team.max(longest);
    if (!team.leads()) return;
    first[s] = divide_up(smaller(longest, limit), 2 << shift);
    slice[s] = {0, static_cast<std::uint8_t>(first[s]), false, 0, has_tails && longest > limit};
  });
  exclusive_scan(context, first, slices);

  const std::size_t words = word_at(firsts.read(slices), 0);
  if (words > UINT_MAX)
    throw MemoryError("the matrix's rows are too uneven for its size: their slices pass 2^33 slots");
  const Buffer<int> columns(context, 2 * words);
  int* column = columns.data();
  for_each_row(context, Items{slices}, {nullptr, slice_lanes}, [=] ROOST_KERNEL(const Team& team, int s) {
    const int pairs = first[s + 1] - first[s];
    int* to = column + 2 * word_at(first[s], 0);
    for (int lane = team.lane; lane < slice_lanes; lane += team.size) {
      const int i = s * per_slice + (lane >> shift);
      const StoredRows::Row row = i < rows ? stored[i] : StoredRows::Row{};
      for (int pair = 0, k = lane & ((1 << shift) - 1); pair < pairs; ++pair, k += 2 << shift) {
        const int even = stored.column(row, k);
        const int odd = stored.column(row, k + (1 << shift));
        to[word_at(2 * pair, lane)] = even;
        to[word_at(2 * pair + 1, lane)] = odd;
      }
    }
    if (team.leads()) slice[s].first = first[s];
  });
  planes.offset = Buffer<std::uint32_t>(context, words);
  compress_columns(context, planes, column);
  planes.value = Buffer<std::uint32_t>::zeros(context, words);
  if (precise) planes.low = Buffer<std::uint32_t>::zeros(context, words);
  return planes;
}

}  // namespace

SlicedMatrix lay_out(Context& context, const Pattern& pattern, bool precise) {
  const int rows = pattern.rows;
  const int shift = lanes_shift(pattern.entries, rows, pattern.cols);
  // A slice is as wide as its longest row, so rows far longer than the mean are cut short. In a small matrix, a kernel
  // for their tails would cost more than the padding.
  const int pairs = divide_up(larger<std::int64_t>(3 * pattern.entries / rows, 12), 2 << shift);
  const int limit = std::clamp(pairs, pattern.entries < 1000000 ? 16 : 1, 255) * (2 << shift);
  const StoredRows stored{pattern};
  SlicedMatrix A{.head = lay_out_planes(context, stored, rows, shift, limit, precise), .limit = limit};

  const Slice* slice = A.head.slice.data();
  if (first_where(context, A.head.view().slices(), [=] ROOST_KERNEL(int s) { return slice[s].has_tail; }) < 0) return A;
  A.piece_start = group_starts(
      context, rows, [=] ROOST_KERNEL(int i) { return divide_up(larger(stored[i].length - limit, 0), piece_length); });
  const int* start = A.piece_start.data();
  const int pieces = A.piece_start.read(rows);
  A.piece_owner = tabulate<int>(context, pieces, [=] ROOST_KERNEL(int p) { return group_of(start, rows, p); });
  A.piece_sum = Buffer<float>(context, std::size_t{widest_pack} * pieces);
  A.tail = lay_out_planes(context, {pattern, A.piece_owner.data(), start, limit}, pieces, piece_shift, piece_length,
                          precise);
  return A;
}

}  // namespace roost::detail::ROOST_BACKEND
