// Tables of numbers in files: .npy, raw .cf32, or text as people save it. Link with roost::io.
//
// Errors are InputError, naming the file and the line or item. No row is ever left out.
#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "roost/numbers.hpp"

namespace roost::io {

struct TableOptions {
  /// The columns to read, counted from 0, in the order wanted; by default all but `label_column`. The others may hold
  /// anything.
  std::vector<int> columns;
  /// A column of names or numbers that says which group each row belongs to.
  std::optional<int> label_column;
  /// Give whole numbers as `int64_t`, exactly, if the table holds nothing else. One past that range is then refused.
  bool integers = false;
  /// Give complex values as they are. Otherwise they are refused.
  bool complex = false;
  /// Give a binary file's single precision as it is.
  bool single = false;
  /// Take NaN and infinity. Otherwise they are refused.
  bool non_finite = false;
  /// The number of rows, if the caller knows it. It tells a leading count from a first value.
  std::optional<std::int64_t> rows;
  /// Where a binary file holds just the table that is asked for, map it instead of reading it. Its values then keep
  /// their stored type, may be NaN or infinite, and are only in `Table::numbers`.
  bool map = false;
};

struct Table {
  std::int64_t rows = 0, cols = 0;
  /// Row by row. They are doubles unless the options allow another type.
  std::variant<std::vector<double>, std::vector<float>, std::vector<std::int64_t>, std::vector<std::complex<double>>,
               std::vector<std::complex<float>>>
      values;
  /// The different labels in order of appearance, and for each row the index of its own.
  std::vector<std::string> labels;
  std::vector<int> label_of_row;
  /// The values of a mapped file, and what keeps it mapped.
  Numbers mapped;
  std::shared_ptr<const void> mapping;

  /// The values, wherever they are.
  [[nodiscard]] Numbers numbers() const;
  /// Value k, or its real part.
  [[nodiscard]] double at(std::int64_t k) const;
  /// Makes the values `int64`, `float64` or `complex128`. Returns false, and changes nothing, if one would change.
  bool convert_to(NumberType type);
  /// The values, which must be doubles.
  [[nodiscard]] const std::vector<double>& doubles() const { return std::get<std::vector<double>>(values); }
};

/// A file or pipe whose top has been read, so that columns can be chosen by what is there.
class TableFile {
 public:
  explicit TableFile(const std::filesystem::path& path);
  TableFile(TableFile&&) noexcept;
  TableFile& operator=(TableFile&&) noexcept;
  ~TableFile();

  /// The number of columns. In a .npy array of several dimensions it is the length of the last.
  [[nodiscard]] std::int64_t width() const;
  /// The header's name for each column; empty if there is no header.
  [[nodiscard]] std::vector<std::string> names() const;
  /// The column that the header calls this, in any letter case and with or without a unit: "x" finds "X (mm)".
  [[nodiscard]] std::optional<int> find(std::string_view name) const;
  /// The column that a user means: a name as for `find`, or else a number counted from 1.
  [[nodiscard]] int column(std::string_view name_or_number) const;

  /// Reads the rows, on all threads.
  [[nodiscard]] Table read(const TableOptions& options = {}) &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline Table read_table(const std::filesystem::path& path, const TableOptions& options = {}) {
  return TableFile(path).read(options);
}

}  // namespace roost::io
