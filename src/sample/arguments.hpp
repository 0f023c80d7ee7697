// Checks and converts the caller's arguments, outside kernels.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "roost/numbers.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

Numbers as_numbers(Indices indices);
IndexOutput slice(IndexOutput out, std::int64_t first, std::int64_t count);

/// Throws InputError if the numbers are complex. `array` is what the error calls them.
void require_real(const Numbers& numbers, const char* array);
/// A copy of real numbers on the host, from any memory that the context can read.
std::vector<double> doubles_of(Context& context, Numbers numbers);

/// Throws InputError if there are more of `what` than max_items, or fewer than none.
int checked_count(std::int64_t count, const char* what);
/// Throws InputError for item `index` of an array of weights, whose value is negative or not finite.
[[noreturn]] void refuse_weight(const char* array, std::int64_t index, double value);

std::uint64_t seed_or_random(std::optional<std::uint64_t> seed);

}  // namespace roost::detail
