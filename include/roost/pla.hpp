// Boolean functions in Espresso's PLA format. Link with roost::io. What io.hpp says of readers and writers holds here.
#pragma once

#include <filesystem>
#include <string>

#include "roost/logic.hpp"

namespace roost::io {

LogicFunction read_pla(const std::filesystem::path& path);

/// The terms as a PLA, with the function's names. Inverted outputs are noted in a `#.phase` comment.
std::string pla_text(const LogicFunction& function, const Cubes& terms);
void write_pla(const std::filesystem::path& path, const LogicFunction& function, const Cubes& terms);
/// Writes what `formula` gives.
void write_formula(const std::filesystem::path& path, const LogicFunction& function, const Cubes& cover);

}  // namespace roost::io
