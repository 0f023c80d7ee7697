#include "io/matrix_market.hpp"

#include <algorithm>

#include "io/entries.hpp"
#include "io/parallel_lines.hpp"
#include "io/refuse.hpp"

namespace roost::io {

namespace {

class EntryParser {
 public:
  struct Part {
    std::vector<int> row, column;
    std::vector<double> real, imag;

    void clear() {
      row.clear();
      column.clear();
      real.clear();
      imag.clear();
    }
  };

  EntryParser(const MarketHeader& header, MatrixData& data) : header_(header), data_(data) {}

  void parse(std::string_view line, Part& part) const {
    Words words(line);
    if (!header_.dense) {
      part.row.push_back(static_cast<int>(words.whole("row", 1, header_.rows)) - 1);
      part.column.push_back(header_.vector ? 0 : static_cast<int>(words.whole("column", 1, header_.cols)) - 1);
    }
    part.real.push_back(header_.field == Field::pattern ? 1 : words.finite("value"));
    if (header_.is_complex()) part.imag.push_back(words.finite("imaginary part"));
    if (!words.done()) {
      throw BadLine(
          fmt::format("{} follows a whole entry of this {} {}; write one entry a line, as the banner declares it",
                      quote(words.word()), name(header_.field), header_.dense ? "array" : "matrix"));
    }
    if (header_.symmetry == Symmetry::skew_symmetric && !header_.dense && part.row.back() == part.column.back() &&
        value_at(part, part.real.size() - 1) != 0.0) {
      throw BadLine("a skew-symmetric matrix has only zeros on its diagonal");
    }
  }

  void append(const Part& part) {
    if (std::ssize(data_.real) + std::ssize(part.real) > header_.entries) {
      throw BadLine(fmt::format("there are more entries than the {} that the line of sizes gives", header_.entries));
    }
    const auto extend = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
    extend(data_.row, part.row);
    extend(data_.column, part.column);
    extend(data_.real, part.real);
    extend(data_.imag, part.imag);
  }

 private:
  MarketHeader header_;
  MatrixData& data_;
};

}  // namespace

MatrixData read_matrix_market(InputFile& input) {
  const MarketHeader header = read_market_header(input);
  const std::int64_t size_line = input.line();
  MatrixData data{MatrixHeader(header)};
  // The header alone is no reason to take memory: a file seldom has more entries than bytes, even when compressed.
  const std::size_t expected = std::min(header.entries, input.stored_bytes());
  data.row.reserve(expected);
  data.column.reserve(expected);
  data.real.reserve(expected);
  if (header.is_complex()) data.imag.reserve(expected);

  EntryParser parser(header, data);
  parse_lines(input, parser);
  if (std::ssize(data.real) < header.entries) {
    BadLine(fmt::format("{} entries are promised here, but the file ends after {}", header.entries, data.real.size()))
        .report(input.name(), size_line);
  }
  if (header.dense) number_dense_values(data);
  settle_triangle(data);
  return data;
}

}  // namespace roost::io
