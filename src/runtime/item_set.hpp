#pragma once

#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

/// A set of items below a bound, which kernels fill, visit and empty at a cost that follows its size.
class ItemSet {
 public:
  struct View {
    unsigned* bits;
    /// Whether this call is the first to name the item. If so, append it to the list.
    [[nodiscard]] ROOST_KERNEL bool claim(int item) const { return claim_bits(bits + item / 32, 1U << (item % 32)); }
    ROOST_KERNEL void insert(int item, Appender& list) const {
      if (claim(item)) list.push(item);
    }
  };

  ItemSet() = default;
  ItemSet(Context& context, int bound)
      : bound_(bound), list_(context, bound), bits_(Buffer<unsigned>::zeros(context, divide_up(bound, 32) + 1)) {}

  [[nodiscard]] View view() const { return {bits_.data() + 1}; }
  [[nodiscard]] ListView list() const { return {list_.data(), bits_.data()}; }
  [[nodiscard]] Items items() const { return {bound_, list_.data(), bits_.data()}; }

  void clear(Context& context) const {
    unsigned* bits = view().bits;
    unsigned* count = list().count;
    for_each(context, items(), [=] ROOST_KERNEL(int item) { store_shared(bits + item / 32, 0U); });
    for_each(context, 1, [=] ROOST_KERNEL(int) { *count = 0; });
  }

 private:
  int bound_ = 0;
  Buffer<int> list_;
  Buffer<unsigned> bits_;  ///< the list's length, then a bit for each item
};

}  // namespace roost::detail::ROOST_BACKEND
