// DLPack arrays as Roost's views. The Python layer has made them flat and contiguous, and has ordered their streams.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/tuple.h>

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

}  // namespace roost::python

namespace nanobind::detail {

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

/// An array of any number type, as `View`: by DLPack, or as (address, size, NumberType, owner), which is much quicker.
template <class View, class Array>
class NumbersCaster {
 public:
  NB_TYPE_CASTER(View, const_name("object"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (std::tuple<std::uintptr_t, std::int64_t, std::uint8_t, handle> raw;
        isinstance<nanobind::tuple>(source) && try_cast(source, raw)) {
      const auto [address, size, type, owner] = raw;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Python libraries give addresses as integers.
      value = View(reinterpret_cast<void*>(address), size, static_cast<roost::NumberType>(type));
      return true;
    }
    if (!try_cast(source, array_, false)) return false;
    const auto take = [&]<class T>(T /*item*/) {
      value = View(array_.data(), array_.size(), roost::detail::number_type<T>());
      return array_.dtype() == nanobind::dtype<T>();
    };
    const auto take_any = [&](auto... items) { return (take(items) || ...); };
    return take_any(double{}, float{}, bool{}, std::complex<float>{}, std::complex<double>{}, std::int8_t{},
                    std::int16_t{}, std::int32_t{}, std::int64_t{}, std::uint8_t{}, std::uint16_t{}, std::uint32_t{},
                    std::uint64_t{});
  }

 private:
  Array array_;  // keeps the memory alive during the call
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
