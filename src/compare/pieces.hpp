// Takes the caller's arrays through kernels a piece at a time, wherever they are and however long.
#pragma once

#include <functional>

#include "compare/kernels.hpp"

namespace roost::detail {

/// The most items that a kernel is given at once.
inline constexpr std::int64_t largest_piece = 1 << 30;

/// Refuses arrays of different types or lengths.
void check_alike(const Numbers& a, const Numbers& b);
void check_threshold(const Threshold& threshold);

/// So many items of the inputs give so many results, and cannot be split.
struct Unit {
  std::int64_t items = 1, results = 1;
};

/// Calls kernel(a, b, sink) on pieces that lie on the device. `b` may have no data. Only a unit of one item may be
/// written over itself, and any other overlap goes through a copy.
void mark_in_pieces(Context& context, const Numbers& a, const void* b, const Marks& out, Unit unit,
                    const std::function<void(const Numbers&, const void*, const MarkSink&)>& kernel);

}  // namespace roost::detail
