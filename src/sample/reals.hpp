// The caller's arrays of any type, outside kernels.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "roost/reals.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

/// f(T{}) for the C++ type T that this stands for.
template <class F>
decltype(auto) with_type(RealType type, const F& f) {
  switch (type) {
    case RealType::int32:
      return f(std::int32_t{});
    case RealType::uint32:
      return f(std::uint32_t{});
    case RealType::int64:
      return f(std::int64_t{});
    case RealType::uint64:
      return f(std::uint64_t{});
    case RealType::float32:
      return f(float{});
    default:
      return f(double{});
  }
}

Reals reals_at(RealType type, const void* data, std::int64_t size);
Reals as_reals(Indices indices);
Reals slice(Reals numbers, std::int64_t first, std::int64_t count);
IndexOutput slice(IndexOutput out, std::int64_t first, std::int64_t count);

/// A copy on the host, from any memory that the context can read.
std::vector<double> doubles_of(Context& context, Reals numbers);

/// Throws InputError if there are more of `what` than max_items, or fewer than none.
int checked_count(std::int64_t count, const char* what);
/// Throws InputError for item `index` of an array of weights, whose value is negative or not finite.
[[noreturn]] void refuse_weight(const char* array, std::int64_t index, double value);

std::uint64_t seed_or_random(std::optional<std::uint64_t> seed);

}  // namespace roost::detail
