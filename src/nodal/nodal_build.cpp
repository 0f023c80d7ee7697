// Builds the nodal hierarchy's patterns, and computes its values on them.
#include "multigrid/gauss_jordan.hpp"
#include "multigrid/hierarchy.hpp"
#include "nodal/nodal_hierarchy.hpp"
#include "ranks/vectors.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// The most rows of a level that gets a dense inverse. Slender bodies gain from ending early.
constexpr int dense_block_rows = 300;

Csr node_pattern(Context& context, NodeRows rows) {
  const int n = rows.nodes();
  Csr pattern{n, n, group_starts(context, n, [=] ROOST_KERNEL(int I) {
                int count = 0;
                rows.each_neighbour(I, [&](int) { ++count; });
                return count;
              })};
  pattern.column = Buffer<int>(context, pattern.start.read(n));
  const int* start = pattern.start.data();
  int* column = pattern.column.data();
  for_each(context, n, [=] ROOST_KERNEL(int I) {
    int p = start[I];
    rows.each_neighbour(I, [&](int K) { column[p++] = K; });
  });
  return pattern;
}

void mask_basis(Context& context, const NodalHierarchy& hierarchy, Items nodes) {
  const BlockLevel& level = hierarchy.levels[0];
  const int size = level.size;
  const int width = hierarchy.width;
  const int count = hierarchy.near_null->count;
  const std::size_t rows = level.rows();
  const double* vectors = hierarchy.near_null->vectors.data();
  const bool* pinned = level.pinned.data();
  double* basis = hierarchy.basis.data();
  for_each(context, nodes, [=] ROOST_KERNEL(int I) {
    for (std::size_t i = static_cast<std::size_t>(I) * size, end = i + size; i < end; ++i) {
      for (int k = 0; k < width; ++k) basis[i * width + k] = k < count && !pinned[i] ? vectors[k * rows + i] : 0;
    }
  });
}

/// By row: the share of its diagonal's force that the near-null vectors leave unbalanced, as beside a support.
template <int W>
Buffer<double> grounding(Context& context, const NodalHierarchy& hierarchy) {
  const CsrView A = hierarchy.A;
  const auto* basis = reinterpret_cast<const Sums<W>*>(hierarchy.basis.data());
  Buffer<double> shares(context, A.rows);
  double* share = shares.data();
  for_each_row(context, Items{A.rows}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    Sums<W> force{};
    A.each(team, i, [&](int p) { force += A.value[p] * basis[A.column[p]]; });
    force = team.sum(force);
    if (!team.leads()) return;
    Sums<2> sizes{};
    ROOST_UNROLL
    for (int k = 0; k < W; ++k) sizes += {fabs(force[k]), fabs(basis[i][k])};
    share[i] = sizes[1] == 0 ? 1 : smaller(ratio_or_zero(sizes[0], sizes[1] * fabs(A.at(i, i))), 1.0);
  });
  return shares;
}

/// A diffusion matrix on the nodes, from the traces of the blocks. For an isotropic solid that is the Laplacian of the
/// same mesh. Its rows sum to zero, which keeps the partition of unity, unless all of a node's rows are grounded.
Buffer<double> node_graph(Context& context, const NodalHierarchy& hierarchy) {
  Buffer<double> shares;
  with_width(hierarchy.width, [&](auto W) { shares = grounding<W>(context, hierarchy); });
  const BlockLevel& level = hierarchy.levels[0];
  const CsrView pattern = level.pattern.view();
  const int size = level.size;
  const double* share = shares.data();
  const float* rounded = level.rounded.data();
  const double* unit = level.unit.data();
  const bool* pinned = level.pinned.data();
  const double* scale = hierarchy.scale();
  Buffer<double> values(context, pattern.entries);
  double* value = values.data();
  for_each_row(context, Items{pattern.rows}, pattern.shape(), [=] ROOST_KERNEL(const Team& team, int I) {
    Sums<2> sums{};
    pattern.each(team, I, [&](int p) {
      const int K = pattern.column[p];
      double trace = 0;
      for (int a = 0, i = I * size, j = K * size; a < size; ++a, ++i, ++j) {
        if (pinned[i] || pinned[j]) continue;
        const double entry = unit[i] * rounded[(static_cast<std::size_t>(p) * size + a) * size + a];
        trace += scale ? scale[i] * entry * scale[j] : entry;
      }
      sums += K == I ? Sums<2>{trace, 0} : Sums<2>{0, value[p] = trace};
    });
    sums = team.sum(sums);
    double ground = 1;
    for (int a = 0; a < size; ++a) ground = smaller(ground, share[I * size + a]);
    if (team.leads()) value[pattern.find(I, I)] = (ground < 0.03 ? 0 : ground * sums[0]) - sums[1];
  });
  return values;
}

void invert_last_level(Context& context, NodalHierarchy& hierarchy) {
  static_assert(3 * dense_block_rows <= together_scratch);
  const BlockLevel& level = hierarchy.levels.back();
  const CsrView A = level.pattern.view();
  const int size = level.size;
  const double* value = level.value.data();
  double* M = hierarchy.inverse.data();
  together(context, [=] ROOST_KERNEL(const Crew& crew, double* noise) {
    const int n = A.rows * size;
    for (int e = crew.lane; e < n * n; e += crew.size) {
      const int i = e / n;
      const int j = e % n;
      const int p = A.find(i / size, j / size);
      M[e] = p < 0 ? 0 : value[(p * size + i % size) * size + j % size];
      if (i == j) noise[i] = 1e-11 * fabs(M[e]);
    }
    invert(crew, n, M, noise, noise + n);
  });
}

