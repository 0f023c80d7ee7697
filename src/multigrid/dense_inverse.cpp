// Inverts the last level where it is.
#include "multigrid/gauss_jordan.hpp"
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
    double* noise = M + n * n;
    for (int e = crew.lane; e < n * n; e += crew.size) M[e] = unit * A.at(e / n, e % n);
    for (int i = crew.lane; i < n; i += crew.size) noise[i] = 1e-9 * unit * norm[i].l1();
    invert(crew, n, M, noise, noise + n);
    for (int e = crew.lane; e < n * n; e += crew.size) inverse[e] = static_cast<float>(M[e]);
  });
}

}  // namespace roost::detail::ROOST_BACKEND
