// `demo`, `info`, `devices`, the command line itself, and the example.
#include "cli/process.hpp"
#include "io/reading.hpp"
#include "support/on_device.hpp"
#include "workloads/workload.hpp"

namespace roost::test {
namespace {

using Commands = OnDevice;
ROOST_ON_EACH_DEVICE(Commands);

TEST_P(Commands, DemoSolvesEachStepOfEachWorkload) {
  for (const workloads::Kind kind : workloads::all_kinds) {
    const int side = dimensions(kind) == 2 ? 90 : 20;
    const Outcome outcome = run_roost({"demo", std::string(name(kind)), "--side", std::to_string(side), "--steps", "2",
                                       "--tol", "1e-10", "--json", "--device", GetParam()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto reports = outcome.objects();
    ASSERT_EQ(reports.size(), 3U);
    EXPECT_EQ(reports[0]["preparation"], "built");
    EXPECT_EQ(reports[2]["changed"], workloads::Workload(kind, side).changes(2).values.size());
    for (const auto& report : reports) {
      EXPECT_EQ(report["status"], "converged");
      EXPECT_LE(report["residual"], 1e-10);
      for (const char* key : {"method", "iterations", "update_ms", "refresh_ms", "solve_ms", "message"}) {
        EXPECT_TRUE(report.contains(key)) << key;
      }
    }
  }
}

TEST_P(Commands, TooFewIterationsGiveNoAnswer) {
  const Outcome outcome = run_roost(
      {"demo", "--side", "24", "--steps", "0", "--method", "cg", "--max-iterations", "2", "--device", GetParam()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.out, {"not_converged"}));
}

TEST_P(Commands, CtrlCStopsTheDemo) {
  Process process(cli_path(), {"demo", "--side", "30", "--steps", "1e6", "--json", "--device", GetParam()});
  process.interrupt_after_output();
  EXPECT_EQ(process.wait().status, -SIGINT);
}

TEST_P(Commands, InfoDescribesAnyMatrix) {
  Scratch scratch;
  const auto info = [&](const std::string& text) {
    const std::string path = scratch.write("a \"quoted\"\xff.mtx", text);
    return run_roost({"info", path, "--json", "--device", GetParam()}).objects().at(0);
  };
  const auto square = info(market("coordinate real symmetric", "2 2 3\n1 1 4\n2 1 -1\n2 2 5\n"));
  EXPECT_EQ(square["entries"], 4);
  EXPECT_EQ(square["sum_abs"], 11);
  EXPECT_EQ(square["symmetry"], "symmetric");
  EXPECT_TRUE(square.contains("method"));
  const auto wide = info(market("coordinate complex general", "2 3 1\n1 3 3 4\n"));
  EXPECT_EQ(wide["rows"], 2);
  EXPECT_EQ(wide["cols"], 3);
  EXPECT_EQ(wide["sum_abs"], 5);
  EXPECT_FALSE(wide.contains("method"));
}

TEST(CommandLine, InfoAcceptsAndRefusesThePublicFilesAsTheirIndexSays) {
  ROOST_NEED_SHARED_DATA();
  for (const auto& row : shared_index("mm-format")) {
    const Outcome outcome = run_roost({"info", shared_data() / "mm-format" / row.at("file"), "--device", "cpu"});
    if (row.at("expect") == "ok") {
      EXPECT_TRUE(mentions(outcome.out, {"entries           " + row.at("entries") + "\n"}))
          << row.at("file") << outcome.err;
    } else {
      EXPECT_TRUE(is_bad_input(outcome, {row.at("file")}));
    }
  }
}

TEST(CommandLine, DevicesListsWhatTheLibraryFinds) {
  const auto listed = run_roost({"--json", "devices"}).objects();
  const std::vector<DeviceInfo> found = devices();
  ASSERT_EQ(listed.size(), found.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_EQ(listed[i]["name"], found[i].name);
    EXPECT_EQ(listed[i]["usable"], found[i].usable);
  }
}

TEST(CommandLine, BadUsageIsStatusTwo) {
  EXPECT_TRUE(is_bad_input(run_roost({}), {"solve", "demo"}));
  EXPECT_TRUE(is_bad_input(run_roost({"slove"}), {"slove"}));
  EXPECT_TRUE(is_bad_input(run_roost({"solve"}), {"required"}));
  EXPECT_TRUE(is_bad_input(run_roost({"demo", "heat4d"}), {"heat4d", "heat3d"}));
  EXPECT_TRUE(is_bad_input(run_roost({"demo", "--side", "0"}), {"--side", "0"}));
  EXPECT_TRUE(is_bad_input(run_roost({"demo", "--side", "5000"}), {"5000", "smaller"}));
  EXPECT_TRUE(is_bad_input(run_roost({"demo", "--tol", "nan"}), {"--tol"}));
  EXPECT_TRUE(is_bad_input(run_roost({"demo", "--method", "magic"}), {"magic", "gmres"}));
  EXPECT_TRUE(is_bad_input(run_roost({"demo", "--device", "cuda:x"}), {"cuda:x", "cuda:N"}));
  EXPECT_TRUE(is_bad_input(run_roost({"demo", "--device", "cuda:999"}), {"roost: "}));
  EXPECT_EQ(run_roost({"solve", "--help"}).status, 0);
}

TEST(Example, ThePlateCoolsAtEveryStep) {
  const std::string program = beside_tests("time_stepping");
  if (!std::filesystem::exists(program)) GTEST_SKIP() << program << " is not there";
  const Outcome outcome = Process(program, {}).wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto lines = split(outcome.out, '\n');
  ASSERT_EQ(lines.size(), 8U);
  double temperature = 100;
  for (const std::string& line : lines) {
    const double next = std::stod(line.substr(line.rfind(' ')));
    EXPECT_LT(next, temperature);
    EXPECT_GT(next, 0.9 * temperature);  // 1% of the plate loses at most 10 times its heat
    temperature = next;
  }
}

}  // namespace
}  // namespace roost::test
