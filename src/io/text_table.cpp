// Reads the rows of a text table.
#include <algorithm>

#include "io/parallel_lines.hpp"
#include "io/refuse.hpp"
#include "io/table_readers.hpp"

namespace roost::io {

namespace {

constexpr double exact_limit = 0x1p53;  // from here on, doubles miss some whole numbers

// Whether this could be a whole number with a thousands separator, such as 12,345.
bool reads_as_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t comma = cell.find(',');
  return comma <= 3 && comma + 4 == cell.size() && cell.front() != '0' &&
         std::ranges::all_of(cell.substr(comma + 1), is_digit);
}

// What the cells so far say about how the whole file is to be read.
struct Evidence {
  bool point = false, comma = false;  // as a decimal mark
  bool surely_decimal = false;        // some cell's comma cannot be a thousands separator
  bool surely_columns = false;        // some line's separating comma cannot be a decimal one
  bool fraction = false;              // some value is not written as a whole number
  std::string doubtful, too_large;    // the first cell with a comma, and the first whole number past int64_t

  void add(const Evidence& other) {
    point |= other.point;
    comma |= other.comma;
    surely_decimal |= other.surely_decimal;
    surely_columns |= other.surely_columns;
    fraction |= other.fraction;
    if (doubtful.empty()) doubtful = other.doubtful;
    if (too_large.empty()) too_large = other.too_large;
  }
};

class RowParser {
 public:
  struct Part {
    std::vector<double> real, imag;                              // `imag` ends with the last complex value
    std::vector<std::pair<std::size_t, std::int64_t>> integers;  // those that a double cannot hold, by place
    std::vector<std::pair<std::string, std::int64_t>> labels;    // with the length of each run
    Evidence evidence;

    void clear() {
      real.clear();
      *this = {.real = std::move(real)};
    }
  };

  RowParser(const InputFile& input, const TextLayout& layout, const TableOptions& options, Range kept)
      : source_(input.name()), layout_(layout), options_(options), kept_(kept), slot_(layout.width, unused) {
    for (const int column : chosen_columns(options, layout.width, source_)) slot_[column] = table_.cols++;
    all_.evidence.surely_columns = layout.separator != ',' || layout.header_has_commas ||
                                   options.columns.size() + (options.label_column ? 1 : 0) > 1;
  }

  void parse(std::string_view line, Part& part) const {
    line = without_comment(line);
    // A spreadsheet's empty row. In a single column, "" is a missing value.
    if (line.find_first_not_of(layout_.width == 1 ? " \t\r,;" : " \t\r,;\"") == std::string_view::npos) return;
    const std::size_t row = part.real.size();
    part.real.resize(row + table_.cols);
    Cells cells(line, layout_.separator);
    for (std::int64_t j = 0; j < layout_.width; ++j) {
      if (cells.done()) throw wrong_width(line);
      if (j == options_.label_column) take_label(Cells(cells).next(), part);
      if (slot_[j] == unused) {
        cells.next();
      } else {
        take_value(cells, row + slot_[j], part);
      }
    }
    while (!cells.done()) {
      if (!cells.next().empty()) throw wrong_width(line);
    }
    Evidence& evidence = part.evidence;
    evidence.surely_columns = evidence.surely_columns || layout_.width != 2 || !cell_number(trim(line));
  }

