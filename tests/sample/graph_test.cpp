#include "roost/graph.hpp"

#include <algorithm>

#include "roost/solver.hpp"
#include "sample/statistics.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Graphs = OnDevice;
ROOST_ON_EACH_DEVICE(Graphs);
using Ints = std::vector<int>;
using Doubles = std::vector<double>;

bool is_simple(const Graph& graph) {
  const EdgeList edges = graph.edges();
  std::vector<std::int64_t> pairs;
  for (std::size_t e = 0; e < edges.source.size(); ++e) {
    if (edges.target[e] < 0 || edges.target[e] >= edges.source[e] || edges.source[e] >= graph.nodes()) return false;
    pairs.push_back(edges.source[e] * graph.nodes() + edges.target[e]);
  }
  std::sort(pairs.data(), pairs.data() + pairs.size());
  return std::ranges::adjacent_find(pairs) == pairs.end();
}

bool are_equal(const Graph& a, const Graph& b) {
  return a.edges().source == b.edges().source && a.edges().target == b.edges().target;
}

/// The probability of each list of targets, by following every branch of the sequential process.
struct Process {
  int nodes, links;
  GrowthOptions rule;
  Doubles fitness;
  std::map<Ints, double> probability;

  void follow(Ints degree, const Ints& targets, int made, double so_far) {
    const Ints own(targets.end() - made, targets.end());
    if (made == links) {
      for (const int node : own) ++degree[node];
      degree.push_back(links);
      if (std::ssize(degree) < nodes) return follow(degree, targets, 0, so_far);
      probability[targets] = so_far;
      return;
    }
    Doubles weight;
    for (int node = 0; node < std::ssize(degree); ++node) {
      const bool taken = rule.simple && std::ranges::count(own, node) > 0;
      weight.push_back(
          taken ? 0 : (fitness.empty() ? 1 : fitness[node]) * (std::pow(degree[node], rule.exponent) + rule.offset));
    }
    for (int node = 0; node < std::ssize(degree); ++node) {
      Ints longer = targets;
      longer.push_back(node);
      if (weight[node] > 0)
        follow(degree, longer, made + 1, so_far * weight[node] / std::reduce(weight.begin(), weight.end()));
    }
  }
};

