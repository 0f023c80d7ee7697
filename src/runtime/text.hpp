#pragma once

#include <locale>
#include <sstream>
#include <string>

namespace roost::detail {

/// The parts, written one after another.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

}  // namespace roost::detail
