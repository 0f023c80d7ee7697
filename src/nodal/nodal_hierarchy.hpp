// Multigrid for systems whose smooth errors are not constants, such as the rigid motions of elasticity.
//
// A scalar graph of the nodes is coarsened as a diffusion matrix would be. Its weights form a partition of unity, and a
// coarse node carries a coefficient for each near-null vector (Melenk and Babuška, 1996). So the vectors pass exactly
// through every level, and below the finest, the transfers are the scalar weights alone.
#pragma once

#include <vector>

#include "nodal/block_level.hpp"

namespace roost::detail::ROOST_BACKEND {

struct NodalHierarchy {
  CsrView A;
  const NearNull* near_null = nullptr;
  int width = 0;         ///< the unknowns of a coarse node
  Buffer<double> basis;  ///< the near-null vectors, row by row, and zero in pinned rows
  std::vector<BlockLevel> levels;
  Buffer<double> inverse;  ///< of the last level, unless coarsening stalled while it was large
  Buffer<double> lifted;   ///< in the cycle: a vector of the finest nodes, `width` wide
  bool careful = false;    ///< more sweeps
  Recording coarse_cycle;

  /// A single vector gives the unknowns their units.
  [[nodiscard]] const double* scale() const { return width == 1 ? near_null->vectors.data() : nullptr; }
};

/// f(width), with the width as a constant.
template <class F>
void with_width(int width, F f) {
  if (width == 1) return f(std::integral_constant<int, 1>{});
  if (width == 2) return f(std::integral_constant<int, 2>{});
  if (width == 3) return f(std::integral_constant<int, 3>{});
  f(std::integral_constant<int, max_near_null>{});
}

/// A's pattern must be symmetric and hold the diagonal. The hierarchy keeps pointing at A and at the vectors.
NodalHierarchy build_nodal_hierarchy(Context& context, CsrView A, const NearNull& near_null, bool careful);
/// Renews the values that depend on these rows of A; without a count, all. The weights stay as they were built.
void refresh(Context& context, NodalHierarchy& hierarchy, Items rows);

/// z ≈ A⁻¹ r. (nodal_cycle.cpp)
void cycle(Context& context, NodalHierarchy& hierarchy, const double* r, double* z);

// Pᵀ A P, in two steps. (block_galerkin.cpp)
/// The pattern of A P, with room for its values.
Csr half_product_pattern(Context& context, const BlockLevel& level, int aggregates, int width);
/// Renews level l's A P at these nodes.
void multiply_half(Context& context, NodalHierarchy& hierarchy, int l, Items nodes);
/// Renews these nodes of level l + 1.
void multiply_coarse(Context& context, NodalHierarchy& hierarchy, int l, Items coarse_nodes);

}  // namespace roost::detail::ROOST_BACKEND
