// Works out from the top of a text table how it is laid out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/cells.hpp"
#include "io/input_file.hpp"

namespace roost::io {

struct NumberedLine {
  std::int64_t number = 0;
  std::string text;
};

struct TextLayout {
  char separator = blanks;
  std::int64_t width = 0;
  /// The lines above the rows that have a name for each column: a header, and perhaps units.
  std::vector<std::vector<std::string>> headers;
  /// Whether a header has the same commas as the rows, which shows that they are not decimal ones.
  bool header_has_commas = false;
  /// A whole number alone on the line above the rows. Above a single column it is among `first_rows` as well.
  std::optional<NumberedLine> count;
  /// The rows that were taken from the file to find all this.
  std::vector<NumberedLine> first_rows;
};

/// Refuses a file that is not text, and passes over a byte-order mark.
void start_text(InputFile& input);
TextLayout find_layout(InputFile& input);

}  // namespace roost::io
