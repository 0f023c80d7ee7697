// The Matrix Market exchange format (Boisvert, Pozo and Remington 1996), with the liberties that its writers take.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/input_file.hpp"
#include "roost/io.hpp"

namespace roost::io {

struct MarketHeader : MatrixHeader {
  bool dense = false;   ///< the format is `array`
  bool vector = false;  ///< the object is `vector`, whose lines have no column
  std::int64_t entries = 0;
};

/// Whether the first line that is not blank or a comment comes after a banner.
bool has_banner(std::string_view text);
/// Reads up to the size line.
MarketHeader read_market_header(InputFile& input);
MatrixData read_matrix_market(InputFile& input, const Ranks& ranks);

}  // namespace roost::io
