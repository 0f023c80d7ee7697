#include "point_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "print.hpp"
#include "roost/error.hpp"

namespace roost::cli {

namespace {

/// The columns that the header calls x, y and z, or else all that have no other use.
std::vector<int> default_columns(const io::TableFile& file, const std::string& path, const std::vector<int>& taken,
                                 bool& guessed) {
  if (file.width() > 10000)
    ask_for_columns(path, fmt::format("it has {} columns, but each point must be a row", file.width()));
  std::vector<int> rest(file.width());
  std::iota(rest.begin(), rest.end(), 0);
  for (const int column : taken) std::erase(rest, column);
  const std::vector<std::string> names = file.names();
  std::vector<int> named;
  for (const char* axis : {"x", "y", "z"}) {
    const std::optional<int> column = file.find(axis);
    if (!column || std::erase(rest, *column) == 0) break;
    named.push_back(*column);
  }
  if (named.size() >= 2) {
    std::vector<std::string> unused;
    unused.reserve(rest.size());
    for (const int column : rest) unused.push_back(column < std::ssize(names) ? names[column] : "");
    if (!rest.empty())
      print_note(fmt::format("{}: the columns {} are not used; see --columns, --group and --weights", path, unused));
    return named;
  }
  rest.insert(rest.begin(), named.begin(), named.end());
  std::ranges::sort(rest);
  if (rest.size() < 2)
    throw InputError(fmt::format("{}: points need two or three columns, but it has {}", path, rest.size()));
  if (rest.size() > 3 || (rest.size() == 3 && !names.empty())) {
    ask_for_columns(path, fmt::format("it has {} columns, and no header that calls two of them x and y", file.width()));
  }
  guessed = rest.size() == 3;
  return rest;
}

/// Whether a column could be an id or a class, being whole numbers, or a time, rising evenly.
bool is_like_an_index(const io::Table& table, int column) {
  const auto at = [&](std::int64_t row) { return table.at(row * table.cols + column); };
  bool whole = true, constant = true, even = table.rows > 3;
  for (std::int64_t row = 0; row < table.rows && (whole || even); ++row) {
    whole = whole && at(row) == std::floor(at(row));
    constant = constant && at(row) == at(0);
    even = even && (row == 0 || std::abs(at(row) - at(row - 1) - (at(1) - at(0))) < 1e-3 * (at(1) - at(0)));
  }
  return even || (whole && (column == 0 || !constant));
}

io::Table read_rows(io::TableFile file, const std::string& path, const io::TableOptions& options, bool guessed) {
  io::Table table;
  try {
    table = std::move(file).read(options);
  } catch (const InputError& error) {
    if (!guessed) throw;
    throw InputError(fmt::format("{}. If a column holds no coordinates, give --columns or --group", error.what()));
  }
  for (const int column : {0, 2}) {
    if (!guessed || !is_like_an_index(table, column)) continue;
    ask_for_columns(path,
                    fmt::format("column {} could be a coordinate, or an id or a time", options.columns[column] + 1));
  }
  return table;
}

}  // namespace

void ask_for_columns(const std::string& path, std::string_view reason) {
  throw InputError(
      fmt::format("{}: {}; say which are the coordinates, as in --columns 2,3 or --columns 1,2,3", path, reason));
}

PointTable read_points(const std::string& path, const PointColumns& columns) {
  io::TableFile file(path);
  io::TableOptions options{.non_finite = true, .map = !columns.weights};
  std::vector<int> taken;
  if (columns.group) options.label_column = taken.emplace_back(file.column(*columns.group));
  if (columns.weights) taken.push_back(file.column(*columns.weights));
  PointTable points;
  for (const std::string& column : columns.coordinates) options.columns.push_back(file.column(column));
  if (options.columns.empty()) options.columns = default_columns(file, path, taken, points.guessed);
  points.dimensions = static_cast<int>(options.columns.size());
  if (columns.weights) options.columns.push_back(taken.back());
  io::Table table = read_rows(std::move(file), path, options, points.guessed);

  points.labels = std::move(table.labels);
  points.start.assign(std::max<std::size_t>(points.labels.size(), 1) + 1, 0);
  for (const int label : table.label_of_row) ++points.start[label + 1];
  std::partial_sum(points.start.begin(), points.start.end(), points.start.begin());
  points.start.back() = table.rows;
  if (!std::ranges::is_sorted(table.label_of_row)) {
    points.row.resize(table.rows);
    std::vector<std::int64_t> next = points.start;
    for (std::int64_t row = 0; row < table.rows; ++row) points.row[next[table.label_of_row[row]]++] = row;
  }
  if (points.row.empty() && !columns.weights) {
    if (is_integer(table.numbers().type) && !table.convert_to(NumberType::float64))
      throw InputError(path + ": it has whole numbers past 2^53; save the array with .astype(float) to round them");
    points.coordinates = std::move(table);
    return points;
  }
  std::vector<double> coordinates;
  coordinates.reserve(table.rows * points.dimensions);
  for (std::int64_t k = 0; k < table.rows; ++k) {
    const double* values = &table.doubles()[(points.row.empty() ? k : points.row[k]) * table.cols];
    coordinates.insert(coordinates.end(), values, values + points.dimensions);
    if (columns.weights) points.weights.push_back(values[points.dimensions]);
  }
  points.coordinates = {table.rows, points.dimensions, std::move(coordinates)};
  return points;
}

Points PointTable::points() const {
  const Numbers numbers = coordinates.numbers();
  const Values values = is_single(numbers.type) ? Values(numbers.as<float>()) : Values(numbers.as<double>());
  return (dimensions == 2 ? xy(values) : xyz(values)).weighted(weights);
}

}  // namespace roost::cli