  void append(const Part& part) {
    if ((all_.evidence.point || part.evidence.point) && (all_.evidence.comma || part.evidence.comma)) {
      throw BadLine("some numbers have a comma and some a point; use one decimal mark, and no thousands separators");
    }
    all_.evidence.add(part.evidence);
    is_complex_ = is_complex_ || !part.imag.empty();
    // One row more is kept, as the first may turn out to be a count.
    const std::int64_t added = std::ssize(part.real) / table_.cols;
    const auto first = std::clamp<std::int64_t>(kept_.first - table_.rows, 0, added) * table_.cols;
    const auto end = std::clamp<std::int64_t>(kept_.first + kept_.length + 1 - table_.rows, 0, added) * table_.cols;
    table_.rows += added;
    const std::size_t before = all_.real.size();
    all_.real.insert(all_.real.end(), part.real.begin() + first, part.real.begin() + end);
    if (std::ssize(part.imag) > first) {
      all_.imag.resize(before);
      all_.imag.insert(all_.imag.end(), part.imag.begin() + first,
                       part.imag.begin() + std::min(end, std::ssize(part.imag)));
    }
    for (const auto& [place, value] : part.integers) {
      if (contains({first, end - first}, static_cast<std::int64_t>(place)))
        all_.integers.emplace_back(before + place - first, value);
    }
    for (const auto& [label, rows] : part.labels) labels_.add(table_, label, rows);
  }

  Table finish() {
    check_commas();
    const std::size_t skipped = layout_.count && settle_count() ? 1 : 0;
    const auto values = [&]<class T>(std::vector<T> all) {
      all.erase(all.begin(), all.begin() + std::min(skipped, all.size()));
      table_.values = std::move(all);
      table_.rows -= static_cast<std::int64_t>(skipped);
    };
    if (is_complex_) {
      std::vector<Complex> complex(all_.real.begin(), all_.real.end());
      for (std::size_t k = 0; k < all_.imag.size(); ++k) complex[k].imag(all_.imag[k]);
      values(std::move(complex));
    } else if (options_.integers && !all_.evidence.fraction) {
      values(integers());
    } else {
      values(std::move(all_.real));
    }
    return std::move(table_);
  }

 private:
  static constexpr std::int64_t unused = -1;

  [[nodiscard]] BadLine wrong_width(std::string_view line) const {
    std::int64_t found = 0;
    for (Cells cells(line, layout_.separator); !cells.done(); cells.next()) ++found;
    const bool commas = layout_.separator == ',' || line.find(',') != std::string_view::npos;
    return BadLine(fmt::format("this line has {} values, but the others have {}{}", found, layout_.width,
                               commas ? "; if a comma marks decimals, write a point" : ""));
  }

  static void take_label(std::string_view label, Part& part) {
    if (label.empty()) throw BadLine("the label is missing");
    if (part.labels.empty() || part.labels.back().first != label) part.labels.emplace_back(label, 0);
    ++part.labels.back().second;
  }

  void take_value(Cells& cells, std::size_t place, Part& part) const {
    double& value = part.real[place];
    std::string_view cell = cells.next_plain(value);
    if (cell.empty()) {
      cell = cells.next();
      value = unusual_value(cell, place, part);
    }
    if (!options_.non_finite && !std::isfinite(value)) throw not_finite(cell);
    Evidence& evidence = part.evidence;
    evidence.point = evidence.point || cell.find('.') != std::string_view::npos;
    if (evidence.fraction) return;
    if (std::abs(value) < exact_limit) {
      evidence.fraction = value != std::floor(value);
      return;
    }
    if (cell.starts_with('+')) cell.remove_prefix(1);
    std::int64_t whole = 0;
    const auto [last, error] = std::from_chars(cell.data(), cell.data() + cell.size(), whole);
    evidence.fraction = last != cell.data() + cell.size();
    if (error == std::errc()) part.integers.emplace_back(place, whole);
    if (error != std::errc() && evidence.too_large.empty()) evidence.too_large = cell;
  }

