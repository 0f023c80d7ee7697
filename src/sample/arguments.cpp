#include "sample/arguments.hpp"

#include <random>

#include "roost/error.hpp"
#include "runtime/buffer.hpp"
#include "runtime/text.hpp"

namespace roost::detail {

Numbers as_numbers(Indices indices) {
  return {indices.data(), indices.size(), indices.item_bytes() == 8 ? NumberType::int64 : NumberType::int32};
}

IndexOutput slice(IndexOutput out, std::int64_t first, std::int64_t count) {
  if (out.item_bytes() == 8) return std::span(static_cast<std::int64_t*>(out.data()) + first, count);
  return std::span(static_cast<std::int32_t*>(out.data()) + first, count);
}

void require_real(const Numbers& numbers, const char* array) {
  if (is_complex(numbers.type)) throw InputError(text(array, " must be real, not ", name(numbers.type)));
}

std::vector<double> doubles_of(Context& context, Numbers numbers) {
  return with_type(numbers.type, [&]<class T>(T) -> std::vector<double> {
    if constexpr (std::convertible_to<T, double>) {
      const std::vector<T> items = to_host(context, static_cast<const T*>(numbers.data), numbers.size);
      return {items.begin(), items.end()};
    }
    return {};
  });
}

int checked_count(std::int64_t count, const char* what) {
  if (count < 0) throw InputError(text("the number of ", what, " is ", count, "; it cannot be negative"));
  if (count > max_items) throw InputError(text(count, " ", what, " are past the limit of ", max_items));
  return static_cast<int>(count);
}

void refuse_weight(const char* array, std::int64_t index, double value) {
  throw InputError(text(array, "[", index, "] is ", value, "; it must be finite and not negative"));
}

std::uint64_t seed_or_random(std::optional<std::uint64_t> seed) {
  if (seed) return *seed;
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

}  // namespace roost::detail
