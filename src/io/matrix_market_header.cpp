#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "io/entries.hpp"
#include "io/matrix_market.hpp"
#include "io/refuse.hpp"
#include "io/words.hpp"

namespace roost::io {

namespace {

// The first names of each list are in the order of the enumerators.
constexpr std::array<std::string_view, 6> field_names{"real",    "complex", "pattern",
                                                      "integer", "double",  "unsigned-integer"};
constexpr std::array<std::string_view, 4> symmetry_names{"general", "symmetric", "skew-symmetric", "hermitian"};
constexpr std::array<std::string_view, 2> object_names{"matrix", "vector"};
constexpr std::array<std::string_view, 2> format_names{"coordinate", "array"};

// A banner that went through printf has lost one of its percent signs.
constexpr std::string_view banner_word = "%matrixmarket";

// Whether the line is meant as a banner, even if it is not a good one.
bool is_banner(std::string_view line) { return lower_case(Words(line).word()).find(banner_word) != std::string::npos; }

std::size_t choose(Words& banner, std::string_view what, std::span<const std::string_view> names) {
  const std::string_view word = banner.word();
  const auto found = std::ranges::find(names, lower_case(word));
  if (found != names.end()) return found - names.begin();
  throw BadLine(fmt::format("the banner's {} is {}, but must be one of: {}", what,
                            word.empty() ? "missing" : quote(word), fmt::join(names, ", ")));
}

void parse_banner(std::string_view line, MarketHeader& header) {
  Words banner(line);
  const std::string first = lower_case(banner.word());
  if (first != banner_word && first.substr(1) != banner_word) {
    throw BadLine(fmt::format("expected a banner such as '%%MatrixMarket matrix coordinate real general', but found {}",
                              quote(line)));
  }
  header.vector = choose(banner, "object", object_names) == 1;
  header.dense = choose(banner, "format", format_names) == 1;
  const std::size_t field = choose(banner, "field", field_names);
  header.field = field <= static_cast<std::size_t>(Field::pattern) ? static_cast<Field>(field) : Field::real;
  header.symmetry = static_cast<Symmetry>(choose(banner, "symmetry", symmetry_names));
  if (header.symmetry == Symmetry::hermitian && !header.is_complex()) header.symmetry = Symmetry::symmetric;
  if (header.dense && header.field == Field::pattern) throw BadLine("an array holds values, so it cannot be a pattern");
  check_line_ends(line);
}

void parse_sizes(std::string_view line, MarketHeader& header) {
  Words sizes(line);
  header.rows = sizes.whole("number of rows", 0, max_matrix_size);
  header.cols = header.vector ? 1 : sizes.whole("number of columns", 0, max_matrix_size);
  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    throw BadLine(
        fmt::format("a {} matrix must be square, but is {} by {}", name(header.symmetry), header.rows, header.cols));
  }
  if (!header.dense) {
    header.entries = sizes.whole("number of entries", 0, max_matrix_size);
  } else if (header.symmetry == Symmetry::general) {
    header.entries = header.rows * header.cols;
  } else {
    header.entries = header.rows * (header.rows + (header.symmetry == Symmetry::skew_symmetric ? -1 : 1)) / 2;
  }
  if (!sizes.done()) {
    throw BadLine(fmt::format("the sizes are followed by {}{}", quote(sizes.word()),
                              header.dense ? "; if entries have indices, the format is coordinate, not array" : ""));
  }
  if (header.dense) check_dense_size(header);
}

}  // namespace

std::string_view name(Field field) { return field_names.at(static_cast<std::size_t>(field)); }
std::string_view name(Symmetry symmetry) { return symmetry_names.at(static_cast<std::size_t>(symmetry)); }

bool has_banner(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (is_banner(line)) return true;
    if (!Words(line).done()) break;
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return false;
}

MarketHeader read_market_header(InputFile& input) {
  MarketHeader header{{.source = input.name()}};
  bool after_banner = false;
  try {
    while (const auto line = input.next_line()) {
      if (!after_banner && (is_banner(*line) || !Words(*line).done())) {
        parse_banner(*line, header);
        after_banner = true;
      } else if (!Words(*line).done()) {
        parse_sizes(*line, header);
        return header;
      }
    }
    if (input.line() == 0) refuse(input.name(), "the file is empty");
    throw BadLine(after_banner ? "the file ends before the line of sizes"
                               : "the file ends with no %%MatrixMarket banner");
  } catch (const BadLine& bad) {
    bad.report(input.name(), input.line());
  }
}

}  // namespace roost::io
