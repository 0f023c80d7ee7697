// One level of the nodal hierarchy: a matrix of dense square blocks, and block Jacobi on it.
#pragma once

#include "multigrid/interpolation.hpp"
#include "nodal/nodes.hpp"

namespace roost::detail::ROOST_BACKEND {

struct BlockLevel {
  int size = 0;  ///< of a block
  Csr pattern;   ///< by node, without values
  /// Blocks lie row by row. The coarse levels hold the coefficients of the near-null vectors, which are nearly
  /// dependent on a small aggregate, so they need doubles.
  Buffer<double> value;
  /// On the finest level: floats, each row divided by its `unit`, a power of two.
  Buffer<float> rounded;
  Buffer<double> unit;
  Buffer<bool> pinned;  ///< on the finest level, by row: smoothing alone solves it

  Buffer<double> inverse;  ///< D⁻¹: the diagonal blocks, inverted
  double top = 0;          ///< a bound on the eigenvalues of D⁻¹ A

  // To the next level; empty on the last.
  Buffer<Weights> weights;  ///< P's block is a weight times the node's near-null vectors
  Groups members;           ///< the pattern of Pᵀ
  Csr half_product;         ///< A P, with a pattern by node

  ItemSet changed;         ///< nodes, during a refresh
  Buffer<double> b, x, y;  ///< the cycle's vectors

  [[nodiscard]] int nodes() const { return pattern.rows; }
  [[nodiscard]] int rows() const { return nodes() * size; }
  [[nodiscard]] bool is_last() const { return weights.empty(); }
};

/// A team with a thread for each row of a block.
inline RowShape by_block_row(int size) {
  return {nullptr, static_cast<int>(std::bit_ceil(static_cast<unsigned>(size)))};
}

/// Renews the finest level's `unit` and `pinned` in the rows of these nodes. `scale` holds the usual size of each
/// unknown, or is null for 1.
void measure_rows(Context& context, BlockLevel& level, CsrView A, const double* scale, Items nodes);
/// Then their `rounded` values.
void round_rows(Context& context, BlockLevel& level, CsrView A, Items nodes);
/// Renews `inverse` for these nodes. The finest level reads A.
void invert_diagonal(Context& context, BlockLevel& level, CsrView A, Items nodes);
/// Renews `top`.
void bound_spectrum(Context& context, BlockLevel& level);

/// to = x + weight D⁻¹ (b - A x), where a null x stands for zero.
void relax(Context& context, const BlockLevel& level, const double* b, const double* x, double weight, double* to);
/// to = b - A x, where a null b stands for zero.
void find_residual(Context& context, const BlockLevel& level, const double* b, const double* x, double* to);

}  // namespace roost::detail::ROOST_BACKEND
