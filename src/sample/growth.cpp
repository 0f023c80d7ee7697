// Checks a request for preferential attachment, and chooses how to run it.
#include <cmath>
#include <numeric>

#include "runtime/text.hpp"
#include "sample/graph_core.hpp"
#include "sparse/matrix_core.hpp"

namespace roost {

namespace {

using detail::checked_count;
using detail::Context;
using detail::Growth;
using detail::text;

void require_room(std::int64_t nodes, std::int64_t links, std::int64_t start_nodes, std::int64_t start_edges) {
  if (nodes < start_nodes) {
    throw InputError(text(nodes, " nodes were asked for, but the starting graph has ", start_nodes,
                          "; by default that is links + 1"));
  }
  checked_count(nodes + start_edges + (nodes - start_nodes) * links, "nodes and edges");
}

void start_complete(Growth& growth) {
  const std::int64_t links = growth.links;
  require_room(growth.nodes, links, links + 1, links * (links + 1) / 2);
  growth.start_nodes = growth.links + 1;
  for (int node = 1; node < growth.start_nodes; ++node) {
    for (int earlier = 0; earlier < node; ++earlier) {
      growth.start.source.push_back(node);
      growth.start.target.push_back(earlier);
    }
  }
}

std::vector<int> nodes_of(Context& context, const char* array, Indices indices, int nodes) {
  const auto checked = [&]<class T>(const T* items) -> std::vector<int> {
    std::vector<T> given = detail::to_host(context, items, indices.size());
    const auto bad = std::ranges::find_if(given, [&](T node) { return node < 0 || node >= nodes; });
    if (bad != given.end()) {
      throw InputError(text("the starting graph's ", array, "[", bad - given.begin(), "] is ", *bad, ", but there are ",
                            nodes, " nodes; count from 0"));
    }
    if constexpr (std::same_as<T, int>) return given;
    return {given.begin(), given.end()};
  };
  if (indices.item_bytes() == 8) return checked(static_cast<const std::int64_t*>(indices.data()));
  return checked(static_cast<const int*>(indices.data()));
}

/// Lists the edges by their higher node, whose lower ones then each note that they have met it.
void require_no_repeats(const EdgeList& edges, int nodes) {
  const auto higher = [&](std::size_t e) { return std::max(edges.source[e], edges.target[e]); };
  std::vector<int> place(nodes + 1), lower(edges.source.size()), last_met(nodes);
  for (std::size_t e = 0; e < lower.size(); ++e) ++place[higher(e) + 1];
  std::partial_sum(place.begin(), place.end(), place.begin());
  for (std::size_t e = 0; e < lower.size(); ++e) lower[place[higher(e)]++] = std::min(edges.source[e], edges.target[e]);
  for (int node = 1, p = 0; node < nodes; ++node) {
    for (; p < place[node]; ++p) {
      if (std::exchange(last_met[lower[p]], node) != node) continue;
      throw InputError(text("the starting graph joins nodes ", lower[p], " and ", node,
                            " twice; list each edge once, or allow repeated edges"));
    }
  }
}

void start_from(Context& context, const StartGraph& start, Growth& growth) {
  detail::require_length("the starting graph's target", start.target.size(), start.source.size(), "sources");
  checked_count(start.source.size(), "starting edges");
  growth.start_nodes = checked_count(start.nodes.value_or(0), "starting nodes");
  const int limit = start.nodes ? growth.start_nodes : growth.nodes;
  growth.start = {nodes_of(context, "source", start.source, limit), nodes_of(context, "target", start.target, limit)};
  for (int e = 0; e < growth.start_edges(); ++e) {
    const auto [low, high] = std::minmax(growth.start.source[e], growth.start.target[e]);
    if (low == high)
      throw InputError(text("edge ", e, " of the starting graph is a loop at node ", low, "; leave it out"));
    growth.start_nodes = std::max(growth.start_nodes, high + 1);
  }
  require_room(growth.nodes, growth.links, growth.start_nodes, growth.start_edges());
  if (growth.simple) require_no_repeats(growth.start, growth.start_nodes);
}

Growth checked_growth(Context& context, std::int64_t nodes, std::int64_t links, const GrowthOptions& options) {
  if (links < 1) throw InputError(text("links is ", links, ", but each new node needs at least one"));
  if (!std::isfinite(options.exponent) || !std::isfinite(options.offset)) {
    throw InputError(
        text("the exponent is ", options.exponent, " and the offset ", options.offset, "; both must be finite"));
  }
  Growth growth{.seed = detail::seed_or_random(options.seed),
                .nodes = checked_count(nodes, "nodes"),
                .links = checked_count(links, "links"),
                .exponent = options.exponent,
                .offset = options.offset,
                .simple = options.simple};
  const detail::Call call(context);
  options.start ? start_from(context, *options.start, growth) : start_complete(growth);
  if (options.fitness.size == 0) return growth;
  detail::require_length("fitness", options.fitness.size, nodes, "nodes");
  detail::require_real(options.fitness, "fitness");
  growth.fitness = detail::doubles_of(context, options.fitness);
  for (int node = 0; node < growth.nodes; ++node) {
    const double fitness = growth.fitness[node];
    if (fitness < 0 || !std::isfinite(fitness)) detail::refuse_weight("fitness", node, fitness);
  }
  return growth;
}

/// The parallel form draws again until it has enough distinct nodes, so enough of them must have an edge.
bool runs_in_parallel(const Growth& growth) {
  const bool linear = growth.exponent == 0 || growth.exponent == 1;
  if (!linear || growth.offset < 0 || growth.offset > 1e100 || !growth.fitness.empty()) return false;
  std::vector<char> has_edge(growth.start_nodes);
  for (int e = 0; e < growth.start_edges(); ++e)
    has_edge[growth.start.source[e]] = has_edge[growth.start.target[e]] = 1;
  return std::ranges::count(has_edge, 1) >= (growth.simple ? growth.links : 1);
}

}  // namespace

Graph preferential_attachment(std::int64_t nodes, std::int64_t links, const GrowthOptions& options,
                              const Device& device) {
  return preferential_attachment(nodes, links, options, std::vector{device});
}

Graph preferential_attachment(std::int64_t nodes, std::int64_t links, const GrowthOptions& options,
                              const std::vector<Device>& devices) {
  const auto core = std::make_shared<detail::GraphCore>(devices);
  const Growth growth = checked_growth(core->devices.courier(), nodes, links, options);
  core->seed = growth.seed;
  core->nodes = growth.nodes;
  const std::vector<int> targets = runs_in_parallel(growth) ? std::vector<int>() : detail::grow_serially(growth);
  core->devices.share(growth.edges(), [&](int k, std::int64_t first, std::int64_t count) {
    Context& context = core->devices.context(k);
    core->parts[k] =
        detail::kernels_of(context).attach(context, growth, targets, static_cast<int>(first), static_cast<int>(count));
  });
  return Graph(core);
}

}  // namespace roost
