// Linear preferential attachment in parallel, with the distribution of the sequential process.
//
// To choose a node by its degree is to choose an end of an earlier edge (Batagelj and Brandes, 2005). The source of any
// edge is known from its number, and its target is a choice of the same kind.
#include "roost/tree_descent.hpp"
#include "runtime/chains.hpp"
#include "sample/generators.hpp"
#include "sample/random.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// As `?:`, but a loop that calls it can be vectorised.
ROOST_INLINE int pick(bool condition, int yes, int no) { return only_if(condition, yes) | only_if(!condition, no); }

/// A *choice* below `nodes` is that node. Any other stands for the target of edge `choice - nodes`.
struct Rule {
  std::uint64_t seed;
  int nodes, links, start_nodes, start_edges;
  double per_link;  ///< 1 / links
  double per_end;   ///< what each end of an edge adds to the attraction of its node
  double per_node;  ///< the attraction of a node with no edges
  const int *start_source, *start_target;

  /// For an edge after those of the start. The product is exact enough for any int, and cheaper than a division.
  [[nodiscard]] ROOST_KERNEL int new_source(int edge) const {
    return start_nodes + static_cast<int>((edge - start_edges + 0.5) * per_link);
  }
  [[nodiscard]] ROOST_KERNEL int source(int edge) const {
    return pick(edge < start_edges, start_source[smaller(edge, start_edges - 1)], new_source(edge));
  }
  [[nodiscard]] ROOST_KERNEL int first_edge(int node) const { return start_edges + (node - start_nodes) * links; }

  [[nodiscard]] ROOST_KERNEL int choose(int node, int edge, int attempt) const {
    const RandomBits bits = random_bits(seed, Purpose::attachment, edge, attempt);
    const std::uint32_t ends = 2U * first_edge(node);
    const std::uint32_t end = below(bits.first, ends);
    const int earlier = static_cast<int>(end >> 1);
    const int by_degree = pick(end & 1, nodes + earlier, source(earlier));
    if (on_gpu && per_node == 0) return by_degree;
    // Products alone, so that no compiler can fuse a multiplication with an inexact addition.
    const double u = unit_interval(bits.second);
    const bool is_uniform = u * (2 * per_end * first_edge(node)) < (1 - u) * (per_node * node);
    return pick(is_uniform, static_cast<int>(below(bits.first, node)), by_degree);
  }
};

/// Gives a new node its targets. For distinct ones, an edge takes its first choice that no earlier edge of the node
/// has. `target` starts with the complement of each edge's first choice, so a target is known once it is not negative.
/// A team holds as many of the node's edges as it has lanes, and settles them in their order.
struct Targets {
  Rule rule;
  int* target;
  int edges;
  bool distinct;

  struct Node {
    int node, end;       ///< and the end of its edges
    int first, settled;  ///< the first edge that the team holds, and how many from there on are done
    int attempt, choice;
    std::uint64_t seen;  ///< a bit for each of this lane's targets, which spares a team of one most comparisons
  };

  [[nodiscard]] ROOST_KERNEL int first_choice(int edge, int end) const { return edge < end ? ~target[edge] : 0; }

  [[nodiscard]] ROOST_KERNEL Node open(const Team& team, int k) const {
    const int node = rule.start_nodes + k;
    const int first = rule.first_edge(node);
    return {node, first + rule.links, first, 0, 0, first_choice(first + team.lane, first + rule.links), 0};
  }

  /// The node that a choice stands for, or a negative number if that is not yet known.
  [[nodiscard]] ROOST_KERNEL int follow(int choice, int edge) const {
    if constexpr (!on_gpu) {
      prefetch(target + (larger(~load_shared(target + smaller(edge + 48, edges - 1)), rule.nodes) - rule.nodes));
      const int copied = load_shared(target + larger(choice - rule.nodes, 0));
      return pick(choice < rule.nodes, choice, copied);
    } else {
      return choice < rule.nodes ? choice : load_shared(target + (choice - rule.nodes));
    }
  }

