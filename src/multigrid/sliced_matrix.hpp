// Owns a matrix in the format of runtime/slices.hpp: lays out its pattern once, and lets kernels write its values.
#pragma once

#include "runtime/backend.hpp"
#include "runtime/slices.hpp"

namespace roost::detail::ROOST_BACKEND {

/// The most vectors that go through a matrix together.
inline constexpr int widest_pack = 4;

/// The order in which a level's rows are stored. Null pointers stand for the order given.
struct Numbering {
  const int* place = nullptr;  ///< by row
  const int* row = nullptr;    ///< by place

  [[nodiscard]] ROOST_INLINE int place_of(int i) const { return place ? place[i] : i; }
  [[nodiscard]] ROOST_INLINE int row_at(int p) const { return row ? row[p] : p; }
};

struct Planes {
  int rows = 0, shift = 0;
  Buffer<Slice> slice;
  Buffer<int> table;
  Buffer<std::uint32_t> value, low, offset, high;

  [[nodiscard]] SlicesView view() const {
    return {rows, shift, slice.data(), table.data(), value.data(), low.data(), offset.data(), high.data()};
  }
};

inline constexpr int piece_shift = 3, piece_length = 256;

/// Writes the values of one row.
struct RowWriter {
  struct Part {
    int shift;
    const Slice* slice;
    std::uint16_t *value, *low;

    ROOST_INLINE void put(int place, int k, float entry) const {
      const int lane = ((place << shift) & (slice_lanes - 1)) + (k & ((1 << shift) - 1));
      const std::size_t at = field_at(slice[place >> (5 - shift)], k >> shift, lane);
      const std::uint16_t rounded = to_bfloat16(entry);
      value[at] = rounded;
      if (low) low[at] = static_cast<std::uint16_t>(same_bits<std::uint32_t>(entry));
    }
  };
  Part head, tail;
  int limit;
  const int* piece_start;

  /// Entry k of the row at `place`.
  ROOST_INLINE void put(int place, int k, float entry) const {
    if (k < limit) {
      head.put(place, k, entry);
    } else {
      tail.put(piece_start[place] + (k - limit) / piece_length, (k - limit) % piece_length, entry);
    }
  }
};

struct SlicedMatrix {
  Planes head, tail;
  int limit = 0;  ///< a row's entries from here on are in the tail
  Buffer<int> piece_start, piece_owner;
  Buffer<float> piece_sum;

  [[nodiscard]] RowWriter writer() const {
    const auto part = [](const Planes& planes) {
      return RowWriter::Part{planes.shift, planes.slice.data(), reinterpret_cast<std::uint16_t*>(planes.value.data()),
                             reinterpret_cast<std::uint16_t*>(planes.low.data())};
    };
    return {part(head), part(tail), limit, piece_start.data()};
  }
};

}  // namespace roost::detail::ROOST_BACKEND
