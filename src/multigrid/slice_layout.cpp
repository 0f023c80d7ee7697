#include "multigrid/slice_layout.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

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

  /// Whether each slot's columns rise by one from lane to lane. If so, the table holds those of lane 0.
  ROOST_KERNEL bool find_stencil(const Team& team, int cols, int* table) const {
    if (slots > slice_lanes) return false;
    for (int slot = 0; slot < slots; ++slot) {
      int low = INT_MAX;
      int high = INT_MIN;
      for (int lane = team.lane; lane < slice_lanes; lane += team.size) {
        const int j = column[word_at(slot, lane)];
        low = smaller(low, j == unused_slot ? INT_MAX : j - lane);
        high = larger(high, j == unused_slot ? INT_MIN : j - lane);
      }
      low = team.min(low);
      if (team.any(high > low)) return false;
      if (low == INT_MAX) low = 0;
      if (low < 0 || low + slice_lanes > cols) return false;
      if (team.leads()) table[slot] = low;
    }
    return true;
  }

  /// Covers the columns with windows, from the lowest up. Returns their number, or 0 if the table cannot hold them.
  ROOST_KERNEL int find_windows(const Team& team, int* table) const {
    for (int count = 0, from = 0;; ++count) {
      int next = INT_MAX;
      for (int k = team.lane; k < slots * slice_lanes; k += team.size) {
        next = smaller(next, column[k] >= from ? column[k] : INT_MAX);
      }
      next = team.min(next);
      if (next == INT_MAX) return count;
      if (count == slice_lanes) return 0;
      if (team.leads()) table[count] = next;
      from = next + window_size;
    }
  }
};

ROOST_INLINE std::uint32_t window_code(const int* table, int windows, int column) {
  int window = 0;
  for (int w = 1; w < windows; ++w) window += table[w] <= column;
  return column == unused_slot ? 0 : window << window_bits | (column - table[window]);
}

/// Bits `shift` and up of two columns, as a word of two fields.
ROOST_INLINE std::uint32_t halves(int even, int odd, int shift) {
  const auto half = [=](int column) { return static_cast<std::uint32_t>(larger(column, 0)) >> shift & 0xffffU; };
  return half(even) | half(odd) << 16;
}

}  // namespace

void compress_columns(Context& context, Planes& planes, const int* columns, int cols) {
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
    const bool stencil = own.find_stencil(team, cols, table);
    const int size = stencil ? own.slots : own.find_windows(team, table);
    team.sync();
    if (team.leads()) {
      slice[s].columns = stencil ? Columns::stencil : size > 0 ? Columns::windowed : Columns::wide;
      slice[s].table_size = static_cast<std::uint8_t>(size);
    }
    if (stencil) return;
    if (size == 0) wide.note(0, 0);
    own.each_word(team, [&](int pair, int lane, int even, int odd) {
      offset[word_at(first + pair, lane)] =
          size == 0 ? halves(even, odd, 0) : window_code(table, size, even) | window_code(table, size, odd) << 16;
    });
  });
  if (findings.read()[0] < 0) return;

  planes.high = Buffer<std::uint32_t>(context, planes.offset.size());
  std::uint32_t* high = planes.high.data();
  for_each_row(context, slices, {nullptr, slice_lanes}, [=] ROOST_KERNEL(const Team& team, int s) {
    if (slice[s].columns != Columns::wide) return;
    const int first = slice[s].first;
    SliceColumns{columns + 2 * word_at(first, 0), 2 * slice[s].pairs}.each_word(
        team,
        [&](int pair, int lane, int even, int odd) { high[word_at(first + pair, lane)] = halves(even, odd, 16); });
  });
}

}  // namespace roost::detail::ROOST_BACKEND
