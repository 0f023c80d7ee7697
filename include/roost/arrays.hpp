// Views of the caller's arrays. They own nothing, and convert from any contiguous range (std::vector, std::array,
// std::span). The memory may be pageable, pinned or on the GPU: wrap a device pointer in a std::span.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>

namespace roost {

namespace detail {

template <class T>
concept IndexType = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);
template <class T>
concept ValueType = std::same_as<T, float> || std::same_as<T, double>;

/// An array of 4- or 8-byte items.
template <class Void>
class ArrayView {
 public:
  ArrayView() = default;
  template <std::ranges::contiguous_range R>
  explicit ArrayView(R& range)
      : data_(std::ranges::data(range)),
        size_(std::ranges::ssize(range)),
        item_bytes_(sizeof(std::ranges::range_value_t<R>)) {}

  [[nodiscard]] Void* data() const { return data_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] int item_bytes() const { return item_bytes_; }
  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(size_) * item_bytes_; }

 private:
  Void* data_ = nullptr;
  std::int64_t size_ = 0;
  int item_bytes_ = 8;
};

}  // namespace detail

/// 32- or 64-bit integers to read.
struct Indices : detail::ArrayView<const void> {
  Indices() = default;
  template <std::ranges::contiguous_range R>
    requires detail::IndexType<std::ranges::range_value_t<R>>
  Indices(const R& range) : ArrayView(range) {}
};

/// `float` or `double` values to read.
struct Values : detail::ArrayView<const void> {
  Values() = default;
  template <std::ranges::contiguous_range R>
    requires detail::ValueType<std::ranges::range_value_t<R>>
  Values(const R& range) : ArrayView(range) {}
};

/// `float` or `double` values to write.
struct Output : detail::ArrayView<void> {
  Output() = default;
  template <std::ranges::contiguous_range R>
    requires detail::ValueType<std::ranges::range_value_t<R>> && std::ranges::borrowed_range<R>
  Output(R&& range) : ArrayView(range) {}
};

}  // namespace roost
