// Columns in a device's memory, and the kernels that rearrange them.
//
// Lists are Arrow's "list views" in all but name: each has its own begin and end. A list that is replaced is written
// after the others, so nothing moves, and its old items stay as waste until the table is gathered again.
#pragma once

#include <algorithm>

#include "records/flatten.hpp"
#include "runtime/buffer.hpp"

namespace roost::detail {

namespace records {

struct Table {
  struct Stored {
    Buffer<char> flat;           ///< the items, or the ends of the lists
    Buffer<std::int64_t> begin;  ///< of the lists
    std::int64_t used = 0, room = 0;

    /// Throws InputError for more records or lists than kernels can count.
    Stored(Context& context, ColumnType type, std::int64_t items, std::int64_t spare);
    [[nodiscard]] std::int64_t* end() const { return reinterpret_cast<std::int64_t*>(flat.data()); }
  };
  std::vector<Stored> columns;
};

/// Where one flat column of new records goes.
struct Target {
  char* flat;
  std::int64_t* begin;
  std::size_t place, item_bytes;
  std::int64_t first_begin;
};

/// The kernels of one back end.
struct TableKernels {
  /// Makes each of n lists begin where the one before ends, and the first at `first`.
  void (*link_lists)(Context& context, std::int64_t* begin, const std::int64_t* end, std::int64_t n,
                     std::int64_t first);
  /// For each target, writes item k of the flat column at data + place to positions[k].
  void (*scatter)(Context& context, const char* data, const std::int64_t* positions, int n, const Target* targets,
                  int count);
  /// The n records at these positions, or the first n if that is null, with no waste. Unless `more` is empty, column c
  /// gets room for more[c] further items, and for some later changes.
  Table (*gather)(Context& context, const Types& types, const Table& from, const std::int64_t* positions, int n,
                  std::span<const std::int64_t> more);
};

/// The room that a column keeps for changes. Gathering when it is used up then costs a few copies of each changed item.
inline std::int64_t spare_room(ColumnType type, std::int64_t items, std::int64_t more) {
  return type.parent < 0 ? 0 : more + std::max(items / 8, std::min<std::int64_t>(16 * more, 1 << 20)) + 1024;
}

}  // namespace records

namespace cpu {
records::TableKernels table_kernels();
}
namespace gpu {
records::TableKernels table_kernels();
}

}  // namespace roost::detail
