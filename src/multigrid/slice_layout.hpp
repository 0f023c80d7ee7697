// Lays out the pattern of a SlicedMatrix.
//
// A pattern is any type with length(i), and column(i, k) for entry k of row i.
#pragma once

#include "multigrid/sliced_matrix.hpp"

namespace roost::detail::ROOST_BACKEND {

struct SliceSizes {
  int rows, cols;
  std::int64_t entries;
  bool precise;  ///< keep values as floats too
};

inline constexpr int unused_slot = -1;

/// Chooses how each slice stores its columns, given as 32 for each slot, and stores them.
void compress_columns(Context& context, Planes& planes, const int* columns, int cols);

template <class Pattern>
struct Renumbered {
  Pattern pattern;
  Numbering rows, cols;
  [[nodiscard]] ROOST_KERNEL int length(int place) const { return pattern.length(rows.row_at(place)); }
  [[nodiscard]] ROOST_KERNEL int column(int place, int k) const {
    return cols.place_of(pattern.column(rows.row_at(place), k));
  }
};

template <class Pattern>
struct Pieces {
  Pattern pattern;
  const int *owner, *start;
  int limit;
  [[nodiscard]] ROOST_KERNEL int first(int piece) const { return limit + (piece - start[owner[piece]]) * piece_length; }
  [[nodiscard]] ROOST_KERNEL int length(int piece) const {
    return smaller(piece_length, pattern.length(owner[piece]) - first(piece));
  }
  [[nodiscard]] ROOST_KERNEL int column(int piece, int k) const {
    return pattern.column(owner[piece], first(piece) + k);
  }
};

template <class Pattern>
Planes lay_out_planes(Context& context, Pattern pattern, SliceSizes sizes, int shift, int limit) {
  const int rows = sizes.rows;
  const int per_slice = slice_lanes >> shift;
  const int slices = divide_up(rows, per_slice);
  Planes planes{rows, shift, Buffer<Slice>(context, slices), Buffer<int>(context, word_at(slices, 0))};
  const Buffer<int> firsts(context, slices + 1);
  Slice* slice = planes.slice.data();
  int* first = firsts.data();
  for_each_row(context, Items{slices}, {nullptr, per_slice}, [=] ROOST_KERNEL(const Team& team, int s) {
    int longest = 0;
    for (int i = s * per_slice + team.lane; i < smaller(rows, (s + 1) * per_slice); i += team.size) {
      longest = larger(longest, pattern.length(i));
    }
    longest = team.max(longest);
    if (!team.leads()) return;
    first[s] = divide_up(smaller(longest, limit), 2 << shift);
    slice[s] = {0, static_cast<std::uint8_t>(first[s]), Columns::wide, 0, longest > limit};
  });
  exclusive_scan(context, first, slices);

  const std::size_t words = word_at(firsts.read(slices), 0);
  const Buffer<int> columns(context, 2 * words);
  int* column = columns.data();
  for_each_row(context, Items{slices}, {nullptr, slice_lanes}, [=] ROOST_KERNEL(const Team& team, int s) {
    if (team.leads()) slice[s].first = first[s];
    for (int lane = team.lane; lane < slice_lanes; lane += team.size) {
      const int i = s * per_slice + (lane >> shift);
      const int length = i < rows ? pattern.length(i) : 0;
      int* to = column + 2 * word_at(first[s], 0) + lane;
      for (int slot = 0, slots = 2 * (first[s + 1] - first[s]); slot < slots; ++slot) {
        const int k = (slot << shift) + (lane & ((1 << shift) - 1));
        to[word_at(slot, 0)] = k < length ? pattern.column(i, k) : unused_slot;
      }
    }
  });
  planes.offset = Buffer<std::uint32_t>(context, words);
  compress_columns(context, planes, column, sizes.cols);
  planes.value = Buffer<std::uint32_t>::zeros(context, words);
  if (sizes.precise) planes.low = Buffer<std::uint32_t>::zeros(context, words);
  return planes;
}

/// A matrix of this pattern, with all values zero.
template <class Pattern>
SlicedMatrix lay_out(Context& context, Pattern given, Numbering rows, Numbering cols, SliceSizes sizes) {
  const Renumbered<Pattern> pattern{given, rows, cols};
  const int shift = lanes_shift(sizes.entries, sizes.rows, sizes.cols);
  // A slice is as wide as its longest row, so rows far longer than the mean are cut short.
  const int pairs = divide_up(larger<std::int64_t>(3 * sizes.entries / sizes.rows, 12), 2 << shift);
  const int limit = smaller(pairs, 255) * (2 << shift);
  SlicedMatrix A{.head = lay_out_planes(context, pattern, sizes, shift, limit), .limit = limit};

  const Slice* slice = A.head.slice.data();
  if (first_where(context, A.head.view().slices(), [=] ROOST_KERNEL(int s) { return slice[s].has_tail; }) < 0) return A;
  A.piece_start = group_starts(context, sizes.rows, [=] ROOST_KERNEL(int i) {
    return divide_up(larger(pattern.length(i) - limit, 0), piece_length);
  });
  const int* start = A.piece_start.data();
  const int owners = sizes.rows;
  sizes.rows = A.piece_start.read(owners);
  A.piece_owner = tabulate<int>(context, sizes.rows, [=] ROOST_KERNEL(int p) { return group_of(start, owners, p); });
  A.piece_sum = Buffer<float>(context, std::size_t{widest_pack} * sizes.rows);
  const Pieces<Renumbered<Pattern>> pieces{pattern, A.piece_owner.data(), start, limit};
  A.tail = lay_out_planes(context, pieces, sizes, piece_shift, piece_length);
  return A;
}

}  // namespace roost::detail::ROOST_BACKEND
