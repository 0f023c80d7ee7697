#include "print.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

namespace roost::cli {

namespace {
bool is_silent = false;
}

void print_nothing() { is_silent = true; }

void print_line(std::string_view line) {
  if (is_silent) return;
  fmt::print("{}\n", line);
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the results");
}

// A file's name need not be UTF-8.
std::string json_text(const Json& object) { return object.dump(-1, ' ', false, Json::error_handler_t::replace); }
void print_json(const Json& object) { print_line(json_text(object)); }

void print_note(std::string_view note) {
  if (!is_silent) fmt::print(stderr, "roost: {}\n", note);
}

}  // namespace roost::cli
