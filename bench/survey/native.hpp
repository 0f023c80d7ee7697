// The survey's calls in C++ and C. Each is bound to its arrays beforehand, so that calling it from Python costs nothing
// more than the call.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <functional>
#include <span>

#include "roost/device.hpp"

namespace roost::bench {

namespace nb = nanobind;

struct Call {
  std::function<void()> run;
};

/// In host or GPU memory.
template <class T>
using Array = nb::ndarray<T, nb::c_contig>;

template <class T>
std::span<T> span_of(const Array<T>& array) {
  return {array.data(), array.size()};
}

void bind_solver(nb::module_& module);
void bind_tools(nb::module_& module);

}  // namespace roost::bench
