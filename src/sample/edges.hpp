// What stands behind a roost::Graph.
#pragma once

#include <vector>

#include "roost/graph.hpp"
#include "runtime/buffer.hpp"

namespace roost::detail {

/// Some consecutive edges of a graph, on one device.
struct Edges {
  Buffer<int> source, target;
};

/// A checked request for preferential attachment, on the host.
struct Growth {
  std::uint64_t seed;
  int nodes, links;
  int start_nodes;
  EdgeList start;
  double exponent, offset;
  std::vector<double> fitness;
  bool simple;

  [[nodiscard]] int start_edges() const { return static_cast<int>(start.source.size()); }
  [[nodiscard]] int edges() const { return start_edges() + (nodes - start_nodes) * links; }
};

/// The targets of all edges, by any rule.
std::vector<int> grow_serially(const Growth& growth);

/// One back end's functions. They are to be called inside a `Call`.
struct GraphKernels {
  /// `count` edges from `first` on. Without the `targets` of all edges, the rule must be one that runs in parallel.
  Edges (*attach)(Context& context, const Growth& growth, const std::vector<int>& targets, int first, int count);
  Edges (*chung_lu)(Context& context, Numbers degrees, std::uint64_t seed, int part, int parts);
  /// From the device's memory to any.
  void (*copy_indices)(Context& context, const int* from, IndexOutput out);
  Buffer<int> (*degrees)(Context& context, int nodes, const int* source, const int* target, int count);
  /// `edges` has room after the edges for an entry of each node.
  Matrix (*laplacian)(const Device& device, int nodes, const Edges& edges);
};

namespace cpu {
GraphKernels graph_kernels();
}
namespace gpu {
GraphKernels graph_kernels();
}

inline GraphKernels kernels_of(Context& context) { return ROOST_DISPATCH(context, graph_kernels()); }

}  // namespace roost::detail
