// Where the `mark` primitive puts a yes or no for each item.
#pragma once

#include <cstdint>

#include "runtime/portable.hpp"

namespace roost::detail {

struct MarkSink {
  void* data = nullptr;
  int item_bytes = 1;     ///< 1, 2, 4, 8 or 16; or 0 for a bit each
  std::uint64_t yes = 1;  ///< the first bytes of an item that says yes; all other bytes are zero

  [[nodiscard]] std::size_t bytes(std::int64_t items) const {
    return item_bytes ? items * item_bytes : (items + 7) / 8;
  }
  /// The part from this item on, which for bits is a multiple of 8.
  [[nodiscard]] MarkSink from(std::int64_t item) const {
    return {static_cast<char*>(data) + bytes(item), item_bytes, yes};
  }
};

/// Eight bytes of 1 or 0 as bits. The product gathers them in its top byte.
ROOST_INLINE std::uint8_t packed(std::uint64_t bytes) { return bytes * 0x0102040810204080 >> 56; }

/// An item of 8 or 16 bytes that is aligned only as a complex number is.
template <class Half>
struct TwoHalves {
  Half low, high;
};

/// f(yes), with the sink's item for yes as a value of its own size.
template <class F>
ROOST_KERNEL void with_yes(const MarkSink& sink, const F& f) {
  const auto low = static_cast<std::uint32_t>(sink.yes);
  if (sink.item_bytes == 1) f(static_cast<std::uint8_t>(low));
  if (sink.item_bytes == 2) f(static_cast<std::uint16_t>(low));
  if (sink.item_bytes == 4) f(low);
  if (sink.item_bytes == 8) f(TwoHalves<std::uint32_t>{low, static_cast<std::uint32_t>(sink.yes >> 32)});
  if (sink.item_bytes == 16) f(TwoHalves<std::uint64_t>{sink.yes, 0});
}

}  // namespace roost::detail
