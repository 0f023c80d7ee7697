// What a C interface needs at its boundary, whatever its codes are. The AmgX adapter shares it.
#pragma once

#include <string>

#include "roost/error.hpp"

namespace roost::c {

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string(name) + " is NULL");
  return *pointer;
}

/// Makes a call, and returns the code 0 or, if it throws, CodeOfException().
template <auto CodeOfException>
struct Guarded {
  template <class F>
  decltype(CodeOfException()) operator()(F call) const noexcept {
    try {
      call();
      return {};
    } catch (...) {
      return CodeOfException();
    }
  }
};

/// Stores a new handle made from make(), or NULL if that fails.
template <auto CodeOfException>
struct Create {
  template <class Handle, class F>
  auto operator()(Handle** handle, const char* name, F make) const {
    return Guarded<CodeOfException>()([&] {
      required(handle, name) = nullptr;
      *handle = new Handle{make()};
    });
  }
};

}  // namespace roost::c
