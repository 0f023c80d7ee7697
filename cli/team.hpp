// The processes that run a command: several where mpirun has started them, and otherwise one.
#pragma once

#include <future>
#include <optional>
#include <string>

#include "commands.hpp"
#include "roost/ranks.hpp"

namespace roost::cli {

struct Team {
  /// All but the first process print nothing from now on.
  explicit Team(const CommonArgs& common);

  /// "cpu", or "4 ranks on cpu".
  [[nodiscard]] std::string place() const;

  [[nodiscard]] const Device& device() const { return opened.get(); }

  /// What `make` gives on this rank, by the rules of Ranks::together.
  template <class F>
  [[nodiscard]] auto each(F make) const {
    std::optional<decltype(make())> made;
    ranks.together([&] { made.emplace(make()); });
    return std::move(made).value();
  }

  Ranks ranks;
  /// A GPU starts while the input is read.
  std::shared_future<Device> opened;
};

}  // namespace roost::cli
