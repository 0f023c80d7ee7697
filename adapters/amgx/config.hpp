// AmgX's configurations, in JSON or as flat text. Only the stopping rule and a few other options are used.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "boundary.hpp"

namespace roost::amgx {

class Config {
 public:
  /// Later values win. Throws a Refusal, and then changes nothing.
  void add(std::string_view text);

  /// The scope of the outermost solver.
  [[nodiscard]] std::string main_scope() const { return scope_of("default", "solver"); }
  /// Where the options of a scope's solver, preconditioner or smoother are.
  [[nodiscard]] std::string scope_of(const std::string& scope, const std::string& name) const;
  /// The value in capitals. Scopes do not inherit.
  [[nodiscard]] std::string word(const std::string& scope, const std::string& name, std::string_view otherwise) const;
  [[nodiscard]] double number(const std::string& scope, const std::string& name, double otherwise) const;

  /// Whether a block's values run down its columns.
  [[nodiscard]] bool has_blocks_by_columns() const { return word("default", "block_format", "") == "COL_MAJOR"; }

  void set(const std::string& scope, const std::string& name, const std::string& value, const std::string& opens);

 private:
  struct Setting {
    std::string value, opens;
  };
  std::map<std::pair<std::string, std::string>, Setting> settings_;
};

}  // namespace roost::amgx

struct AMGX_config : roost::amgx::Config {};
