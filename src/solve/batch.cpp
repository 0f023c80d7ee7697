#include "solve/batch.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

template <int K>
Measured measure_columns(Context& context, const FineView& fine, const Batch& batch) {
  const CsrView A = fine.A;
  const auto column = Vec<Column, K>::each([&](int k) { return batch.column[k]; });
  auto* u = reinterpret_cast<Pack<K>*>(fine.u);
  const auto row_sums = [=] ROOST_KERNEL(const Team& team, int i) {
    Sums<K> Ax{};
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      Ax += A.value[p] * Sums<K>::each([&](int k) { return column[k].x[j]; });
    });
    Ax = team.sum(Ax);
    Sums<2 * K + 1> sums{};
    if (!team.leads()) return sums;
    const int place = fine.numbering.place_of(i);
    Pack<K> scaled{};
    ROOST_UNROLL
    for (int k = 0; k < K; ++k) {
      const RowResidual r(column[k], i, fine.norm[i], column[k].b[i], Ax[k]);
      column[k].Ax[i] = Ax[k];
      sums[k] = r.sums[0];
      sums[K + k] = r.sums[1];
      sums[2 * K] += r.sums[2];
      if (u) scaled[k] = fine.to_cycle(i, place, r.for_cycle, column[k].gain);
    }
    if (u) u[place] = scaled;
    return sums;
  };
  const Sums<2 * K + 1> sums =
      total_of_rows<2 * K + 1>(context, fine.own, A.shape(A.entries < 8 * std::int64_t{A.rows} ? 8 : 4), row_sums);
  Measured measured{.pins_unmet = sums[2 * K] > 0};
  for (int k = 0; k < batch.count; ++k) measured.residuals[k] = column[k].relative(sums[k], sums[K + k]);
  return measured;
}

}  // namespace

Measured measure(Context& context, const FineView& fine, const Batch& batch) {
  for (int k = 0; k < batch.count; ++k) fine.fetch_ghosts(context, batch.column[k].x);
  return batch.width() == 1 ? measure_columns<1>(context, fine, batch)
                            : measure_columns<batch_size>(context, fine, batch);
}

void meet_pins(Context& context, const FineView& fine, const Column& column) {
  for_each(context, fine.A.rows, [=] ROOST_KERNEL(int i) {
    if (fine.norm[i].pins()) column.x[i] += (column.b[i] - column.Ax[i]) / fine.A.at(i, i);
  });
}

bool is_at_rounding_limit(Context& context, const FineView& fine, const Batch& batch, int k) {
  const CsrView A = fine.A;
  const Column column = batch.column[k];
  const std::size_t width = batch.width();
  const auto is_beyond = [=] ROOST_KERNEL(const Team& team, int i) {
    double size = 0;
    A.each(team, i, [&](int p) { size += fabs(A.value[p] * column.x[A.column[p]]); });
    size = team.sum(size) + fabs(column.b[i]);
    const double r = fabs(column.b[i] - column.Ax[i]);
    if (fine.u && team.leads() && r <= 1e-15 * size) fine.u[fine.numbering.place_of(i) * width + k] = 0;
    return Sums<1>{is_finite(size) && r <= 1e-14 * size ? 0.0 : 1.0};
  };
  return total_of_rows<1>(context, fine.own, A.shape(), is_beyond)[0] == 0;
}

Residual relative_norms(Context& context, const FineView& fine, const Column& column, const double* r, double factor) {
  const Sums<3> sums = total<3>(context, fine.own, [=] ROOST_KERNEL(int i) {
    return RowResidual(column, i, fine.norm[i], factor * r[i], 0).sums;
  });
  return column.relative(sums[0], sums[1]);
}

Buffer<double> residual_of(Context& context, int n, const Column& column) {
  return tabulate<double>(context, n, [=] ROOST_KERNEL(int i) { return column.b[i] - column.Ax[i]; });
}

void precondition(Context& context, Hierarchy& hierarchy, const FineView& fine, const double* r, double* z) {
  const Level& level = hierarchy.levels[0];
  Pack<1>* u = packs<1>(level.u);
  Pack<1>* answer = packs<1>(level.y);
  stream(context, fine.own, [=] ROOST_KERNEL(int i) {
    const int place = fine.numbering.place_of(i);
    u[place] = {fine.to_cycle(i, place, r[i], 1)};
  });
  cycle<1>(context, hierarchy, u, answer, nullptr);
  for_each(context, fine.A.rows, [=] ROOST_KERNEL(int i) { z[i] = answer[fine.numbering.place_of(i)][0]; });
}

}  // namespace roost::detail::ROOST_BACKEND
