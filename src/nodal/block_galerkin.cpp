// The coarse operators of the nodal hierarchy. A team takes a node, and each of its threads a row of the blocks, so
// every sum has a fixed order.
#include "multigrid/hierarchy.hpp"
#include "nodal/nodal_hierarchy.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Gives the Accumulator the columns of P in the rows that a node is linked to.
struct ReachedAggregates {
  CsrView pattern;
  const Weights* P;

  struct NoValue {
    ROOST_INLINE double operator()(int /*column*/, std::int64_t /*sum*/) const { return 0; }
  };

  template <class Sink>
  ROOST_KERNEL NoValue operator()(const Team& /*team*/, Share share, int node, Sink& sink) const {
    for (int p = pattern.start[node] + share.index; Sink::wants_pattern && p < pattern.start[node + 1];
         p += share.count) {
      const Weights row = P[pattern.column[p]];
      ROOST_UNROLL
      for (int k = 0; k < Weights::most; ++k) {
        if (row.weight(k) > 0) sink.add(row.column(k), 0);
      }
    }
    return {};
  }
};

template <int W>
Sums<W>* rows_of(double* values) {
  return reinterpret_cast<Sums<W>*>(values);
}

template <int W>
void multiply_half(Context& context, const NodalHierarchy& hierarchy, int l, Items nodes) {
  const BlockLevel& level = hierarchy.levels[l];
  const NodeRows finest{hierarchy.A, level.size};
  const CsrView A = level.pattern.view();
  const CsrView AP = level.half_product.view();
  const int size = level.size;
  const Sums<W>* basis = l == 0 ? rows_of<W>(hierarchy.basis.data()) : nullptr;
  const Sums<W>* value = rows_of<W>(level.value.data());
  const Weights* P = level.weights.data();
  Sums<W>* product = rows_of<W>(AP.value);
  for_each_row(context, nodes, by_block_row(size), [=] ROOST_KERNEL(const Team& team, int I) {
    AP.each(Solo{}, I, [&](int q) {
      for (int a = team.lane; a < size; a += team.size) product[static_cast<std::size_t>(q) * size + a] = {};
    });
    NodeRows::Walk walk(finest, basis ? I : 0);
    A.each(Solo{}, I, [&](int p) {
      const int K = A.column[p];
      const Weights to = P[K];
      const auto entry =
          Vec<int, Weights::most>::each([&](int k) { return to.weight(k) > 0 ? AP.find(I, to.column(k)) : -1; });
      for (int a = team.lane; a < size; a += team.size) {
        Sums<W> row{};
        if (basis) {
          walk.take(a, K, [&](int j, double a_ij) { row += a_ij * basis[j]; });
        } else {
          row = value[static_cast<std::size_t>(p) * W + a];
        }
        ROOST_UNROLL
        for (int k = 0; k < Weights::most; ++k) {
          if (entry[k] >= 0) product[static_cast<std::size_t>(entry[k]) * size + a] += to.share(k) * row;
        }
      }
    });
  });
}

template <int W>
void multiply_coarse(Context& context, const NodalHierarchy& hierarchy, int l, Items nodes) {
  const BlockLevel& level = hierarchy.levels[l];
  const CsrView AP = level.half_product.view();
  const CsrView coarse = hierarchy.levels[l + 1].pattern.view();
  const int size = level.size;
  const double* basis = l == 0 ? hierarchy.basis.data() : nullptr;
  const Sums<W>* product = rows_of<W>(AP.value);
  const Weights* P = level.weights.data();
  const int* member_start = level.members.start.data();
  const int* member = level.members.item.data();
  Sums<W>* value = rows_of<W>(hierarchy.levels[l + 1].value.data());
  const CsrView finest = hierarchy.A;
  const CsrView pattern = level.pattern.view();
  const Sums<W>* fine_value = rows_of<W>(level.value.data());
  for_each_row(context, nodes, by_block_row(W), [=] ROOST_KERNEL(const Team& team, int J) {
    coarse.each(Solo{}, J, [&](int p) {
      for (int k = team.lane; k < W; k += team.size) value[static_cast<std::size_t>(p) * W + k] = {};
    });
    for (int m = member_start[J]; m < member_start[J + 1]; ++m) {
      const int I = member[m];
      const double weight = P[I].weight_of(J) * (1.0 / Weights::one);
      if (weight == 0) continue;
      int p = coarse.start[J];
      AP.each(Solo{}, I, [&](int q) {
        p = first_not_less(coarse.column, p, coarse.start[J + 1], AP.column[q]);
        const Sums<W>* block = product + static_cast<std::size_t>(q) * size;
        for (int k = team.lane; k < W; k += team.size) {
          Sums<W> row = basis ? Sums<W>{} : block[k];
          for (int a = 0; basis && a < size; ++a)
            row += basis[static_cast<std::size_t>(I * size + a) * W + k] * block[a];
          value[static_cast<std::size_t>(p) * W + k] += weight * row;
        }
      });
    }
    // Where a node is a whole free body, its block is all rounding, which the inverse could not tell from stiffness.
    for (int k = team.lane; k < W && coarse.length(J) == 1; k += team.size) {
      double stiffness = 0;
      for (int m = member_start[J]; m < member_start[J + 1]; ++m) {
        const int I = member[m];
        if (!basis) stiffness += fabs(fine_value[static_cast<std::size_t>(pattern.find(I, I)) * W + k][k]);
        for (int i = I * size; basis && i < (I + 1) * size; ++i) {
          const double motion = basis[static_cast<std::size_t>(i) * W + k];
          stiffness += fabs(finest.at(i, i)) * motion * motion;
        }
      }
      Sums<W>& row = value[static_cast<std::size_t>(coarse.start[J]) * W + k];
      if (fabs(row[k]) <= 1e-12 * stiffness) row = {};
    }
  });
}

}  // namespace

Csr half_product_pattern(Context& context, const BlockLevel& level, int aggregates, int width) {
  const CsrView A = level.pattern.view();
  const std::int64_t terms = std::int64_t{A.entries} * Weights::most;
  SummedRows rows = Accumulator(context, A.rows, aggregates, terms)
                        .build(context, ReachedAggregates{A, level.weights.data()},
                               static_cast<int>(smaller(terms, max_matrix_size)));
  if (rows.start.empty()) throw MemoryError("the coarse levels would have too many entries");
  rows.value = {};
  rows.value = Buffer<double>(context, rows.column.size() * level.size * width);
  return {A.rows, aggregates, std::move(rows.start), std::move(rows.column), std::move(rows.value)};
}

void multiply_half(Context& context, NodalHierarchy& hierarchy, int l, Items nodes) {
  with_width(hierarchy.width, [&](auto W) { multiply_half<W>(context, hierarchy, l, nodes); });
}

void multiply_coarse(Context& context, NodalHierarchy& hierarchy, int l, Items coarse_nodes) {
  with_width(hierarchy.width, [&](auto W) { multiply_coarse<W>(context, hierarchy, l, coarse_nodes); });
}

}  // namespace roost::detail::ROOST_BACKEND
