#include <sys/stat.h>

#include <cmath>

#include "cli/process.hpp"
#include "io/reading.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

class SolveCommand : public OnDevice {
 protected:
  Outcome solve(Args args) {
    args.insert(args.begin(), {"solve", "--device", GetParam(), "-o", scratch.path("x.mtx")});
    return run_roost(args);
  }

  void expect_x(const Args& args, int rows, const Doubles& real, const Doubles& imag = {}) {
    const Outcome outcome = solve(args);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const io::Vectors x = io::read_vectors(scratch.path("x.mtx"), rows);
    ASSERT_EQ(x.real.size(), real.size());
    ASSERT_EQ(x.imag.size(), imag.size());
    for (std::size_t k = 0; k < real.size(); ++k) EXPECT_NEAR(x.real[k], real[k], 1e-7) << k;
    for (std::size_t k = 0; k < imag.size(); ++k) EXPECT_NEAR(x.imag[k], imag[k], 1e-7) << k;
  }

  std::string real_file(const std::string& name, const std::string& body) {
    return scratch.write(name, market("coordinate real general", body));
  }
  /// [[2, 1], [0, 4]]
  std::string upper() { return real_file("A.mtx", "2 2 3\n1 1 2\n1 2 1\n2 2 4\n"); }

  Scratch scratch;
};
ROOST_ON_EACH_DEVICE(SolveCommand);

// For b = ones, in extended precision and with no help from the library's numerics.
void expect_solves(const io::MatrixData& A, const double* x, const nlohmann::json& report) {
  std::vector<long double> r(A.rows, 1);
  std::vector<long double> magnitude(A.rows, 1);
  const auto subtract = [&](int i, int j, long double value) {
    r[i] -= value * x[j];
    magnitude[i] += std::abs(value * x[j]);
  };
  for (std::size_t k = 0; k < A.real.size(); ++k) {
    subtract(A.row[k], A.column[k], A.real[k]);
    if (A.symmetry == io::Symmetry::symmetric && A.row[k] != A.column[k]) subtract(A.column[k], A.row[k], A.real[k]);
  }
  long double squares = 0;
  long double backward_error = 0;
  for (int i = 0; i < A.rows; ++i) {
    squares += r[i] * r[i];
    backward_error = std::max(backward_error, std::abs(r[i]) / magnitude[i]);
  }
  const long double residual = std::sqrt(squares / A.rows);
  if (report["status"] == "converged") {
    EXPECT_LE(residual, 1.1e-8) << report;
  } else {
    EXPECT_EQ(report["status"], "rounding_limit");
    EXPECT_LE(backward_error, 1.1e-14) << report;
    EXPECT_LE(residual, 1e-2) << report;
  }
}