  ROOST_KERNEL Turn turn(const Team& team, Node& at) const {
    const int edge = at.first + team.lane;
    const int chosen = follow(at.choice, edge);
    if (chosen >= 0) at.choice = chosen;
    const std::uint64_t bit = std::uint64_t{1} << (chosen & 63);
    int repeats = distinct && held_by_earlier_lane(team, chosen);
    if (distinct && (team.size > 1 || (at.seen & bit) != 0)) {
      for (int own = at.end - rule.links; own < at.first; ++own) repeats += target[own] == chosen;
    }
    const int settled = first_lane(team, edge < at.end && (chosen < 0 || repeats > 0));
    if (team.lane >= at.settled && team.lane < settled && edge < at.end) store_shared(target + edge, chosen);
    if (settled < team.size) {
      at.settled = settled;
      const bool draws_again = team.lane == settled && chosen >= 0;
      if (draws_again) at.choice = rule.choose(at.node, edge, ++at.attempt);
      return team.any(draws_again) ? Turn::advanced : Turn::blocked;
    }
    at.first += team.size;
    if (at.first >= at.end) return Turn::done;
    team.sync();
    at = {at.node, at.end, at.first, 0, 0, first_choice(at.first + team.lane, at.end), at.seen | bit};
    return Turn::advanced;
  }
};

/// The targets of all edges before `end`, and of the rest of that node's.
Buffer<int> targets_in_order(Context& context, const Rule& rule, int end, bool distinct) {
  const int new_nodes = divide_up(larger(end - rule.start_edges, 0), rule.links);
  const int edges = rule.start_edges + new_nodes * rule.links;
  Buffer<int> targets(context, edges);
  int* target = targets.data();
  context.copy(target, rule.start_target, rule.start_edges * sizeof(int));
  stream(context, edges - rule.start_edges, [=] ROOST_KERNEL(int k) {
    const int edge = rule.start_edges + k;
    target[edge] = ~rule.choose(rule.new_source(edge), edge, 0);
  });
  const int team = static_cast<int>(smaller(std::bit_ceil(static_cast<unsigned>(rule.links)), 32U));
  in_order(context, new_nodes, team, Targets{rule, target, edges, distinct});
  return targets;
}

/// With repeats allowed, an edge can recompute the choices that it copies (Sanders and Schulz, 2016), so that a device
/// needs no edges but its own.
Buffer<int> independent_targets(Context& context, const Rule& rule, int first, int count) {
  return tabulate<int>(context, count, [=] ROOST_KERNEL(int k) {
    for (int edge = first + k; true;) {
      if (edge < rule.start_edges) return rule.start_target[edge];
      const int choice = rule.choose(rule.new_source(edge), edge, 0);
      if (choice < rule.nodes) return choice;
      edge = choice - rule.nodes;
    }
  });
}

}  // namespace

Edges attach(Context& context, const Growth& growth, const std::vector<int>& targets, int first, int count) {
  if (count == 0) return {};
  // `Rule::source` reads an item even where there are none.
  Buffer<int> start_sources = Buffer<int>::zeros(context, growth.start_edges() + 1);
  context.copy(start_sources.data() + 1, growth.start.source.data(), growth.start_edges() * sizeof(int));
  const Buffer<int> start_targets(context, growth.start.target);
  const bool uniform = growth.exponent == 0;
  const Rule rule{.seed = growth.seed,
                  .nodes = growth.nodes,
                  .links = growth.links,
                  .start_nodes = growth.start_nodes,
                  .start_edges = growth.start_edges(),
                  .per_link = 1.0 / growth.links,
                  .per_end = uniform ? 0.0 : 1.0,
                  .per_node = uniform ? 1 : growth.offset,
                  .start_source = start_sources.data() + 1,
                  .start_target = start_targets.data()};

  Edges edges{{context, static_cast<std::size_t>(count)}, {}};
  stream(context, count, [=, source = edges.source.data()] ROOST_KERNEL(int k) { source[k] = rule.source(first + k); });
  if (!targets.empty()) {
    edges.target = copy_of(context, targets.data() + first, count);
  } else if (!growth.simple && first > 0) {
    edges.target = independent_targets(context, rule, first, count);
  } else {
    edges.target = targets_in_order(context, rule, first + count, growth.simple);
    if (edges.target.size() != edges.source.size()) edges.target = copy_of(context, edges.target.data() + first, count);
  }
  return edges;
}

}  // namespace roost::detail::ROOST_BACKEND
