// Takes records in host memory apart into columns, in blocks that threads can write side by side.
#pragma once

#include "roost/records.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

namespace records {

using Types = std::vector<ColumnType>;

/// What an item takes in a flat column. A list takes its end.
inline std::size_t flat_bytes(ColumnType type) { return type.item_bytes != 0 ? type.item_bytes : sizeof(std::int64_t); }

class Flattening {
 public:
  /// Measures the records.
  Flattening(const Types& types, const Source& source);

  /// Makes the lists' offsets those of columns that hold this many items already.
  void start_after(std::vector<std::int64_t> used) { used_ = std::move(used); }

  [[nodiscard]] std::size_t columns() const { return types_.size(); }
  [[nodiscard]] std::size_t blocks() const { return blocks_; }
  /// What the blocks before this one put in a column.
  [[nodiscard]] std::int64_t items_before(std::size_t block, std::size_t column) const;
  [[nodiscard]] std::size_t bytes_before(std::size_t block, std::size_t column) const {
    return items_before(block, column) * flat_bytes(types_[column]);
  }
  [[nodiscard]] std::size_t bytes_before(std::size_t block) const;
  [[nodiscard]] std::vector<std::int64_t> items() const;

  /// Lays the columns of some blocks one after another, each aligned. Gives their places, and then the total.
  [[nodiscard]] std::vector<std::size_t> arrange(std::size_t first, std::size_t last) const;
  /// Writes these blocks on all threads, those of column c from to[c] on.
  void write(std::size_t first, std::size_t last, std::span<char* const> to) const;

 private:
  const Types& types_;
  Source source_;
  std::vector<std::int64_t> used_;
  std::size_t block_size_, blocks_;
  std::vector<std::int64_t> lengths_;  ///< by block and column: the items of the lists before
};

/// The same places as addresses.
std::vector<char*> addresses(char* start, const std::vector<std::size_t>& places);

}  // namespace records

/// Writes every column c to to[c], in the device's memory.
namespace cpu {
inline void upload(Context& /*context*/, const records::Flattening& flat, std::span<char* const> to) {
  flat.write(0, flat.blocks(), to);
}
}  // namespace cpu
namespace gpu {
void upload(Context& context, const records::Flattening& flat, std::span<char* const> to);
}

}  // namespace roost::detail