TEST_P(SolveCommand, EveryPublicSpdMatrixBeforeAndAfterAnUpdate) {
  ROOST_NEED_SHARED_DATA();
  int solved = 0;
  for (const auto& row : shared_index("matrices")) {
    if (row.at("class") != "spd") continue;
    SCOPED_TRACE(row.at("file"));
    const std::string path = shared_data() / "matrices" / row.at("file");
    const io::MatrixData before = io::read_matrix(path);
    io::MatrixData after = before;
    io::MatrixData changes{{.rows = before.rows, .cols = before.cols}};
    for (std::size_t k = 0; k < after.real.size(); ++k) {
      if (after.row[k] != after.column[k] || after.row[k] % 20 != 0) continue;
      changes.row.push_back(after.row[k]);
      changes.real.push_back(after.real[k] *= 3);
    }
    changes.column = changes.row;
    io::write_matrix(scratch.path("changes.mtx.gz"), changes);

    const Outcome outcome = solve({path, "--update", scratch.path("changes.mtx.gz"), "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const auto reports = outcome.objects();
    const io::Vectors x = io::read_vectors(scratch.path("x.mtx"), before.rows);
    ASSERT_EQ(reports.size(), 2U);
    ASSERT_EQ(x.cols, 2);
    expect_solves(before, x.real.data(), reports[0]);
    expect_solves(after, x.real.data() + x.rows, reports[1]);
    EXPECT_EQ(reports[1]["changed"], changes.real.size());
    ++solved;
  }
  EXPECT_GT(solved, 0);
}

TEST_P(SolveCommand, ChangesAccumulateAndGiveAColumnPerSolveAndRightHandSide) {
  const std::string first = real_file("1.mtx", "2 2 1\n1 2 0\n");
  const std::string second = real_file("2.mtx", "2 2 1\n2 2 8\n");
  expect_x({"--update", first, upper(), scratch.write("b.txt", "4 2\n8 0\n"), "--update", second}, 2,
           {1, 2, 1, 0, 2, 2, 1, 0, 2, 1, 1, 0});
}

TEST_P(SolveCommand, Transposed) { expect_x({upper(), "--transpose"}, 2, {0.5, 0.125}); }

TEST_P(SolveCommand, ProjectsBOnRequest) {
  const std::string floating = real_file("A.mtx", "2 2 4\n1 1 1\n1 2 -1\n2 1 -1\n2 2 1\n");
  const std::string b = scratch.write("b.txt", "3\n1\n");
  EXPECT_TRUE(mentions(solve({floating, b}).err, {"no_solution", "sums to 4"}));
  expect_x({floating, b, "--project-rhs"}, 2, {0.5, -0.5});
}

TEST_P(SolveCommand, TakesCoordinatesOrNearNullVectors) {
  const std::string A = real_file("A.mtx", "4 4 5\n1 1 2\n1 3 1\n2 2 4\n3 3 1\n4 4 8\n");
  const Doubles x{0, 0.25, 1, 0.125};
  expect_x({A, "--coordinates", scratch.write("nodes.csv", "Nodes\nid;X;Y\n1;0;0,5\n2;1;0\n")}, 4, x);
  expect_x({A, "--near-null", scratch.write("modes.txt", "1 0\n0 1\n1 0\n0 1\n"), "--unknowns-per-node", "2"}, 4, x);
  EXPECT_TRUE(is_bad_input(solve({A, "--coordinates", scratch.write("three.txt", "0 0 0\n1 0 0\n")}),
                           {"three.txt", "4 in all"}));
}

TEST_P(SolveCommand, ComplexSystems) {
  const std::string A =
      scratch.write("C.mtx", market("coordinate complex general", "2 2 3\n1 1 0 2\n1 2 1 0\n2 2 1 1\n"));
  const std::string b = scratch.write("b.mtx", market("array complex general", "2 1\n0 4\n2 0\n"));
  expect_x({A, b}, 2, {2.5, 1}, {0.5, -1});
  expect_x({A, b, "--transpose"}, 2, {2, 0}, {0, 0});
  expect_x({A}, 2, {0.25, 0.5}, {-0.25, -0.5});
  expect_x({upper(), b}, 2, {-0.25, 0.5}, {2, 0});
}

TEST_P(SolveCommand, AnEmptySystem) { expect_x({real_file("A.mtx", "0 0 0\n")}, 0, {}); }

TEST_P(SolveCommand, PrintsATableAndDrawsAPlot) {
  const Outcome outcome = solve({upper(), "--method", "direct", "--plot", scratch.path("history.svg")});
  const auto lines = split(outcome.out, '\n');
  ASSERT_EQ(lines.size(), 2U) << outcome.err;
  EXPECT_TRUE(mentions(lines[0], {"changed", "preparation", "iterations", "residual", "solve_ms"}));
  EXPECT_TRUE(mentions(lines[1], {"direct", "converged"}));
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(mentions(read_file(scratch.path("history.svg")), {"<polyline", ">A.mtx<"}));
}

TEST_P(SolveCommand, NoAnswerIsStatusOneAndLaterSolvesGoOn) {
  const std::string A = real_file("A.mtx", "2 2 2\n1 1 1\n2 2 0\n");
  const Outcome outcome = solve({A, "--update", real_file("mend.mtx", "2 2 1\n2 2 1\n"), "--json"});
  EXPECT_EQ(outcome.status, 1);
  const auto reports = outcome.objects();
  ASSERT_EQ(reports.size(), 2U);
  EXPECT_EQ(reports[0]["status"], "no_solution");
  EXPECT_EQ(reports[1]["status"], "converged");
  EXPECT_TRUE(mentions(outcome.err, {"A.mtx", reports[0]["message"].get<std::string>(), "best x"}));
}

TEST_P(SolveCommand, BadInputIsStatusTwoAndWritesNothing) {
  EXPECT_TRUE(is_bad_input(solve({real_file("wide.mtx", "2 3 0\n")}), {"wide.mtx", "2 by 3", "square"}));
  EXPECT_TRUE(is_bad_input(solve({upper(), scratch.write("b.txt", "1\n2\n3\n")}), {"b.txt", "3 by 1", "2"}));
  EXPECT_TRUE(is_bad_input(solve({upper(), "--update", scratch.path("none.mtx")}), {"none.mtx", "No such file"}));
  EXPECT_TRUE(is_bad_input(solve({upper(), "--update", real_file("c.mtx", "3 3 0\n")}), {"c.mtx", "3 by 3"}));
  EXPECT_TRUE(is_bad_input(solve({upper(), "--update", real_file("c.mtx", "2 2 1\n2 1 5\n")}), {"c.mtx", "(2, 1)"}));
  EXPECT_TRUE(is_bad_input(solve({upper(), "--plot", upper()}), {"A.mtx", "replace"}));
  EXPECT_TRUE(is_bad_input(solve({upper(), "--plot", scratch.path("none/plot.svg")}), {"none/plot.svg"}));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("x.mtx")));
}

TEST_P(SolveCommand, CtrlCLeavesNoOutputFile) {
  const std::string pipe = scratch.path("pipe");  // nobody writes to it, so the command cannot finish first
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  Process process(cli_path(),
                  {"solve", upper(), "--update", pipe, "--device", GetParam(), "-o", scratch.path("x.mtx")});
  process.interrupt_after_output();
  EXPECT_EQ(process.wait().status, -SIGINT);
  EXPECT_EQ(scratch.names(), (Args{"A.mtx", "pipe"}));
}

}  // namespace
}  // namespace roost::test
