#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "roost/error.hpp"

namespace roost::io {

/// Throws InputError with "place: cause".
template <class... Args>
[[noreturn]] void refuse(std::string_view place, fmt::format_string<Args...> cause, Args&&... args) {
  throw InputError(fmt::format("{}: {}", place, fmt::format(cause, std::forward<Args>(args)...)));
}

}  // namespace roost::io
