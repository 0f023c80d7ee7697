#pragma once

namespace roost::detail {

/// What a hierarchy is built for.
struct MultigridSettings {
  bool symmetric = true;
  /// For matrices on which the usual cycle stalls: floats in place of bfloat16, more sweeps, a gentler prolongation.
  bool careful = false;

  bool operator==(const MultigridSettings&) const = default;
};

}  // namespace roost::detail
