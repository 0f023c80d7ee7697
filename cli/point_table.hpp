// Chooses the columns of a table that hold points, and sorts its rows into sets.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "roost/circle.hpp"
#include "roost/table.hpp"

namespace roost::cli {

struct PointColumns {
  std::vector<std::string> coordinates;
  std::optional<std::string> weights, group;
};

struct PointTable {
  int dimensions = 2;
  /// Whether nothing but their number says that three columns are points in space.
  bool guessed = false;
  io::Table coordinates;  ///< `float` or `double`
  std::vector<double> weights;
  std::vector<std::string> labels;  ///< empty without groups
  std::vector<std::int64_t> start;  ///< of each set, and then the number of points
  std::vector<std::int64_t> row;    ///< of each point in the file; empty if they are in its order

  [[nodiscard]] Points points() const;
};

PointTable read_points(const std::string& path, const PointColumns& columns);
/// Throws an InputError that asks for --columns.
[[noreturn]] void ask_for_columns(const std::string& path, std::string_view reason);

}  // namespace roost::cli