void insert_aggregates(Context& context, const BlockLevel& level, Items nodes, const ItemSet& coarse) {
  const Weights* P = level.weights.data();
  const ItemSet::View set = coarse.view();
  collect(context, nodes, {}, coarse.list(), [=] ROOST_KERNEL(const Team&, int I, Appender& list) {
    for (int k = 0; k < Weights::most; ++k) {
      if (P[I].weight(k) > 0) set.insert(P[I].column(k), list);
    }
  });
}

void renew_finest(Context& context, NodalHierarchy& hierarchy, Items nodes) {
  measure_rows(context, hierarchy.levels[0], hierarchy.A, hierarchy.scale(), nodes);
  round_rows(context, hierarchy.levels[0], hierarchy.A, nodes);
  mask_basis(context, hierarchy, nodes);
}

/// After renew_finest: the smoothers and the coarse levels, for all nodes or from the finest level's `changed`.
void renew_levels(Context& context, NodalHierarchy& hierarchy, bool partial) {
  const auto nodes_of = [&](const BlockLevel& level) { return partial ? level.changed.items() : Items{level.nodes()}; };
  for (int l = 0; l < std::ssize(hierarchy.levels); ++l) {
    BlockLevel& level = hierarchy.levels[l];
    if (level.is_last() && !hierarchy.inverse.empty()) {
      invert_last_level(context, hierarchy);
    } else {
      invert_diagonal(context, level, hierarchy.A, nodes_of(level));
      bound_spectrum(context, level);
    }
    if (!level.is_last()) {
      const BlockLevel& coarse = hierarchy.levels[l + 1];
      if (partial) insert_aggregates(context, level, nodes_of(level), coarse.changed);
      multiply_half(context, hierarchy, l, nodes_of(level));
      multiply_coarse(context, hierarchy, l, nodes_of(coarse));
    }
    if (partial) level.changed.clear(context);
  }
  hierarchy.coarse_cycle = {};
}

}  // namespace

NodalHierarchy build_nodal_hierarchy(Context& context, CsrView A, const NearNull& near_null, bool careful) {
  const int width = near_null.count > 3 ? max_near_null : near_null.count;
  NodalHierarchy hierarchy{A, &near_null, width, Buffer<double>(context, static_cast<std::size_t>(A.rows) * width)};
  hierarchy.careful = careful;
  std::vector<BlockLevel>& levels = hierarchy.levels;
  const int size = near_null.unknowns;
  BlockLevel& finest = levels.emplace_back(BlockLevel{size, node_pattern(context, {A, size})});
  finest.rounded = Buffer<float>::zeros(context, finest.pattern.column.size() * size * size);
  finest.unit = Buffer<double>(context, A.rows);
  finest.pinned = Buffer<bool>(context, A.rows);
  hierarchy.lifted = Buffer<double>(context, static_cast<std::size_t>(finest.nodes()) * width);
  renew_finest(context, hierarchy, Items{finest.nodes()});
  finest.pattern.value = node_graph(context, hierarchy);

  while (true) {
    BlockLevel& level = levels.back();
    level.changed = ItemSet(context, level.nodes());
    level.inverse = Buffer<double>(context, static_cast<std::size_t>(level.rows()) * level.size);
    for (Buffer<double>* vector : {&level.b, &level.x, &level.y}) *vector = Buffer<double>(context, level.rows());
    const bool is_dense = levels.size() > 1 && level.rows() <= dense_block_rows;
    if (is_dense) hierarchy.inverse = Buffer<double>(context, static_cast<std::size_t>(level.rows()) * level.rows());
    Level graph{.A = level.pattern.view(), .norm = Buffer<RowNorm>(context, level.nodes())};
    Csr coarse = is_dense || levels.size() == most_levels ? Csr{} : coarsen(context, graph, {}, levels.size() == 1);
    level.pattern.value = {};
    if (coarse.rows == 0) break;
    checked_size(std::int64_t{coarse.rows} * width, "unknowns on a coarse level");
    level.weights = std::move(graph.down.right);
    level.members = std::move(graph.down.members);
    level.half_product = half_product_pattern(context, level, coarse.rows, width);
    Buffer<double> value(context, coarse.column.size() * width * width);
    levels.push_back({width, std::move(coarse), std::move(value)});
  }
  renew_levels(context, hierarchy, false);
  return hierarchy;
}

void refresh(Context& context, NodalHierarchy& hierarchy, Items rows) {
  const BlockLevel& finest = hierarchy.levels[0];
  const bool partial = rows.count != nullptr;
  if (partial) {
    // A row that becomes pinned changes its neighbours' products with the basis.
    const CsrView pattern = finest.pattern.view();
    const ItemSet::View set = finest.changed.view();
    const int size = finest.size;
    collect(context, rows, {nullptr, 8}, finest.changed.list(),
            [=] ROOST_KERNEL(const Team& team, int i, Appender& list) {
              pattern.each(team, i / size, [&](int p) { set.insert(pattern.column[p], list); });
            });
  }
  renew_finest(context, hierarchy, partial ? finest.changed.items() : Items{finest.nodes()});
  renew_levels(context, hierarchy, partial);
}

}  // namespace roost::detail::ROOST_BACKEND
