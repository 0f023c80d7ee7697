// The processes that run a command: several where mpirun has started them, and otherwise one.
#pragma once

#include <string>

#include "commands.hpp"
#include "roost/ranks.hpp"

namespace roost::cli {

struct Team {
  /// All but the first process print nothing from now on.
  explicit Team(const CommonArgs& common);

  /// "cpu", or "4 ranks on cpu".
  [[nodiscard]] std::string place() const;

  Ranks ranks;
  Device device;
};

}  // namespace roost::cli
