#include "sample/reals.hpp"

#include <array>
#include <random>

#include "roost/error.hpp"
#include "runtime/buffer.hpp"
#include "runtime/text.hpp"

namespace roost {

std::string_view name(RealType type) {
  constexpr std::array names{"int32", "uint32", "int64", "uint64", "float32", "float64"};
  return names.at(static_cast<int>(type));
}

namespace detail {

Reals reals_at(RealType type, const void* data, std::int64_t size) {
  return with_type(type, [&]<class T>(T) { return Reals(std::span(static_cast<const T*>(data), size)); });
}

Reals as_reals(Indices indices) {
  return reals_at(indices.item_bytes() == 8 ? RealType::int64 : RealType::int32, indices.data(), indices.size());
}

Reals slice(Reals numbers, std::int64_t first, std::int64_t count) {
  return reals_at(numbers.type(), static_cast<const char*>(numbers.data()) + first * numbers.item_bytes(), count);
}

IndexOutput slice(IndexOutput out, std::int64_t first, std::int64_t count) {
  if (out.item_bytes() == 8) return std::span(static_cast<std::int64_t*>(out.data()) + first, count);
  return std::span(static_cast<std::int32_t*>(out.data()) + first, count);
}

std::vector<double> doubles_of(Context& context, Reals numbers) {
  return with_type(numbers.type(), [&]<class T>(T) {
    const std::vector<T> items = to_host(context, static_cast<const T*>(numbers.data()), numbers.size());
    return std::vector<double>(items.begin(), items.end());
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

}  // namespace detail
}  // namespace roost
