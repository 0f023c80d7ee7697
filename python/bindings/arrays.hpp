// DLPack arrays as Roost's views. The Python layer has made them flat and contiguous, and has ordered their streams.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <vector>

#include "roost/arrays.hpp"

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

template <>
struct type_caster<roost::Indices> : ViewCaster<roost::Indices, const std::int32_t, const std::int64_t> {};
template <>
struct type_caster<roost::Values> : ViewCaster<roost::Values, const float, const double> {};
template <>
struct type_caster<roost::Output> : ViewCaster<roost::Output, float, double> {};

}  // namespace nanobind::detail
