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
    std::int64_t lines = 0;  // with those of other ranks

    void clear() {
      row.clear();
      column.clear();
      real.clear();
      imag.clear();
      lines = 0;
    }
  };

  EntryParser(const MarketHeader& header, OwnEntries& own) : header_(header), own_(own), next_row_(top_of(0)) {}

  [[nodiscard]] std::int64_t lines() const { return lines_; }

  void parse(std::string_view line, Part& part) const {
    Words words(line);
    const int row = header_.dense ? 0 : static_cast<int>(words.whole("row", 1, header_.rows)) - 1;
    const int column =
        header_.dense || header_.vector ? 0 : static_cast<int>(words.whole("column", 1, header_.cols)) - 1;
    const double real = header_.field == Field::pattern ? 1 : words.finite("value");
    const double imag = header_.is_complex() ? words.finite("imaginary part") : 0;
    if (!words.done()) {
      throw BadLine(
          fmt::format("{} follows a whole entry of this {} {}; write one entry a line, as the banner declares it",
                      quote(words.word()), name(header_.field), header_.dense ? "array" : "matrix"));
    }
    if (header_.symmetry == Symmetry::skew_symmetric && !header_.dense && row == column && (real != 0 || imag != 0)) {
      throw BadLine("a skew-symmetric matrix has only zeros on its diagonal");
    }
    ++part.lines;
    if (!header_.dense) {
      if (!own_.keeps(row, column)) return;
      part.row.push_back(row);
      part.column.push_back(column);
    }
    part.real.push_back(real);
    if (header_.is_complex()) part.imag.push_back(imag);
  }

  void append(const Part& part) {
    if (lines_ + part.lines > header_.entries) {
      throw BadLine(fmt::format("there are more entries than the {} that the line of sizes gives", header_.entries));
    }
    lines_ += part.lines;
    if (header_.dense) return append_dense(part);
    const auto extend = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
    extend(own_.data.row, part.row);
    extend(own_.data.column, part.column);
    extend(own_.data.real, part.real);
    extend(own_.data.imag, part.imag);
  }

 private:
  // An array's values run down the columns: of the lower triangle, if there is a symmetry.
  [[nodiscard]] int top_of(int column) const {
    if (header_.symmetry == Symmetry::general) return 0;
    return header_.symmetry == Symmetry::skew_symmetric ? column + 1 : column;
  }

  void append_dense(const Part& part) {
    for (std::size_t k = 0; k < part.real.size(); ++k) {
      if (next_row_ == header_.rows) next_row_ = top_of(++next_column_);
      own_.add(next_row_++, next_column_, value_at(part, k));
    }
  }

  MarketHeader header_;
  OwnEntries& own_;
  std::int64_t lines_ = 0;
  int next_row_, next_column_ = 0;
};

}  // namespace

MatrixData read_matrix_market(InputFile& input, const Ranks& ranks) {
  const MarketHeader header = read_market_header(input);
  const std::int64_t size_line = input.line();
  OwnEntries own(header, ranks);
  // The header alone is no reason to take memory: a file seldom has more entries than bytes, even when compressed.
  own.expect(std::min(header.entries, input.stored_bytes()));

  EntryParser parser(header, own);
  parse_lines(input, parser);
  if (parser.lines() < header.entries) {
    BadLine(fmt::format("{} entries are promised here, but the file ends after {}", header.entries, parser.lines()))
        .report(input.name(), size_line);
  }
  settle_triangle(own.data);
  return std::move(own.data);
}

}  // namespace roost::io
