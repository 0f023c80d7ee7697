// Views of the caller's arrays for search, draws and graphs. What arrays.hpp says of views holds for these too.
#pragma once

#include <string_view>

#include "roost/arrays.hpp"

namespace roost {

enum class RealType : std::uint8_t { int32, uint32, int64, uint64, float32, float64 };

std::string_view name(RealType type);

namespace detail {

template <class T>
concept Real = IndexType<T> || ValueType<T>;

template <Real T>
constexpr RealType real_type() {
  constexpr bool wide = sizeof(T) == 8;
  if (std::floating_point<T>) return wide ? RealType::float64 : RealType::float32;
  if (std::signed_integral<T>) return wide ? RealType::int64 : RealType::int32;
  return wide ? RealType::uint64 : RealType::uint32;
}

}  // namespace detail

/// 32- or 64-bit integers or floating-point numbers to read.
class Reals : public detail::ArrayView<const void> {
 public:
  Reals() = default;
  template <std::ranges::contiguous_range R>
    requires detail::Real<std::ranges::range_value_t<R>>
  Reals(const R& range) : ArrayView(range), type_(detail::real_type<std::ranges::range_value_t<R>>()) {}

  [[nodiscard]] RealType type() const { return type_; }

 private:
  RealType type_ = RealType::float64;
};

/// 32- or 64-bit integers to write.
struct IndexOutput : detail::ArrayView<void> {
  IndexOutput() = default;
  template <std::ranges::contiguous_range R>
    requires detail::IndexType<std::ranges::range_value_t<R>> && std::ranges::borrowed_range<R>
  IndexOutput(R&& range) : ArrayView(range) {}
};

/// The most keys or weights in one object, and the most nodes and edges, taken together, in one graph.
inline constexpr std::int64_t max_items = (std::int64_t{1} << 31) - 65537;

}  // namespace roost