TEST_P(Graphs, GrowAsTheSequentialProcessDoes) {
  // A path, and a node with no edge.
  const Ints source{0, 2};
  const Ints target{1, 1};
  const Doubles fitness{1, 0.5, 2, 0, 3, 1};
  for (GrowthOptions rule : std::vector<GrowthOptions>{{},
                                                       {.simple = false},
                                                       {.offset = 1.5},
                                                       {.exponent = 0},
                                                       {.exponent = 2.5},
                                                       {.exponent = 0.5, .offset = 1, .fitness = fitness},
                                                       {.exponent = 2, .simple = false}}) {
    Process process{6, 2, rule, rule.fitness.size > 0 ? fitness : Doubles()};
    process.follow({1, 2, 1, 0}, {}, 0, 1);
    rule.start = {source, target, 4};
    std::map<Ints, double> counts;
    for (rule.seed = 0; *rule.seed < (device().is_gpu() ? 2500 : 10'000); ++*rule.seed) {
      const Ints all = preferential_attachment(6, 2, rule, device()).edges().target;
      ++counts[{all.begin() + 2, all.end()}];
    }
    EXPECT_TRUE(follows(counts, process.probability)) << rule.exponent << " " << rule.offset << " " << rule.simple;
  }
}

TEST_P(Graphs, GrownOnesAreSimpleAndFollowTheDegreeLaw) {
  for (const auto& [nodes, m] : {std::pair{60'000, 1}, {50'000, 3}, {4000, 30}}) {
    // Equal fitness changes nothing but the method.
    for (const Doubles& fitness : {Doubles(), Doubles(nodes, 2)}) {
      const Graph graph = preferential_attachment(nodes, m, {.seed = 5, .fitness = fitness}, device());
      EXPECT_EQ(graph.size(), m * (m + 1) / 2 + (nodes - m - 1) * m);
      EXPECT_TRUE(is_simple(graph));
      Doubles law(2 * m + 12);
      const int last = static_cast<int>(law.size()) - 1;
      for (int k = m; k < last; ++k) law[k] = 2.0 * m * (m + 1) / (k * (k + 1.0) * (k + 2));
      law[last] = m * (m + 1.0) / (last * (last + 1.0));
      Ints degrees = graph.degrees();
      for (int& degree : degrees) degree = std::min(degree, last);
      EXPECT_TRUE(follows(degrees, law)) << m;
    }
  }
}

TEST_P(Graphs, GrowDenseOrNotAtAll) {
  EXPECT_TRUE(is_simple(preferential_attachment(330, 300, {.seed = 1}, device())));
  EXPECT_EQ(preferential_attachment(3, 2, {}, device()).degrees(), Ints({2, 2, 2}));
  const Graph from_one_node = preferential_attachment(50, 1, {.start = StartGraph{.nodes = 1}, .offset = 1}, device());
  EXPECT_EQ(from_one_node.size(), 49);
  EXPECT_TRUE(is_simple(from_one_node));
}

TEST_P(Graphs, ChungLuJoinsEachPairWithItsOwnProbability) {
  // Equal ones share a class, in odd and even numbers, and one pair is certain.
  const Doubles degree{1, 9, 1, 1.02, 0, 2.5, 2.5, 2.6, 2.5, 0.001, 7, 0.3};
  const double sum = std::reduce(degree.begin(), degree.end());
  const int trials = device().is_gpu() ? 1500 : 4000;
  std::map<std::pair<int, int>, double> seen;
  for (std::uint64_t seed = 0; seed < static_cast<std::uint64_t>(trials); ++seed) {
    const EdgeList edges = chung_lu(degree, {.seed = seed}, device()).edges();
    for (std::size_t e = 0; e < edges.source.size(); ++e) ++seen[{edges.source[e], edges.target[e]}];
  }
  for (int i = 0; i < 12; ++i) {
    for (int j = 0; j < 12; ++j) {
      const double p = j < i ? std::min(1.0, degree[i] * degree[j] / sum) : 0;
      EXPECT_NEAR(seen[std::pair(i, j)], trials * p, 4.5 * std::sqrt(trials * p * (1 - p)) + (p > 0 && p < 1))
          << i << " " << j;
    }
  }
}

TEST_P(Graphs, ChungLuGivesTheExpectedDegrees) {
  Ints wanted(40'000);
  for (int i = 0; int& degree : wanted) degree = i++ % 100 == 0 ? 200 : 4;
  const Graph graph = chung_lu(wanted, {.seed = 2}, device());
  EXPECT_TRUE(is_simple(graph));
  Ints of_usual;
  double of_hubs = 0;
  for (int i = 0; const int degree : graph.degrees()) {
    if (wanted[i++] == 4) {
      of_usual.push_back(degree);
    } else {
      of_hubs += degree / 400.0;
    }
  }
  Doubles poisson{1};
  for (int k = 1; k < 30; ++k) poisson.push_back(poisson.back() * 4 / k);
  EXPECT_TRUE(follows(of_usual, poisson));
  EXPECT_NEAR(of_hubs, 200, 4);
  EXPECT_EQ(chung_lu(Ints(5), {}, device()).degrees(), Ints(5));
  EXPECT_EQ(chung_lu({}, {}, device()).size(), 0);
}

TEST_P(Graphs, AreTheSameOnEveryListOfDevices) {
  Doubles degrees(30'000);
  for (int i = 0; double& degree : degrees) degree = 300 / std::sqrt(++i);
  const std::vector<std::function<Graph(const std::vector<Device>&)>> makers{
      [](const auto& list) { return preferential_attachment(60'000, 5, {.seed = 8}, list); },
      [](const auto& list) { return preferential_attachment(2000, 40, {.seed = 8, .offset = 0.3}, list); },
      [](const auto& list) { return preferential_attachment(9000, 5, {.seed = 8, .simple = false}, list); },
      [](const auto& list) { return preferential_attachment(900, 2, {.seed = 8, .exponent = 1.2}, list); },
      [](const auto& list) { return preferential_attachment(2, 1, {.seed = 8}, list); },
      [&](const auto& list) { return chung_lu(degrees, {.seed = 8}, list); }};
  for (const auto& make : makers) {
    const Graph expected = make({Device::cpu()});
    for (const std::vector<Device>& list :
         {std::vector{device()}, {device(), Device::cpu(), device()}, {Device::cpu(), device()}}) {
      const Graph graph = make(list);
      EXPECT_TRUE(are_equal(graph, expected));
      EXPECT_TRUE(graph.degrees() == expected.degrees());
      EXPECT_EQ(graph.parts().size(), list.size());
      EXPECT_EQ(graph.laplacian().entries(), expected.laplacian().entries());
      const Placed source = on_device(Ints(graph.size()));
      std::vector<std::int64_t> target(graph.size());
      graph.edges(source.span(), target);
      EXPECT_TRUE(source.read() == expected.edges().source);
      EXPECT_TRUE(std::ranges::equal(target, expected.edges().target));
    }
  }
  EXPECT_FALSE(are_equal(preferential_attachment(99, 2, {}, device()), preferential_attachment(99, 2, {}, device())));
}

TEST_P(Graphs, GiveALaplacianThatTheSolverTakes) {
  const Ints source{0, 1, 1};
  const Ints target{1, 0, 2};
  const Graph graph =
      preferential_attachment(3000, 3, {.seed = 3, .start = {{source, target}}, .simple = false}, device());
  const EdgeList edges = graph.edges();
  Doubles b(3000);
  b[5] = 1;
  b[2500] = -1;
  Doubles x(3000);
  Solver(graph.laplacian()).solve(b, x);
  for (std::size_t e = 0; e < edges.source.size(); ++e) {
    const double flow = x[edges.source[e]] - x[edges.target[e]];
    b[edges.source[e]] -= flow;
    b[edges.target[e]] += flow;
  }
  for (const double residual : b) ASSERT_NEAR(residual, 0, 1e-7);
}

TEST_P(Graphs, RefuseBadRequests) {
  const auto refused = [&](std::int64_t nodes, std::int64_t links, const GrowthOptions& options,
                           std::initializer_list<std::string_view> parts) {
    return refuses([&] { return preferential_attachment(nodes, links, options, device()); }, parts);
  };
  EXPECT_TRUE(refused(10, 0, {}, {"links is 0"}));
  EXPECT_TRUE(refused(3, 3, {}, {"3 nodes", "has 4"}));
  EXPECT_TRUE(refused(1'000'000'000, 50, {}, {"limit"}));
  EXPECT_TRUE(refused(10, 2, {.exponent = NAN}, {"finite"}));
  EXPECT_TRUE(refused(10, 2, {.offset = -3}, {"node 0", "is -1"}));
  EXPECT_TRUE(refused(100, 2, {.exponent = 400}, {"exponent"}));
  EXPECT_TRUE(refused(4, 2, {.fitness = Ints{1, 1}}, {"fitness has length 2"}));
  EXPECT_TRUE(refused(4, 2, {.fitness = Ints{1, 1, -1, 1}}, {"fitness[2] is -1"}));
  EXPECT_TRUE(refused(9, 3, {.start = {{Ints{0}, Ints{1}, 5}}}, {"node 5 needs 3 links", "only 2"}));
  EXPECT_TRUE(refused(9, 1, {.start = {{Ints{0, 2}, Ints{1, 2}}}}, {"edge 1", "loop"}));
  EXPECT_TRUE(refused(9, 1, {.start = {{Ints{0, 1}, Ints{1, 0}}}}, {"nodes 0 and 1 twice"}));
  EXPECT_TRUE(refused(9, 1, {.start = {{Ints{0}, Ints{9}}}}, {"target[0] is 9"}));
  EXPECT_TRUE(refuses([&] { return chung_lu(Doubles{1, NAN}, {}, device()); }, {"degrees[1] is nan"}));
  EXPECT_TRUE(refuses([&] { return chung_lu(Doubles(100'000, 90'000), {}, device()); }, {"limit"}));
}

}  // namespace
}  // namespace roost::test
