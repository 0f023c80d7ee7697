// `sample` and `graph`.
#include "cli/process.hpp"
#include "roost/index_files.hpp"
#include "roost/io.hpp"
#include "roost/sampler.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

class SampleCommands : public OnDevice {
 protected:
  Outcome run(Args args) {
    args.insert(args.end(), {"--device", GetParam()});
    return run_roost(args);
  }
  Scratch scratch_;
};
ROOST_ON_EACH_DEVICE(SampleCommands);

std::string lines_of(const std::vector<int>& items) {
  std::string text;
  for (const int item : items) text += std::to_string(item) + "\n";
  return text;
}

std::string lines_of(const Graph& graph) {
  const EdgeList edges = graph.edges();
  std::string text;
  for (std::size_t e = 0; e < edges.source.size(); ++e) {
    text += std::to_string(edges.source[e]) + " " + std::to_string(edges.target[e]) + "\n";
  }
  return text;
}

TEST_P(SampleCommands, PrintTheLibrarysDraws) {
  const std::vector<double> weights{1.5, 0, 3, 7};
  const std::string list = scratch_.write("w.txt", "1.5\n0\n3\n7\n");
  const SamplerOptions options{.seed = 18446744073709551615U};
  const std::string seed = "18446744073709551615";
  const std::string expected = lines_of(Sampler(weights, options, device()).draw(50'000));
  EXPECT_TRUE(run({"sample", list, "-n", "5e4", "--seed", seed}).out == expected);
  EXPECT_TRUE(run_roost({"sample", list, "-n", "5e4", "--seed", seed, "--device", GetParam() + ",cpu"}).out ==
              expected);
  EXPECT_EQ(run({"sample", list, "-n", "3", "--distinct", "--seed", seed}).out,
            lines_of(Sampler(weights, options, device()).draw_distinct(3)));
  EXPECT_NE(run({"sample", list, "-n", "99"}).out, run({"sample", list, "-n", "99"}).out);

  const std::string table = scratch_.write("t.csv", "name,age,score\nAda,1,0\nBo,0,2\n");
  EXPECT_EQ(run({"sample", table, "--column", "score", "--json"}).objects().at(0)["index"], 1);
  EXPECT_TRUE(is_bad_input(run({"sample", table}), {"3 columns", "--column"}));
}

TEST_P(SampleCommands, PrintTheLibrarysGraphs) {
  EXPECT_TRUE(run({"graph", "--nodes", "2e4", "--links", "3", "--seed", "4"}).out ==
              lines_of(preferential_attachment(20'000, 3, {.seed = 4}, device())));
  const std::vector<int> source{0, 1};
  const std::vector<int> target{1, 2};
  const std::vector<double> numbers{1, 2, 3, 1, 2, 3, 2, 2};
  const std::string file = scratch_.write("n.txt", "1 2 3 1 2 3 2 2\n");
  const GrowthOptions options{4, {{source, target}}, 0.5, 2, numbers, false};
  EXPECT_EQ(
      run({"graph", "--nodes", "8", "--links", "4", "--seed", "4", "--start", scratch_.write("e.csv", "0,1\n1,2\n"),
           "--exponent", "0.5", "--offset", "2", "--fitness", file, "--repeats"})
          .out,
      lines_of(preferential_attachment(8, 4, options, device())));
  EXPECT_EQ(run({"graph", "--degrees", file, "--seed", "4"}).out, lines_of(chung_lu(numbers, {.seed = 4}, device())));
  EXPECT_EQ(run({"graph", "--nodes", "2", "--links", "1", "--json"}).out, "{\"source\":1,\"target\":0}\n");
}

TEST_P(SampleCommands, WriteFilesThatReadBack) {
  const Graph graph = preferential_attachment(300, 2, {.seed = 1}, device());
  for (const char* name : {"e.npy", "e.csv.gz"}) {
    const Outcome outcome = run({"graph", "--nodes", "300", "--links", "2", "--seed", "1", "-o", scratch_.path(name),
                                 "--laplacian", scratch_.path("L.mtx")});
    EXPECT_EQ(outcome.out + outcome.err, "");
    EXPECT_EQ(io::read_edges(scratch_.path(name)).target, graph.edges().target);
  }
  EXPECT_EQ(io::to_matrix(io::read_matrix(scratch_.path("L.mtx")), device()).to_csr().value,
            graph.laplacian().to_csr().value);
}

TEST_P(SampleCommands, RefuseBadInputAndLeaveNoFile) {
  const std::string weights = scratch_.write("w.txt", "1.5\n0\n");
  const std::string out = scratch_.path("out.txt");
  EXPECT_TRUE(is_bad_input(run({"sample", weights, "-n", "2", "--distinct", "-o", out}), {"only 1 weights"}));
  EXPECT_TRUE(is_bad_input(run({"sample", scratch_.write("w.txt", "1.5\n-2\n"), "-o", out}), {"weights[1] is -2"}));
  EXPECT_TRUE(is_bad_input(run({"sample", weights, "--seed", "1.5"}), {"--seed"}));
  EXPECT_TRUE(is_bad_input(run({"graph", "--nodes", "9"}), {"--links"}));
  EXPECT_TRUE(is_bad_input(run({"graph", "--nodes", "2e9", "--links", "9", "-o", out}), {"limit"}));
  EXPECT_EQ(scratch_.names(), Args{"w.txt"});
}

TEST_P(SampleCommands, CtrlCStopsALongRun) {
  Process process(cli_path(), {"sample", scratch_.write("w.txt", "1.5\n2\n"), "-n", "1e9", "--device", GetParam()});
  process.interrupt_after_output();
  EXPECT_EQ(process.wait().status, -SIGINT);
}

TEST(IndexFiles, FindTheirColumns) {
  Scratch scratch;
  EXPECT_EQ(io::read_weights(scratch.write("w", "Id;Weight (kg)\na;2,5\nb;1\n")).doubles(), std::vector({2.5, 1.0}));
  EXPECT_TRUE(refuses([&] { return io::read_weights(scratch.write("w", "0 5\n1 7\n")); }, {"2 columns"}));
  EXPECT_TRUE(
      refuses([&] { return io::read_weights(scratch.write("w", "id,weight\na,1\nb,2\nTotal,3\n")); }, {"Total"}));
  EXPECT_EQ(io::read_weights(scratch.write("w", "id,weight\na,1\nb,2\nc,3\n")).rows, 3);
  EXPECT_EQ(io::read_edges(scratch.write("e", "kind,Target,Source\nx,4,7\n")).source, std::vector{7});
  EXPECT_TRUE(refuses([&] { return io::read_edges(scratch.write("e", "0 1 1\n1 2 1\n")); }, {"3 columns"}));
  EXPECT_TRUE(refuses([&] { return io::read_edges(scratch.write("e", "0 1\n1 2.5\n")); }, {"edge 1", "2.5"}));
}

}  // namespace
}  // namespace roost::test
