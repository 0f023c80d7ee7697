#pragma once

namespace roost::detail {

/// What a hierarchy is built for.
struct MultigridSettings {
  /// The cycle must be symmetric.
  bool symmetric = true;
  /// Every value equals its mirror, so one triangle can stand for both.
  bool mirrored = true;
  /// For matrices on which the usual cycle stalls: floats in place of bfloat16, more sweeps, a gentler prolongation.
  bool careful = false;
  /// Whole nodes are aggregated, with their near-null vectors (src/nodal).
  bool nodal = false;
  /// The rows of some piece sum to zero, and the coarse levels must keep that exactly.
  bool floats = false;
  /// There is no coarse level.
  bool bare = false;

  bool operator==(const MultigridSettings&) const = default;
};

}  // namespace roost::detail
