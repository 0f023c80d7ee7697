// The product of a level's operator with K vectors, on one device or across ranks.
#pragma once

#include "multigrid/hierarchy.hpp"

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

/// The same with sums, which count each row once, so the ghosts come first.
template <bool Precise, int N, int K, class F, class Finish>
void multiply(Context& context, const Level& level, Operands<K> in, F epilogue, Finish finish) {
  level.fetch_ghosts(context, const_cast<Pack<K>*>(in.x));
  const OwnRows own = level.own();
  const int first = own.first;
  const auto count = static_cast<unsigned>(own.size());
  const AcrossRanks<N, Finish> across(context, own, finish);
  const auto of_own_row = [=] ROOST_KERNEL(int i, const RowResult<K>& row) -> Sums<N> {
    const Sums<N> sums = epilogue(i, row);
    return Sums<N>::each([&](int k) { return only_if(static_cast<unsigned>(i - first) < count, sums[k]); });
  };
  multiply<Precise, N>(context, level.compact, in, of_own_row, across);
  across.complete(context);
}

}  // namespace roost::detail::ROOST_BACKEND
