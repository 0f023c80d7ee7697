// The readers behind TableFile.
#pragma once

#include <string>
#include <unordered_map>

#include "io/input_file.hpp"
#include "io/npy.hpp"
#include "io/text_layout.hpp"
#include "roost/table.hpp"

namespace roost::io {

/// The columns that the options ask for, of this many.
std::vector<int> chosen_columns(const TableOptions& options, std::int64_t width, const std::string& source);

/// Numbers a table's labels as they appear.
class Labels {
 public:
  void add(Table& table, const std::string& label, std::int64_t rows) {
    const auto [place, is_new] = index_.try_emplace(label, static_cast<int>(index_.size()));
    if (is_new) table.labels.push_back(label);
    table.label_of_row.insert(table.label_of_row.end(), rows, place->second);
  }

 private:
  std::unordered_map<std::string, int> index_;
};

/// The table counts every row, but holds the values of those in `kept` alone.
Table read_text_table(InputFile& input, const TextLayout& layout, const TableOptions& options,
                      Range kept = {0, std::int64_t{1} << 62});
/// Reads the values that follow a header. If its size is negative, they run to the end of the file.
Table read_binary_table(InputFile& input, const NpyHeader& header, const TableOptions& options);
/// The same values, `offset` bytes into the file, as TableOptions::map describes it; or nothing if they must be read.
std::optional<Table> map_binary_table(const InputFile& input, std::size_t offset, const NpyHeader& header,
                                      const TableOptions& options);

}  // namespace roost::io
