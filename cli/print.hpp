// Results go to stdout, a line at a time; messages go to stderr.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace roost::cli {

using Json = nlohmann::ordered_json;

/// These throw if stdout cannot take the line.
void print_line(std::string_view line);
void print_json(const Json& object);
/// The line that print_json prints.
std::string json_text(const Json& object);

/// From now on, these print nothing.
void print_nothing();
void print_note(std::string_view note);

}  // namespace roost::cli
