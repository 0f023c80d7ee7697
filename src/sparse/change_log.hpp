#pragma once

#include "runtime/item_set.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Rows that changed, perhaps with repeats, or too many to list.
struct ChangedRows {
  bool everything = false;
  int count = 0;
  ListView ring;
  unsigned first = 0;

  [[nodiscard]] bool empty() const { return count == 0 && !everything; }
  ROOST_INLINE int operator[](int k) const { return ring.item[(first + k) & ring.mask]; }
};

/// The record of a matrix's changed rows: a ring that each solver reads from its own cursor. A reader that falls behind
/// by more than the ring holds, about an eighth of the rows, gets "everything".
class ChangeLog {
 public:
  using Cursor = std::uint64_t;

  ChangeLog(Context& context, int rows)
      : ring_(context, std::bit_ceil(static_cast<unsigned>(larger(rows / 8, 1024)))),
        bits_(Buffer<unsigned>::zeros(context, divide_up(rows, 32) + 1)) {}

  /// Kernels insert rows here, then the host calls `note_writes`. A row is listed once between two reads.
  [[nodiscard]] ItemSet::View listed() const { return {bits_.data() + 1}; }
  [[nodiscard]] ListView list() const { return {ring_.data(), bits_.data(), static_cast<unsigned>(ring_.size()) - 1}; }
  void note_writes() { head_ += bits_.read(0) - static_cast<unsigned>(head_); }

  /// The rows changed since the cursor, which moves to the present.
  ChangedRows read(Context& context, Cursor& cursor) {
    const ChangedRows unread = since(last_read_);
    unsigned* bits = listed().bits;
    if (unread.everything) context.fill(bits, 0, bits_.bytes() - sizeof(unsigned));
    for_each(context, unread.count, [=] ROOST_KERNEL(int k) { store_shared(bits + unread[k] / 32, 0U); });
    last_read_ = head_;
    return since(std::exchange(cursor, head_));
  }

 private:
  [[nodiscard]] ChangedRows since(Cursor cursor) const {
    if (head_ - cursor > ring_.size()) return {.everything = true};
    return {false, static_cast<int>(head_ - cursor), list(), static_cast<unsigned>(cursor)};
  }

  Buffer<int> ring_;
  Buffer<unsigned> bits_;  ///< the count of rows ever listed, then a bit for each row
  Cursor head_ = 0, last_read_ = 0;
};

}  // namespace roost::detail::ROOST_BACKEND
