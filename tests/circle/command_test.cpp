#include "circle/samples.hpp"
#include "cli/process.hpp"
#include "io/npy.hpp"

namespace roost::test {
namespace {

class CircleCommand : public OnDevice {
 protected:
  Outcome run(const std::string& text, Args args = {}) {
    args.insert(args.begin(), {"circle", scratch.write("points.csv", text), "--device", GetParam()});
    return run_roost(args);
  }
  Scratch scratch;
};
ROOST_ON_EACH_DEVICE(CircleCommand);

TEST_P(CircleCommand, MatchesEveryPublicSetAsItIs) {
  ROOST_NEED_SHARED_DATA();
  const auto rows = shared_index("circles");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    const Outcome outcome =
        run_roost({"circle", shared_data() / "circles" / row.at("file"), "--json", "--device", GetParam()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const nlohmann::json fit = outcome.objects().at(0);
    const double radius = std::stod(row.at("radius"));
    EXPECT_EQ(fit["points"], std::stoi(row.at("points")));
    EXPECT_NEAR(fit["radius"], radius, 1e-9 * radius) << row.at("file");
    for (std::size_t k = 0; k < fit["center"].size(); ++k) {
      EXPECT_NEAR(fit["center"][k], std::stod(row.at(std::string("centre_") + "xyz"[k])), 1e-9 * radius)
          << row.at("file");
    }
  }
}

TEST_P(CircleCommand, TakesBinaryFilesInTheirOwnType) {
  const auto npy = [](const char* type, const auto& items) {
    return io::npy_preamble(type, 4, 2, false) +
           std::string(reinterpret_cast<const char*>(items.data()), sizeof(items));
  };
  for (const std::string& bytes : {npy("f4", std::array<float, 8>{4, 2, 1, 5, -2, 2, 1, -1}),
                                   npy("i2", std::array<std::int16_t, 8>{4, 2, 1, 5, -2, 2, 1, -1})}) {
    EXPECT_TRUE(
        mentions(run(bytes, {"--plot", scratch.path("fit.svg")}).out, {"center        1 2\n", "radius        3\n"}));
  }
}

TEST_P(CircleCommand, AnIdIsNeverACoordinate) {
  const std::string rows = "1,4.5,2\n2,1.5,5\n3,-1.5,2\n4,1.5,-1\n";
  for (const Outcome& outcome : {run("id,X,Y\n" + rows), run(rows, {"--columns", "2,3"})}) {
    EXPECT_TRUE(mentions(outcome.out, {"center        1.5 2\n", "radius        3\n"}));
  }
  for (const std::string& text :
       {rows, "n,east,north\n" + rows, std::string("a,4.5,2\nb,1.5,5\nc,-1.5,2\n"), std::string("1.5 2 3 4\n"),
        std::string("0.1 4.5 2.5\n0.2 1.5 5\n0.3 -1.5 2\n0.4 1.5 -1\n")}) {
    EXPECT_TRUE(is_bad_input(run(text), {"--columns"})) << text;
  }
}

TEST_P(CircleCommand, GroupsFailAloneAndTheirNamesStayText) {
  const std::string text =
      "id;x;y;w\n<a&b>;1;0;1\nline;0;0;1\n<a&b>;0;1;2\nline;1;1;1\nline;2;2;1\n<a&b>;-1;0;0,5\n<a&b>;9;9;0\n";
  const Outcome outcome = run(text, {"--group", "id", "--weights", "w", "--json", "--plot", scratch.path("fit.svg")});
  EXPECT_EQ(outcome.status, 1);
  const std::vector fits = outcome.objects();
  ASSERT_EQ(fits.size(), 2);
  EXPECT_EQ(fits[0]["group"], "<a&b>");
  EXPECT_NEAR(fits[0]["radius"], 1, 1e-14);
  EXPECT_EQ(fits[1]["status"], "collinear");
  const std::string plot = read_file(scratch.path("fit.svg"));
  EXPECT_TRUE(mentions(plot, {"&#60;a&#38;b&#62;: centre", "line: collinear", "</svg>"}));
  EXPECT_EQ(plot.find("nan"), std::string::npos);
  EXPECT_TRUE(mentions(run(text, {"--group", "1", "--weights", "4"}).out,
                       {"group\tstatus", "\n<a&b>\tok\t3\t", "\nline\tcollinear\n"}));
}

TEST_P(CircleCommand, ListsOutliersByRow) {
  const Coordinates pairs = Ring().points(20);
  std::string text;
  for (int k = 0; k < 20; ++k)
    text += std::to_string(pairs[2 * k] + (k % 9 == 4 ? 3 : 0)) + " " + std::to_string(pairs[2 * k + 1]) + "\n";
  EXPECT_EQ(run(text, {"--method", "robust", "--json"}).objects().at(0)["outliers"], (std::vector{4, 13}));
}

}  // namespace
}  // namespace roost::test
