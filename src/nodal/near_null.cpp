#include "nodal/nodes.hpp"
#include "ranks/vectors.hpp"
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Whether nearly all nodes of this size have rows that reach the same nodes.
bool has_nodes_of(Context& context, CsrView A, int unknowns) {
  if (A.rows % unknowns != 0) return false;
  const NodeRows rows{A, unknowns};
  const Sums<2> counts = total<2>(context, samples, [=] ROOST_KERNEL(int k) {
    const int node = sample(k, rows.nodes());
    if (A.start[(node + 1) * unknowns] - A.start[node * unknowns] > longest_sample) return Sums<2>{};
    Sums<2> pairs{};
    NodeRows::Walk walk(rows, node);
    for (int K = walk.next_node(); K >= 0; K = walk.next_node()) {
      int reaching = 0;
      for (int a = 0; a < unknowns; ++a) {
        bool reaches = false;
        walk.take(a, K, [&](int, double) { reaches = true; });
        reaching += reaches;
      }
      if (K != node) pairs += {1, reaching == unknowns ? 1.0 : 0.0};
    }
    return pairs;
  });
  return counts[0] > 0 && counts[1] >= 0.75 * counts[0];
}

int detect_unknowns(Context& context, CsrView A, std::initializer_list<int> sizes) {
  for (const int unknowns : sizes) {
    if (has_nodes_of(context, A, unknowns)) return unknowns;
  }
  return 1;
}

/// `count` vectors, with value(k, i) in row i of vector k.
template <class F>
NearNull make_vectors(Context& context, int rows, int unknowns, int count, F value) {
  NearNull result{unknowns, count, Buffer<double>(context, static_cast<std::size_t>(rows) * count)};
  for (int k = 0; k < count; ++k) {
    double* v = result.vectors.data() + static_cast<std::size_t>(k) * rows;
    for_each(context, rows, [=] ROOST_KERNEL(int i) { v[i] = value(k, i); });
  }
  return result;
}

/// A rotation about a distant origin is nearly a translation, and the coarse levels would lose its digits.
void orthonormalise(Context& context, int rows, const NearNull& near_null) {
  const auto vector = [&](int k) { return near_null.vectors.data() + static_cast<std::size_t>(k) * rows; };
  for (int k = 0; k < near_null.count; ++k) {
    normalise(context, rows, vector(k));
    for (int j = 0; j < k; ++j)
      add_multiple(context, rows, vector(k), -dot(context, rows, vector(j), vector(k)), vector(j));
    if (normalise(context, rows, vector(k)) < 1e-13) scale_by(context, rows, vector(k), 0);
  }
}

/// The translations, then the rotations.
NearNull rigid_motions(Context& context, int rows, int dimensions, ValueReader position) {
  return make_vectors(context, rows, dimensions, dimensions == 2 ? 3 : 6, [=] ROOST_KERNEL(int k, int i) {
    const int axis = i % dimensions;
    if (k < dimensions) return axis == k ? 1.0 : 0.0;
    const int from = k - dimensions;
    const int to = (from + 1) % dimensions;
    return axis == from ? -position[i - axis + to] : axis == to ? position[i - axis + from] : 0.0;
  });
}

NearNull from_coordinates(Context& context, CsrView A, const SolverOptions& options) {
  require_length("coordinates", options.coordinates.size(), A.rows, "unknowns, each of which needs one");
  const int given = options.unknowns_per_node;
  const int dimensions = given > 0 ? given : detect_unknowns(context, A, {3, 2});
  if (dimensions != 2 && dimensions != 3) {
    throw InputError(given > 0 ? text("unknowns_per_node is ", given, ", but coordinates need 2 or 3; give near_null")
                               : "the pattern does not show nodes of 2 or 3 unknowns; set unknowns_per_node");
  }
  const ResidentValues resident(context, options.coordinates);
  require_finite(context, "coordinates", resident.reader(), A.rows);
  return rigid_motions(context, A.rows, dimensions, resident.reader());
}

NearNull from_vectors(Context& context, CsrView A, const SolverOptions& options) {
  const std::int64_t size = options.near_null.size();
  const int rows = A.rows;
  if (size % rows != 0 || size / rows > max_near_null) {
    throw InputError(text("near_null has ", size, " values; it must hold 1 to ", max_near_null, " vectors of ", rows));
  }
  const ResidentValues resident(context, options.near_null);
  const ValueReader given = resident.reader();
  require_finite(context, "near_null", given, size);
  const int unknowns =
      options.unknowns_per_node > 0 ? options.unknowns_per_node : detect_unknowns(context, A, {6, 3, 2});
  return make_vectors(context, rows, unknowns, static_cast<int>(size / rows),
                      [=] ROOST_KERNEL(int k, int i) { return given[std::int64_t{k} * rows + i]; });
}

}  // namespace

NearNull given_near_null(MatrixCore& matrix, const SolverOptions& options) {
  Context& context = store_of(matrix).context;
  const CsrView A = store_of(matrix).structure.matrix.view();
  const int unknowns = options.unknowns_per_node;
  if (unknowns < 0 || unknowns > max_unknowns_per_node || A.rows % larger(unknowns, 1) != 0) {
    throw InputError(text("unknowns_per_node is ", unknowns, "; it must be from 1 to ", max_unknowns_per_node,
                          " and divide the ", A.rows, " rows, or be 0 to have it found"));
  }
  const bool has_coordinates = options.coordinates.size() > 0;
  const bool has_vectors = options.near_null.size() > 0;
  if (has_coordinates && has_vectors) throw InputError("give coordinates or near_null, not both");
  if (A.rows == 0 || !(has_coordinates || has_vectors)) return {unknowns};
  NearNull result = (has_coordinates ? from_coordinates : from_vectors)(context, A, options);
  orthonormalise(context, A.rows, result);
  return result;
}

NearNull guess_near_null(Context& context, CsrView A, const RowSample& rows, int unknowns) {
  // Coupled diffusion has no opposed links, and the strength of links sorts its unknowns out unaided.
  if (unknowns == 0) unknowns = rows.opposed > 0.15 ? detect_unknowns(context, A, {6, 3, 2}) : 1;
  if (unknowns > 1) {
    return make_vectors(context, A.rows, unknowns, unknowns,
                        [=] ROOST_KERNEL(int k, int i) { return i % unknowns == k ? 1.0 : 0.0; });
  }
  if (rows.excess < 0.02 || rows.scaled_excess > 0.25 * rows.excess) return {1};
  return make_vectors(context, A.rows, 1, 1,
                      [=] ROOST_KERNEL(int, int i) { return ratio_or_zero(1, sqrt(fabs(A.at(i, i)))); });
}

}  // namespace roost::detail::ROOST_BACKEND
