#include "cli/process.hpp"
#include "io/npy.hpp"
#include "roost/table.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

class CompareCommand : public OnDevice {
 protected:
  Outcome run(const std::string& a, const std::string& b, Args args = {}) {
    args.insert(args.begin(),
                {"compare", scratch.write("a.txt", a), scratch.write("b.txt", b), "--device", GetParam()});
    return run_roost(args);
  }
  Scratch scratch;
};
ROOST_ON_EACH_DEVICE(CompareCommand);

TEST_P(CompareCommand, ValuesInEachForm) {
  const std::string a = "level\n10\n10\nnan\n-0\n", b = "9.5 10 1 -1\n";
  EXPECT_EQ(run(a, b).out, "1\n0\n0\n1\n");
  EXPECT_EQ(run(a, b, {"--relation", "ge", "--count"}).out, "3\n");
  EXPECT_EQ(run(a, b, {"--relation", "!=", "--indices"}).out, "0\n2\n3\n");
  EXPECT_EQ(run(a, b, {"--json"}).objects().at(0),
            nlohmann::json({{"size", 4}, {"count", 2}, {"result", {1, 0, 0, 1}}}));
  EXPECT_EQ(run(a, b, {"-o", scratch.path("out.npy")}).out, "");
  EXPECT_EQ(io::read_table(scratch.path("out.npy")).doubles(), (std::vector<double>{1, 0, 0, 1}));
  EXPECT_EQ(run_roost({"compare", scratch.path("a.txt"), "-2.5", "--device", GetParam()}).out, "1\n1\n0\n1\n");
  EXPECT_EQ(run("9007199254740993\n", "9007199254740992\n").out, "1\n");
}

TEST_P(CompareCommand, LongListsAndBinaryFilesOfOtherTypes) {
  std::string bytes = io::npy_preamble("u1", 9000, 1, false), hundreds, lines, indices;
  for (int k = 0; k < 9000; ++k) {
    bytes += static_cast<char>(k % 251);
    hundreds += "100\n";
    lines += k % 251 > 100 ? "1\n" : "0\n";
    if (k % 251 > 100) indices += std::to_string(k) + "\n";
  }
  EXPECT_EQ(run(bytes, hundreds).out, lines);
  EXPECT_EQ(run(bytes, hundreds, {"--indices"}).out, indices);
  EXPECT_EQ(run(bytes, hundreds, {"--indices", "-o", scratch.path("out.npy")}).out, indices);
  EXPECT_EQ(run(bytes, hundreds, {"--json"}).objects().at(0)["result"].size(), 9000);
  EXPECT_EQ(run_roost({"compare", scratch.path("a.txt"), "100.5", "--device", GetParam()}).out, lines);
  EXPECT_EQ(run(bytes, bytes, {"--spectrum", "90", "--count"}).out, "0\n");
}

TEST_P(CompareCommand, Spectra) {
  // The first has its power in bin 1, at a level of 4 if it is complex. The second has 1 in every bin.
  const std::string turning = "1 0\n0 1\n-1 0\n0 -1\n", pulse = "1 0\n0 0\n0 0\n0 0\n";
  EXPECT_EQ(run(turning, pulse, {"--spectrum", "4", "--iq", "--margin-db", "12"}).out, "0\n1\n0\n0\n");
  EXPECT_EQ(run(turning, pulse, {"--spectrum", "4", "--iq", "--margin-db", "12.1", "--count"}).out, "0\n");
  EXPECT_EQ(run(turning, pulse, {"--spectrum", "4", "--columns", "1"}).out, "0\n1\n0\n");
  EXPECT_EQ(run(turning, pulse, {"--spectrum", "4", "--columns", "1", "--window", "hann"}).out, "1\n1\n1\n");
  EXPECT_TRUE(is_bad_input(run(turning, pulse, {"--spectrum", "4"}), {"2 columns", "--iq"}));
}

TEST_P(CompareCommand, WrongLengthsAreBothNamed) {
  EXPECT_TRUE(is_bad_input(run("1 2 3", "1 2"), {"a.txt has 3", "b.txt has 2"}));
  EXPECT_TRUE(is_bad_input(run("1 2 3 4 5 6", "1 2 3 4 5 6", {"--spectrum", "4"}), {"last frame has 2", "takes 4"}));
}

}  // namespace
}  // namespace roost::test