  double unusual_value(std::string_view cell, std::size_t place, Part& part) const {
    if (cell.empty()) throw BadLine("a value is missing");
    const bool has_comma = cell.find(',') != std::string_view::npos;
    if (const std::optional<double> value = cell_number(cell)) {
      if (has_comma && !part.evidence.comma) part.evidence.doubtful = cell;
      part.evidence.comma |= has_comma;
      part.evidence.surely_decimal = part.evidence.surely_decimal || (has_comma && !reads_as_thousands(cell));
      return *value;
    }
    const std::optional<Complex> value = cell_complex(cell);
    if (!value) {
      const bool is_marked = std::ranges::any_of(cell, is_digit) && !starts_with_error_cell(cell);
      throw BadLine(fmt::format("the value {} is not a number{}", quote(cell),
                                !looks_like_value(cell) ? "; choose other columns, or start the line with # to skip it"
                                : is_marked             ? "; a number takes no unit, brackets or thousands separator"
                                                        : ""));
    }
    if (!options_.complex) throw BadLine(fmt::format("the value {} is complex, but must be real", quote(cell)));
    if (!options_.non_finite && !std::isfinite(value->imag())) throw not_finite(cell);
    part.imag.resize(std::max(part.imag.size(), place + 1));
    part.imag[place] = value->imag();
    return value->real();
  }

  static BadLine not_finite(std::string_view cell) {
    return BadLine(fmt::format("the value {} is not a finite number in double precision", quote(cell)));
  }

  void check_commas() const {
    const Evidence& evidence = all_.evidence;
    if (!evidence.surely_columns) {
      refuse(line_name(source_, layout_.first_rows.front().number),
             "each line could be two values or one with a decimal comma; write decimals with a point, or put a space "
             "after the comma between columns");
    }
    if (evidence.comma && !evidence.surely_decimal && layout_.separator != ';') {
      refuse(source_,
             "the comma in {} could mark decimals or thousands; write decimals with a point, and no other mark",
             quote(evidence.doubtful));
    }
  }

  /// Checks the number above the rows. True if it is a count that was read as the first value.
  [[nodiscard]] bool settle_count() const {
    const std::string place = line_name(source_, layout_.count->number);
    const auto count = static_cast<std::int64_t>(*to_number(Cells(layout_.count->text, layout_.separator).next()));
    const std::int64_t rows = table_.rows;
    if (layout_.width > 1) {
      if (count == rows || (rows == 1 && count == layout_.width)) return false;
      refuse(place, "this line has 1 value, but the others have {}; as a count it says {} rows, but {} follow",
             layout_.width, count, rows);
    }
    if (count != rows - 1 || options_.label_column) return false;
    if (options_.rows) return count == *options_.rows;
    // Short lists of whole numbers often start with their length by chance, and long lists of fractions never do.
    const bool is_long = count >= 10;
    if (is_long == all_.evidence.fraction) return is_long;
    refuse(place, "{0} could be the first value or the count of those after it; write it as {0}.0, or delete it",
           count);
  }

  [[nodiscard]] std::vector<std::int64_t> integers() const {
    if (!all_.evidence.too_large.empty()) {
      refuse(source_, "the whole number {} is past 2^63; write it with a decimal point to have it rounded",
             quote(all_.evidence.too_large));
    }
    std::vector<std::int64_t> whole(all_.real.size());
    std::ranges::transform(all_.real, whole.begin(),
                           [](double value) { return std::abs(value) < exact_limit ? std::llround(value) : 0; });
    for (const auto& [place, value] : all_.integers) whole[place] = value;
    return whole;
  }

  const std::string& source_;
  const TextLayout& layout_;
  const TableOptions& options_;
  Range kept_;
  std::vector<std::int64_t> slot_;  // for each column of the file, its column in the table
  Part all_;
  bool is_complex_ = false;
  Labels labels_;
  Table table_;
};

}  // namespace

Table read_text_table(InputFile& input, const TextLayout& layout, const TableOptions& options, Range kept) {
  RowParser parser(input, layout, options, kept);
  for (const NumberedLine& line : layout.first_rows) {
    try {
      RowParser::Part part;
      parser.parse(line.text, part);
      parser.append(part);
    } catch (const BadLine& bad) {
      bad.report(input.name(), line.number);
    }
  }
  parse_lines(input, parser);
  return parser.finish();
}

}  // namespace roost::io
