#include "config.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

namespace roost::amgx {

namespace {

[[noreturn]] void refuse(const std::string& message) { throw Refusal(AMGX_RC_BAD_CONFIGURATION, message); }

/// Roost does not know all of AmgX's names, but a slip in one that it uses would change the result in silence.
void refuse_slips(const std::string& name) {
  constexpr std::array<std::string_view, 12> used{"convergence",       "tolerance",          "alt_rel_tolerance",
                                                  "max_iters",         "monitor_residual",   "store_res_history",
                                                  "use_scalar_norm",   "block_format",       "norm",
                                                  "print_solve_stats", "exception_handling", "rhs_from_a"};
  const auto alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == b; };
  for (const std::string_view known : used) {
    const auto head = std::ranges::mismatch(name, known, alike).in2 - known.begin();
    const auto tail =
        std::mismatch(name.rbegin(), name.rend(), known.rbegin(), known.rend(), alike).second - known.rbegin();
    if (name != known && head + tail + 1 >= std::max(std::ssize(name), std::ssize(known))) {
      refuse(fmt::format("there is no option '{}'; there is '{}'", name, known));
    }
  }
}

void add_object(Config& config, const nlohmann::json& object, const std::string& scope) {
  for (const auto& [name, value] : object.items()) {
    if (value.is_object()) {
      const std::string inner = value.value("scope", fmt::format("{}_sub_{}", scope, name));
      add_object(config, value, inner);
      config.set(scope, name, config.word(inner, "solver", "AMG"), inner);
    } else {
      config.set(scope, name, value.is_string() ? value.get<std::string>() : value.dump(), scope);
    }
  }
}

void add_json(Config& config, std::string_view text) try {
  const nlohmann::json object = nlohmann::json::parse(text);
  const std::string scope = object.value("scope", "default");
  add_object(config, object, scope);
  if (scope != "default")
    config.set("default", "solver", config.word(scope, "solver", "AMG"), config.scope_of(scope, "solver"));
} catch (const nlohmann::json::exception& error) {
  refuse(fmt::format("the configuration is not JSON that AmgX would read: {}", error.what()));
}

void add_flat(Config& config, std::string_view text) {
  const std::regex form(R"(\s*(?:(\w+)\s*:\s*)?(\w+)\s*(?:\(\s*(\w+)\s*\)\s*)?=\s*(\S+)\s*)");
  constexpr std::size_t longest_item = 1000;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines >> std::ws, line);) {
    std::ranges::replace(line, ';', ',');
    std::istringstream items(line.starts_with('#') ? "" : line);
    for (std::string item; std::getline(items >> std::ws, item, ',');) {
      std::smatch parts;
      if (item.empty()) continue;
      if (item.size() > longest_item || !std::regex_match(item, parts, form)) {
        refuse(fmt::format("'{:.60}' in the configuration is not of the form scope:name(label)=value", item));
      }
      const std::string scope = parts[1].matched ? parts[1].str() : "default";
      config.set(scope, parts[2], parts[4], parts[3].matched ? parts[3].str() : scope);
    }
  }
}

std::string read_file(const char* path) {
  std::ifstream file(&required(path, "the path"));
  std::ostringstream text;
  text << file.rdbuf();
  if (!file || !text) throw Refusal(AMGX_RC_IO_ERROR, fmt::format("{}: no configuration can be read from it", path));
  return text.str();
}

}  // namespace

void Config::add(std::string_view text) {
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) text.remove_prefix(mark.size());
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  Config changed = *this;
  (text.starts_with('{') ? add_json : add_flat)(changed, text);
  if (changed.number("default", "exception_handling", 0) != 0) exit_on_failure();
  *this = changed;
}

void Config::set(const std::string& scope, const std::string& name, const std::string& value,
                 const std::string& opens) {
  refuse_slips(name);
  settings_[{scope, name}] = {value, opens};
}

std::string Config::scope_of(const std::string& scope, const std::string& name) const {
  const auto found = settings_.find({scope, name});
  return found == settings_.end() ? scope : found->second.opens;
}

std::string Config::word(const std::string& scope, const std::string& name, std::string_view otherwise) const {
  const auto found = settings_.find({scope, name});
  std::string value(found == settings_.end() ? otherwise : found->second.value);
  std::ranges::transform(value, value.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return value;
}

double Config::number(const std::string& scope, const std::string& name, double otherwise) const {
  const std::string text = word(scope, name, "");
  const char* end = text.data() + text.size();
  double value = otherwise;
  const auto [last, error] = std::from_chars(text.data(), end, value);
  if (!text.empty() && (error != std::errc() || last != end || !(value >= 0))) {
    refuse(fmt::format("{} is '{}', but must be a number, and not negative", name, text));
  }
  return value;
}

}  // namespace roost::amgx

using namespace roost::amgx;

AMGX_RC AMGX_config_create(AMGX_config_handle* config, const char* options) {
  return create(config, [&] {
    AMGX_config made;
    made.add(&required(options, "options"));
    return made;
  });
}

AMGX_RC AMGX_config_create_from_file_and_string(AMGX_config_handle* config, const char* path, const char* options) {
  return create(config, [&] {
    AMGX_config made;
    made.add(read_file(path));
    made.add(&required(options, "options"));
    return made;
  });
}

AMGX_RC AMGX_config_create_from_file(AMGX_config_handle* config, const char* path) {
  return AMGX_config_create_from_file_and_string(config, path, "");
}

AMGX_RC AMGX_config_add_parameters(AMGX_config_handle* config, const char* options) {
  return guarded([&] {
    required(required(config, "the handle's address"), "the configuration").add(&required(options, "options"));
  });
}

AMGX_RC AMGX_config_get_default_number_of_rings(AMGX_config_handle config, int* rings) {
  return guarded([&] {
    const Config& self = required(config, "the configuration");
    const std::string main = self.main_scope();
    const bool is_multigrid = self.word("default", "solver", "AMG") == "AMG";
    const bool uses_multigrid = is_multigrid || self.word(main, "preconditioner", "AMG") == "AMG";
    const std::string scope = is_multigrid ? main : self.scope_of(main, "preconditioner");
    required(rings, "rings") = uses_multigrid && self.word(scope, "algorithm", "CLASSICAL") == "CLASSICAL" ? 2 : 1;
  });
}

AMGX_RC AMGX_config_destroy(AMGX_config_handle config) { return destroy(config); }
