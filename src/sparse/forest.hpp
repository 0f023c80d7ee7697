#pragma once

#include "sparse/csr.hpp"

namespace roost::detail::ROOST_BACKEND {

struct Forest {
  Buffer<unsigned> root;  ///< each row's lowest connected row
  /// If asked for: s, with s = 1 at the roots and s_i a_ij = s_j a_ji along the trees' edges.
  Buffer<double> scale;
};

/// Points every row at its root, and multiplies the scales on the way. Without scales the order of the jumps does not
/// matter, so they are made in place, where each gains from those before it.
inline void flatten(Context& context, Forest& forest) {
  const int n = static_cast<int>(forest.root.size());
  Forest next{Buffer<unsigned>(context, forest.scale.size()), Buffer<double>(context, forest.scale.size())};
  for (bool moved = true; moved;) {
    unsigned* parent = forest.root.data();
    const double* scale = forest.scale.data();
    unsigned* new_parent = scale ? next.root.data() : parent;
    double* new_scale = next.scale.data();
    moved = first_where(context, n, [=] ROOST_KERNEL(int i) {
              const unsigned above = load_shared(parent + i), further = load_shared(parent + above);
              if (scale) new_scale[i] = scale[i] * scale[above];
              store_shared(new_parent + i, further);
              return further != above;
            }) >= 0;
    if (scale) std::swap(forest, next);
  }
}

/// Spans the entries p of rows i for which is_edge(i, p), by hooking each tree to its lowest neighbour (Shiloach and
/// Vishkin, 1982). The result does not depend on the order of the threads.
template <class IsEdge>
Forest spanning_forest(Context& context, CsrView A, bool with_scales, IsEdge is_edge) {
  Forest forest{tabulate<unsigned>(context, A.rows, [] ROOST_KERNEL(int i) { return i; }),
                tabulate<double>(context, with_scales ? A.rows : 0, [] ROOST_KERNEL(int) { return 1.0; })};
  const Buffer<unsigned> edges(context, forest.scale.size());
  while (true) {
    Buffer<unsigned> parents = copy_of(context, forest.root.data(), A.rows);
    const unsigned* root = forest.root.data();
    unsigned* parent = parents.data();
    unsigned* edge = edges.data();
    // The first pass finds each tree's new parent, and the second an entry that leads there.
    edges.fill_bytes(0xff);
    for (int pass = 0; pass < (with_scales ? 2 : 1); ++pass) {
      for_each_row(context, Items{A.rows}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
        A.each(team, i, [&](int p) {
          const unsigned high = larger(root[i], root[A.column[p]]);
          const unsigned low = smaller(root[i], root[A.column[p]]);
          if (low == high || !is_edge(i, p)) return;
          if (pass == 0) atomic_min(parent + high, low);
          if (pass == 1 && parent[high] == low) atomic_min(edge + high, p);
        });
      });
    }
    if (first_where(context, A.rows, [=] ROOST_KERNEL(int i) { return parent[i] != root[i]; }) < 0) return forest;
    const double* scale = forest.scale.data();
    forest.scale = tabulate<double>(context, with_scales ? A.rows : 0, [=] ROOST_KERNEL(int k) {
      if (edge[k] == ~0U) return scale[k];
      const int i = A.row_of(static_cast<int>(edge[k]));
      const int j = A.column[edge[k]];
      const double ratio = scale[j] / scale[i] * (A.at(j, i) / A.value[edge[k]]);
      return root[i] == static_cast<unsigned>(k) ? ratio : 1 / ratio;
    });
    forest.root = std::move(parents);
    flatten(context, forest);
  }
}

}  // namespace roost::detail::ROOST_BACKEND
