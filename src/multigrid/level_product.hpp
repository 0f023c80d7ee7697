// The product of a level's operator with K vectors, on one device or across ranks.
#pragma once

#include "multigrid/cycle.hpp"

namespace roost::detail::ROOST_BACKEND {

/// The border rows again, from the double-precision matrix rounded as the compact form is.
template <bool Precise, int K, class F>
void multiply_border(Context& context, const Level& level, Operands<K> in, F epilogue) {
  const CsrView A = level.A;
  const RowNorm* norm = level.norm.data();
  const float* row_sum = level.compact.row_sum.data();
  const double unit = level.compact.unit;
  const Items border{static_cast<int>(level.border.size()), level.border.data()};
  for_each_row(context, border, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    const double factor = norm[i].factor(unit);
    RowResult<K> row{.x = in.x[i]};
    A.each(team, i, [&](int p) {
      const auto entry = static_cast<float>(factor * A.value[p]);
      row.product += (Precise ? entry : from_bfloat16(to_bfloat16(entry))) * (in.x[A.column[p]] - row.x);
    });
    row.product = team.sum(row.product) + row_sum[i] * row.x;
    if (in.b) row.b = in.b[i];
    if (in.scale) row.scale = from_bfloat16(in.scale[i]);
    if (team.leads()) epilogue(i, row);
  });
}

/// See multiply_rows. The ghosts of x travel while the rows are multiplied, and the few rows that needed them are then
/// done again.
template <bool Precise, int K, class F>
void multiply(Context& context, const Level& level, Operands<K> in, F epilogue) {
  if (level.is_spread()) level.overlap->near.start(context, in.x);
  multiply<Precise>(context, level.compact, in, epilogue);
  if (!level.is_spread()) return;
  level.overlap->near.finish(context, const_cast<Pack<K>*>(in.x));
  multiply_border<Precise>(context, level, in, epilogue);
}

template <int K>
struct KeepProduct {
  Pack<K>* to;
  ROOST_KERNEL void operator()(int i, const RowResult<K>& row) const { to[i] = row.product; }
};

/// The same with sums. Across ranks they wait until the border is done, so as to count each row once.
template <bool Precise, int N, int K, class F, class Finish>
void multiply(Context& context, const Level& level, Operands<K> in, F epilogue, Finish finish) {
  if (!level.is_spread()) return multiply<Precise, N>(context, level.compact, in, epilogue, finish);
  Pack<K>* product = packs<K>(level.product);
  multiply<Precise>(context, level, Operands<K>{in.x}, KeepProduct<K>{product});
  const auto of_row = [=] ROOST_KERNEL(int i) -> Sums<N> {
    return epilogue(
        i, RowResult<K>{product[i], in.x[i], in.b ? in.b[i] : Pack<K>{}, in.scale ? from_bfloat16(in.scale[i]) : 0});
  };
  sum<N>(context, level.own(), of_row, finish);
}

}  // namespace roost::detail::ROOST_BACKEND
