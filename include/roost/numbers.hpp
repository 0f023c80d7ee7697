// Views of the caller's arrays of any number type. What arrays.hpp says of views holds for these too.
#pragma once

#include <array>
#include <bit>
#include <complex>
#include <cstring>
#include <span>
#include <string_view>
#include <tuple>

#include "roost/arrays.hpp"
#include "roost/kernel.hpp"

namespace roost {

enum class NumberType : std::uint8_t {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  complex64,
  complex128
};
/// As NumPy spells it.
constexpr std::string_view name(NumberType type) {
  return std::array{"int8",   "int16",   "int32",    "int64",   "uint8",   "uint16",    "uint32",
                    "uint64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"}
      .at(static_cast<std::size_t>(type));
}
constexpr int item_bytes(NumberType type) {
  return std::array{1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16}.at(static_cast<std::size_t>(type));
}
constexpr bool is_integer(NumberType type) { return type < NumberType::float16; }
constexpr bool is_complex(NumberType type) { return type >= NumberType::complex64; }
constexpr bool is_single(NumberType type) { return type == NumberType::float32 || type == NumberType::complex64; }

namespace detail {

struct BFloat16 {
  std::uint16_t bits;

  ROOST_HOST_DEVICE static float float_of(std::uint32_t word) {
    float value = 0;
    memcpy(&value, &word, sizeof(value));
    return value;
  }
  ROOST_HOST_DEVICE operator float() const { return float_of(std::uint32_t{bits} << 16); }
};

struct Float16 {
  std::uint16_t bits;

  ROOST_HOST_DEVICE operator float() const {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    // The product corrects the exponent's bias, and leaves an infinity or a NaN as it is.
    const std::uint32_t sign = (bits & 0x8000U) << 16, rest = (bits & 0x7fffU) << 13;
    return BFloat16::float_of(sign | rest | (rest >= 0x7c00U << 13 ? 0x7f800000U : 0)) * 0x1p112F;
#endif
  }
};

}  // namespace detail

/// f(T{}), for the C++ type T that this stands for. The 16-bit floats have types that convert to `float`.
template <int First = 0, class F>
decltype(auto) with_type(NumberType type, const F& f) {
  using Types = std::tuple<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                           std::uint32_t, std::uint64_t, detail::Float16, detail::BFloat16, float, double,
                           std::complex<float>, std::complex<double>>;
  if constexpr (First + 1 < std::tuple_size_v<Types>) {
    if (static_cast<int>(type) > First) return with_type<First + 1>(type, f);
  }
  return f(std::tuple_element_t<First, Types>{});
}

namespace detail {

template <class T, class Real>
concept ComplexOf =
    std::same_as<T, std::complex<Real>> ||  // or cuFFT's type:
    (sizeof(T) == 2 * sizeof(Real) && std::same_as<decltype(T::x), Real> && std::same_as<decltype(T::y), Real>);

template <class T>
concept Number = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double> ||
                 ComplexOf<T, float> || ComplexOf<T, double>;

template <class R>
concept NumberRange = std::ranges::contiguous_range<R> && Number<std::ranges::range_value_t<R>>;

template <Number T>
constexpr NumberType number_type() {
  if (std::integral<T>) return static_cast<NumberType>(std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 0 : 4));
  if (std::floating_point<T>) return sizeof(T) == 4 ? NumberType::float32 : NumberType::float64;
  return sizeof(T) == 8 ? NumberType::complex64 : NumberType::complex128;
}

}  // namespace detail

/// A view of integers, real numbers, or complex ones (`std::complex`, `cufftComplex`) to read. For
/// 16-bit floats, give the type.
struct Numbers {
  const void* data = nullptr;
  std::int64_t size = 0;
  NumberType type = NumberType::float64;

  Numbers() = default;
  Numbers(const void* items, std::int64_t count, NumberType item_type) : data(items), size(count), type(item_type) {}
  template <detail::NumberRange R>
  Numbers(const R& range)
      : Numbers(std::ranges::data(range), std::ranges::ssize(range),
                detail::number_type<std::ranges::range_value_t<R>>()) {}

  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(size) * item_bytes(type); }
  [[nodiscard]] Numbers slice(std::int64_t first, std::int64_t count) const {
    return {static_cast<const char*>(data) + first * item_bytes(type), count, type};
  }
  /// T must be the type of the items.
  template <class T>
  [[nodiscard]] std::span<const T> as() const {
    return {static_cast<const T*>(data), static_cast<std::size_t>(size)};
  }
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
