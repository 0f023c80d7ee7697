// DLPack arrays as Roost's views. The Python layer has made them flat and contiguous, and has ordered their streams.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "roost/arrays.hpp"
#include "roost/compare.hpp"

namespace roost::python {

namespace nb = nanobind;

template <class T>
using HostArray = nb::ndarray<nb::numpy, T, nb::ndim<1>>;

/// A NumPy array that takes over the vector's memory.
template <class T>
HostArray<T> to_numpy(std::vector<T> items) {
  auto owned = std::make_unique<std::vector<T>>(std::move(items));
  const nb::capsule owner(owned.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& kept = *owned.release();
  return HostArray<T>(kept.data(), {kept.size()}, owner);
}

/// PlainArray needs this first.
void import_numpy();

/// A NumPy array whose items Roost can take as they lie. The buffer protocol gives it much sooner than DLPack does.
class PlainArray {
 public:
  PlainArray() = default;
  explicit PlainArray(nb::handle array) { open(array, false); }
  PlainArray(const PlainArray&) = delete;
  PlainArray& operator=(const PlainArray&) = delete;
  ~PlainArray() { PyBuffer_Release(&buffer_); }

  /// False for any other object.
  bool open(nb::handle array, bool writable) noexcept;
  explicit operator bool() const { return is_open_; }
  [[nodiscard]] const Numbers& numbers() const { return numbers_; }
  /// Empty unless the array is open.
  [[nodiscard]] std::span<const Py_ssize_t> shape() const {
    return {buffer_.shape, is_open_ ? std::size_t(buffer_.ndim) : 0};
  }
  [[nodiscard]] bool has_shape_of(const PlainArray& other) const { return std::ranges::equal(shape(), other.shape()); }

  /// Becomes a new array of `bool` or `int64_t`, which it returns. The shape has at least one axis.
  template <class T>
  nb::object make(std::span<const Py_ssize_t> shape);
  [[nodiscard]] Marks marks() const { return {buffer_.buf, numbers_.size, numbers_.type}; }

 private:
  Py_buffer buffer_{};
  Numbers numbers_;
  bool is_open_ = false;
};

}  // namespace roost::python

namespace nanobind::detail {

template <>
struct dtype_traits<roost::detail::Float16> {
  static constexpr dlpack::dtype value{static_cast<std::uint8_t>(dlpack::dtype_code::Float), 16, 1};
};
template <>
struct dtype_traits<roost::detail::BFloat16> {
  static constexpr dlpack::dtype value{static_cast<std::uint8_t>(dlpack::dtype_code::Bfloat), 16, 1};
};

/// The caller's array, seen as `View`.
template <class View, class Narrow, class Wide>
class ViewCaster {
  using Array = std::conditional_t<std::is_const_v<Narrow>, ndarray<nanobind::ro, c_contig>, ndarray<c_contig>>;

 public:
  NB_TYPE_CASTER(View, const_name("object"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    return try_cast(source, array_, false) && (take<Narrow>() || take<Wide>());
  }

 private:
  template <class T>
  bool take() {
    if (array_.dtype() != nanobind::dtype<std::remove_const_t<T>>()) return false;
    value = View(std::span(static_cast<T*>(array_.data()), array_.size()));
    return true;
  }

  Array array_;  // keeps the memory alive during the call
};

/// An array of any number type, as `View`: a plain array, (address, size, NumberType, owner), or else by DLPack.
template <class View, class Array>
class NumbersCaster {
 public:
  NB_TYPE_CASTER(View, const_name("object"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (plain_.open(source, std::same_as<View, roost::Marks>)) {
      const roost::Marks items = plain_.marks();
      value = View(items.data, items.size, items.type);
      return true;
    }
    if (std::tuple<std::uintptr_t, std::int64_t, std::uint8_t, handle> raw;
        isinstance<nanobind::tuple>(source) && try_cast(source, raw)) {
      const auto [address, size, type, owner] = raw;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Python libraries give addresses as integers.
      value = View(reinterpret_cast<void*>(address), size, static_cast<roost::NumberType>(type));
      return true;
    }
    if (!try_cast(source, array_, false)) return false;
    for (int k = 0; k <= static_cast<int>(roost::NumberType::complex128); ++k) {
      value = View(array_.data(), array_.size(), static_cast<roost::NumberType>(k));
      if (array_.dtype() == roost::with_type(value.type, []<class T>(T) { return nanobind::dtype<T>(); })) return true;
    }
    value.type = roost::NumberType::uint8;
    return array_.dtype() == nanobind::dtype<bool>();
  }

 private:
  // One of these keeps the memory alive during the call.
  roost::python::PlainArray plain_;
  Array array_;
};

template <>
struct type_caster<roost::Numbers> : NumbersCaster<roost::Numbers, ndarray<nanobind::ro, c_contig>> {};
template <>
struct type_caster<roost::Marks> : NumbersCaster<roost::Marks, ndarray<c_contig>> {};
template <>
struct type_caster<roost::Indices> : ViewCaster<roost::Indices, const std::int32_t, const std::int64_t> {};
template <>
struct type_caster<roost::Values> : ViewCaster<roost::Values, const float, const double> {};
template <>
struct type_caster<roost::Output> : ViewCaster<roost::Output, float, double> {};

}  // namespace nanobind::detail
