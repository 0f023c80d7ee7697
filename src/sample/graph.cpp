#include "sample/graph_core.hpp"
#include "sparse/matrix_core.hpp"

namespace roost {

namespace {

using detail::Call;
using detail::Context;
using detail::Edges;
using detail::GraphCore;
using detail::kernels_of;

std::int64_t edges_before(const GraphCore& graph, int part) {
  std::int64_t count = 0;
  for (int k = 0; k < part; ++k) count += static_cast<std::int64_t>(graph.parts[k].source.size());
  return count;
}

/// All the edges on the first device, with room for more after them.
Edges gather(const GraphCore& graph, int room) {
  Context& context = graph.devices.context(0);
  const std::size_t size = edges_before(graph, graph.devices.size()) + room;
  Edges all;
  {
    const Call call(context);
    all = {{context, size}, {context, size}};
  }
  for (int k = 0; k < graph.devices.size(); ++k) {
    const Edges& part = graph.parts[k];
    graph.devices.carry(all.source.data() + edges_before(graph, k), part.source.data(), part.source.bytes());
    graph.devices.carry(all.target.data() + edges_before(graph, k), part.target.data(), part.target.bytes());
  }
  return all;
}

void copy_ends(const GraphCore& graph, detail::Buffer<int> Edges::* ends, IndexOutput out) {
  graph.devices.write_to(out, [&](IndexOutput to) {
    graph.devices.share(0, [&](int k, std::int64_t, std::int64_t) {
      Context& context = graph.devices.context(k);
      const detail::Buffer<int>& own = graph.parts[k].*ends;
      kernels_of(context).copy_indices(context, own.data(), detail::slice(to, edges_before(graph, k), std::ssize(own)));
    });
  });
}

}  // namespace

std::int64_t Graph::nodes() const { return core_->nodes; }
std::int64_t Graph::size() const { return edges_before(*core_, core_->devices.size()); }
std::uint64_t Graph::seed() const { return core_->seed; }

std::vector<GraphPart> Graph::parts() const {
  std::vector<GraphPart> parts;
  for (int k = 0; const Edges& own : core_->parts) {
    parts.push_back(
        {core_->devices[k++], {own.source.data(), own.source.size()}, {own.target.data(), own.target.size()}});
  }
  return parts;
}

void Graph::edges(IndexOutput source, IndexOutput target) const {
  detail::require_length("source", source.size(), size(), "edges");
  detail::require_length("target", target.size(), size(), "edges");
  copy_ends(*core_, &Edges::source, source);
  copy_ends(*core_, &Edges::target, target);
}

EdgeList Graph::edges() const {
  EdgeList list{std::vector<int>(size()), std::vector<int>(size())};
  edges(list.source, list.target);
  return list;
}

void Graph::degrees(IndexOutput out) const {
  detail::require_length("out", out.size(), nodes(), "nodes");
  const Edges gathered = core_->devices.size() > 1 ? gather(*core_, 0) : Edges();
  const Edges& all = core_->devices.size() > 1 ? gathered : core_->parts[0];
  core_->devices.write_to(out, [&](IndexOutput to) {
    Context& context = core_->devices.context(0);
    const Call call(context);
    const detail::GraphKernels kernels = kernels_of(context);
    const auto degrees =
        kernels.degrees(context, core_->nodes, all.source.data(), all.target.data(), static_cast<int>(size()));
    kernels.copy_indices(context, degrees.data(), to);
  });
}

std::vector<int> Graph::degrees() const {
  std::vector<int> all(nodes());
  degrees(all);
  return all;
}

Matrix Graph::laplacian() const {
  detail::checked_size(nodes() + 2 * size(), "entries");
  const Edges all = gather(*core_, core_->nodes);
  Context& context = core_->devices.context(0);
  const Call call(context);
  return kernels_of(context).laplacian(core_->devices[0], core_->nodes, all);
}

Graph chung_lu(Numbers degrees, const ChungLuOptions& options, const Device& device) {
  return chung_lu(degrees, options, std::vector{device});
}

Graph chung_lu(Numbers degrees, const ChungLuOptions& options, const std::vector<Device>& devices) {
  const auto core = std::make_shared<GraphCore>(devices);
  core->seed = detail::seed_or_random(options.seed);
  core->nodes = detail::checked_count(degrees.size, "nodes");
  std::vector<std::int64_t> storage;
  degrees = core->devices.readable(degrees, storage);
  core->devices.share(0, [&](int k, std::int64_t, std::int64_t) {
    Context& context = core->devices.context(k);
    core->parts[k] = kernels_of(context).chung_lu(context, degrees, core->seed, k, core->devices.size());
  });
  const Graph graph(core);
  detail::checked_count(graph.nodes() + graph.size(), "nodes and edges");
  return graph;
}

}  // namespace roost
