// What the parts of the roost._core module share.
//
// A solve holds its device's lock while it takes the GIL to look for Ctrl-C. So nothing may wait for a device while
// holding the GIL: every call into Roost, and every destructor that frees device memory, releases it first.
//
// A function named plain_* is a whole call on plain arrays, which spares short calls the package's checks and
// conversions. Given anything else, it does nothing and returns None.
#pragma once

#include <optional>
#include <utility>

#include "arrays.hpp"
#include "roost/roost.hpp"

namespace roost::python {

/// Throws if this thread is inside a solve, as a progress callback or a signal handler is.
void refuse_during_solve();

/// Spans a call into Roost.
class WithoutGil {
 public:
  WithoutGil() { refuse_during_solve(); }

 private:
  nb::gil_scoped_release release_;
};

template <class F>
auto without_gil(F call) {
  const WithoutGil guard;
  return call();
}

/// Holds an object for Python, and destroys it without the GIL.
template <class T>
class Held {
 public:
  explicit Held(T object) : object_(std::move(object)) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() {
    const nb::gil_scoped_release release;
    object_.reset();
  }

  T& operator*() { return *object_; }
  T* operator->() { return &*object_; }

 private:
  std::optional<T> object_;
};

template <class Enum>
std::vector<std::string_view> names_up_to(Enum last) {
  std::vector<std::string_view> names;
  for (int k = 0; k <= static_cast<int>(last); ++k) names.push_back(name(static_cast<Enum>(k)));
  return names;
}

/// The enumerator, up to `last`, that `name` calls `word`.
template <class Enum>
Enum enumerator_named(std::string_view word, Enum last, std::string_view argument) {
  for (int k = 0; k <= static_cast<int>(last); ++k) {
    if (name(static_cast<Enum>(k)) == word) return static_cast<Enum>(k);
  }
  std::string choices;
  for (const std::string_view choice : names_up_to(last)) choices.append(choices.empty() ? "" : ", ").append(choice);
  throw InputError(std::string(argument) + " is '" + std::string(word) + "', but must be one of " + choices);
}

void bind_device(nb::module_& module);
void bind_matrix(nb::module_& module);
void bind_solver(nb::module_& module);
void bind_sample(nb::module_& module);
void bind_circle(nb::module_& module);
void bind_compare(nb::module_& module);
void bind_logic(nb::module_& module);

}  // namespace roost::python
