#pragma once

#include "roost/io.hpp"

namespace roost::io {

/// The real matrix of twice the size that stands for a complex one, with no symmetry declared.
MatrixData real_form(const MatrixData& complex);

}  // namespace roost::io
