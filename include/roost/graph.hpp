// Random graphs. A seed gives the same edges, in the same order, on any device or list of devices.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "roost/device.hpp"
#include "roost/matrix.hpp"
#include "roost/numbers.hpp"

namespace roost {

namespace detail {
struct GraphCore;
}

/// Edge k joins source[k] and target[k].
struct EdgeList {
  std::vector<int> source, target;
};

/// The edges that one device holds, in its memory.
struct GraphPart {
  Device device;
  std::span<const int> source, target;
};

/// An undirected graph without loops, whose edges stay on the devices that made them. Copies are handles.
class Graph {
 public:
  explicit Graph(std::shared_ptr<const detail::GraphCore> core) : core_(std::move(core)) {}

  [[nodiscard]] std::int64_t nodes() const;
  /// The number of edges.
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] std::uint64_t seed() const;
  /// One for each device, in the order of the edges. Valid while the graph lives.
  [[nodiscard]] std::vector<GraphPart> parts() const;

  /// Copies out the edges.
  void edges(IndexOutput source, IndexOutput target) const;
  [[nodiscard]] EdgeList edges() const;
  void degrees(IndexOutput out) const;
  [[nodiscard]] std::vector<int> degrees() const;

  /// The degrees on the diagonal and -1 for each edge, made on the first device. Position k of the matrix is edge k,
  /// for both halves, and position size() + i is the diagonal entry of node i.
  [[nodiscard]] Matrix laplacian() const;

 private:
  std::shared_ptr<const detail::GraphCore> core_;
};

/// The graph that growth starts from. Its edges come first in the result.
struct StartGraph {
  Indices source, target;
  /// By default, one more than the highest node of an edge.
  std::optional<std::int64_t> nodes;
};

/// A node attracts links in proportion to fitness × (degree^exponent + offset).
struct GrowthOptions {
  /// Without one, the system's source of randomness gives it.
  std::optional<std::uint64_t> seed;
  /// By default the complete graph on links + 1 nodes.
  std::optional<StartGraph> start;
  double exponent = 1, offset = 0;
  /// One for each node, or none.
  Numbers fitness;
  /// Whether a node's links go to distinct nodes, as successive draws. If not, they are independent draws.
  bool simple = true;
};

/// Barabási and Albert's process: nodes arrive one by one, and each is the source of `links` edges to earlier nodes,
/// which it chooses by their degrees at its arrival.
///
/// The rule runs in parallel if the exponent is 0 or 1, the offset is not negative, and there is no fitness. Any other
/// runs on one CPU thread, and its edges then move to the device.
Graph preferential_attachment(std::int64_t nodes, std::int64_t links, const GrowthOptions& options = {},
                              const Device& device = Device::best());
Graph preferential_attachment(std::int64_t nodes, std::int64_t links, const GrowthOptions& options,
                              const std::vector<Device>& devices);

struct ChungLuOptions {
  std::optional<std::uint64_t> seed;
};

/// Chung and Lu's graph: each pair of nodes is an edge with probability min(1, degree[i] degree[j] / Σ degree),
/// independently of the others.
Graph chung_lu(Numbers degrees, const ChungLuOptions& options = {}, const Device& device = Device::best());
Graph chung_lu(Numbers degrees, const ChungLuOptions& options, const std::vector<Device>& devices);

}  // namespace roost
