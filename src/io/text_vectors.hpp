#pragma once

#include "io/input_file.hpp"
#include "roost/io.hpp"

namespace roost::io {

/// Reads a table of numbers with spaces, commas or semicolons between them, after any lines of titles and names.
MatrixData read_text_table(InputFile& input);

}  // namespace roost::io
