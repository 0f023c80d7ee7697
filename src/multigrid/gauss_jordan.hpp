#pragma once

#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Inverts the n × n matrix M where it is, without pivoting. A pivot k of at most noise[k] pins its unknown to zero.
/// `scratch` holds 2 n doubles. The whole crew calls this, and may have written its inputs just before.
template <class Threads>
ROOST_KERNEL void invert(const Threads& crew, int n, double* M, const double* noise, double* scratch) {
  double* pivot_row = scratch;
  double* pivot_column = scratch + n;
  const int across = smaller(int{crew.size}, 32);
  crew.sync();
  for (int k = 0; k < n; ++k) {
    const double pivot = M[k * n + k];
    double doubt = noise[k];
    // A small pivot may be the rounding of far heavier rows. Row and column k now hold its sensitivity to them.
    for (int i = 0; fabs(pivot) < 1e4 * noise[k] && i < k; ++i)
      doubt += 1e-4 * noise[i] * fabs(M[i * n + k] * M[k * n + i]);
    const double reciprocal = fabs(pivot) > doubt ? 1 / pivot : 0;
    for (int i = crew.lane; i < n; i += crew.size) {
      pivot_row[i] = reciprocal * (i == k ? 1 : M[k * n + i]);
      pivot_column[i] = i == k ? -1 : M[i * n + k];
    }
    crew.sync();
    for (int i = crew.lane / across; i < n; i += crew.size / across) {
      const double factor = pivot_column[i];
      for (int j = crew.lane % across; j < n; j += across) {
        M[i * n + j] = ((i == k) | (j == k) ? 0 : M[i * n + j]) - factor * pivot_row[j];
      }
    }
    crew.sync();
  }
}

}  // namespace roost::detail::ROOST_BACKEND
