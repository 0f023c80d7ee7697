#pragma once

#include "sparse/csr.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Factors that bring A's rows to the same units, which multigrid needs as it adds rows up. They make A symmetric if
/// any can. Empty if A is better left as it is. The pattern must be symmetric and hold the diagonal.
Buffer<double> row_factors(Context& context, CsrView A);

}  // namespace roost::detail::ROOST_BACKEND
