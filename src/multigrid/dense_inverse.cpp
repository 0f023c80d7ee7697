// Inverts the last level where it is, by Gauss-Jordan elimination without pivoting.
#include "multigrid/hierarchy.hpp"

namespace roost::detail::ROOST_BACKEND {

void invert_last_level(Context& context, Hierarchy& hierarchy) {
  if (hierarchy.inverse.empty()) return;
  static_assert(dense_rows * (dense_rows + 4) <= together_scratch);
  const CsrView A = hierarchy.levels.back().A;
  const RowNorm* norm = hierarchy.levels.back().norm.data();
  const double unit = hierarchy.unit;
  float* inverse = hierarchy.inverse.data();
  together(context, [=] ROOST_KERNEL(const Crew& crew, double* M) {
    const int n = A.rows;
    double* pivot_row = M + n * n;
    double* pivot_column = pivot_row + n;
    double* noise = pivot_column + n;
    for (int e = crew.lane; e < n * n; e += crew.size) M[e] = unit * A.at(e / n, e % n);
    for (int i = crew.lane; i < n; i += crew.size) noise[i] = 1e-9 * unit * norm[i].l1();
    crew.sync();
    for (int k = 0; k < n; ++k) {
      // A singular pivot pins its unknown to zero.
      const double reciprocal = fabs(M[k * n + k]) > noise[k] ? 1 / M[k * n + k] : 0;
      for (int i = crew.lane; i < n; i += crew.size) {
        pivot_row[i] = reciprocal * (i == k ? 1 : M[k * n + i]);
        pivot_column[i] = i == k ? -1 : M[i * n + k];
      }
      crew.sync();
      for (int e = crew.lane; e < n * n; e += crew.size) {
        const int i = e / n;
        const int j = e - i * n;
        M[e] = (i == k || j == k ? 0 : M[e]) - pivot_column[i] * pivot_row[j];
      }
      crew.sync();
    }
    for (int e = crew.lane; e < n * n; e += crew.size) inverse[e] = static_cast<float>(M[e]);
  });
}

}  // namespace roost::detail::ROOST_BACKEND
