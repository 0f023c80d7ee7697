#include "io/text_vectors.hpp"

#include <algorithm>

#include "io/entries.hpp"
#include "io/parallel_lines.hpp"
#include "io/refuse.hpp"

namespace roost::io {

namespace {

std::string_view trim(std::string_view cell) {
  while (!cell.empty() && is_space(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && is_space(cell.back())) cell.remove_suffix(1);
  if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = cell.substr(1, cell.size() - 2);
  return cell;
}

// Empty cells at the end of a line, which spreadsheets leave, do not count.
template <class Visit>
void visit_cells(std::string_view line, const Visit& visit) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (line[i] == '#' && is_space(line[i - 1]) && Words(line.substr(i)).done()) line = line.substr(0, i);
  }
  const char separator = line.find(';') != std::string_view::npos ? ';' : ',';
  line = line.substr(0, line.find_last_not_of(" \t\r,;") + 1);
  if (line.find(separator) == std::string_view::npos) {
    Words words(line);
    for (auto word = words.word(); !word.empty(); word = words.word()) visit(trim(word));
    return;
  }
  for (std::size_t first = 0; first < line.size();) {
    const std::string_view cell = line.substr(first, line.find(separator, first) - first);
    visit(trim(cell));
    first += cell.size() + 1;
  }
}

// Whether this could be one number with a decimal comma, such as 1,5 or -2,5E-03.
bool reads_as_decimal_comma(std::string_view line) {
  const std::size_t comma = line.find(',');
  if (comma == std::string_view::npos) return false;
  std::string text(trim(line));
  std::ranges::replace(text, ',', '.');
  return to_number(text).has_value();
}

class RowParser {
 public:
  struct Part {
    std::vector<double> values;
    std::vector<std::int64_t> widths;
    bool surely_columns = false;  // some line's comma cannot be a decimal one

    void clear() { *this = {}; }
  };

  static void parse(std::string_view line, Part& part) {
    const std::size_t before = part.values.size();
    visit_cells(line, [&](std::string_view cell) {
      Words words(cell);
      const bool one_word = words.word().size() == cell.size();
      part.values.push_back(one_word ? Words(cell).finite("value") : finite_number(cell, "value"));
    });
    if (part.values.size() == before) return;
    part.widths.push_back(static_cast<std::int64_t>(part.values.size() - before));
    part.surely_columns = part.surely_columns || !reads_as_decimal_comma(line);
  }

  void append(const Part& part) {
    if (part.widths.empty()) return;
    const std::int64_t width = cols_ > 0 ? cols_ : part.widths.front();
    for (const std::int64_t found : part.widths) {
      if (found == width) continue;
      throw BadLine(fmt::format("this line has {} values, but those before it have {}{}", found, width,
                                found + width == 3 ? "; if a comma marks decimals, write a point" : ""));
    }
    if (std::ssize(values_) + std::ssize(part.values) > max_matrix_size) {
      throw BadLine(fmt::format("the table is past the limit of {} values", max_matrix_size));
    }
    cols_ = width;
    surely_columns_ = surely_columns_ || part.surely_columns;
    values_.insert(values_.end(), part.values.begin(), part.values.end());
  }

  [[nodiscard]] MatrixData table(const std::string& source) const {
    if (values_.empty()) refuse(source, "the file holds no numbers");
    if (!surely_columns_) {
      refuse(source,
             "each line could be two values or one with a decimal comma; write decimals with a point, or put a space "
             "after the comma between columns");
    }
    MatrixData data{{.source = source, .rows = std::ssize(values_) / cols_, .cols = cols_}};
    data.real.reserve(values_.size());
    for (std::int64_t j = 0; j < cols_; ++j) {
      for (std::int64_t i = 0; i < data.rows; ++i) data.real.push_back(values_[i * cols_ + j]);
    }
    number_dense_values(data);
    return data;
  }

 private:
  std::vector<double> values_;  // row by row
  std::int64_t cols_ = 0;
  bool surely_columns_ = false;
};

bool holds_names(std::string_view line) {
  bool names = true;
  visit_cells(line, [&](std::string_view cell) {
    names = names && !cell.empty() && !is_digit(cell.front()) && !starts_with_error_cell(cell) && !to_number(cell);
  });
  return names;
}

}  // namespace

MatrixData read_text_table(InputFile& input) {
  RowParser parser;
  std::optional<std::string_view> first = input.next_line();
  while (first && (Words(*first).done() || holds_names(*first))) first = input.next_line();
  try {
    RowParser::Part part;
    if (first && first->find_first_of(",;") != std::string_view::npos) check_line_ends(*first);
    if (first) RowParser::parse(*first, part);
    parser.append(part);
  } catch (const BadLine& bad) {
    bad.report(input.name(), input.line());
  }
  parse_lines(input, parser);
  return parser.table(input.name());
}

}  // namespace roost::io
