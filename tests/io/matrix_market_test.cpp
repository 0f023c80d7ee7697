#include "io/reading.hpp"

namespace roost::test {
namespace {

using MatrixMarket = Reading;

std::string general(const std::string& body) { return market("coordinate real general", body); }

TEST_F(MatrixMarket, PublicFilesGiveWhatTheirIndexSays) {
  ROOST_NEED_SHARED_DATA();
  const auto index = shared_index("mm-format");
  ASSERT_FALSE(index.empty());
  for (const auto& row : index) {
    SCOPED_TRACE(row.at("file"));
    const auto path = shared_data() / "mm-format" / row.at("file");
    if (row.at("expect") == "error") {
      const char* place = std::filesystem::is_empty(path) ? "empty" : ", line ";
      EXPECT_TRUE(refuses([&] { return io::read_matrix(path); }, {row.at("file"), place}));
      continue;
    }
    const io::MatrixData data = io::read_matrix(path);
    const io::Summary summary = io::summarize(data, Device::cpu());
    EXPECT_EQ(data.rows, std::stoi(row.at("rows")));
    EXPECT_EQ(data.cols, std::stoi(row.at("cols")));
    EXPECT_EQ(summary.entries, std::stoi(row.at("entries")));
    EXPECT_NEAR(summary.sum_real, std::stod(row.at("sum_real")), 1e-13 * summary.sum_abs);
    EXPECT_NEAR(summary.sum_abs, std::stod(row.at("sum_abs")), 1e-13 * summary.sum_abs);
  }
}

TEST_F(MatrixMarket, FilesAsPeopleSaveThem) {
  const std::string body = "2 2 2\n1 1 1.5\n2 1 -20\n";
  for (const std::string& text : {
           "\xef\xbb\xbf" + general(body),
           "\n% exported\n" + general(body) + "\n\n",
           general(body).substr(1),
           general("2 2 2\r\n\t1\t1\t+.15E+1 \r\n% note\r\n2 1 -2.0D1"),
           general("2 2 2 % sizes\n1.000e+00 1.0 1.5 # first\n02 +1 -20.\n"),
           general("2 2 5\n1 1 1\n2 1 -20\n1 1 0.5\n2 2 1e-400\n1 2 0.1-399\n"),
           market("array real general", "2 2\n1.5\n-20\n0\n0\n"),
       }) {
    EXPECT_EQ(table(text), (Doubles{1.5, 0, -20, 0})) << text;
  }
}

TEST_F(MatrixMarket, SymmetriesFillTheOtherHalf) {
  EXPECT_EQ(table(market("coordinate real symmetric", "3 3 2\n2 1 5\n2 3 7\n")), (Doubles{0, 5, 0, 5, 0, 7, 0, 7, 0}));
  EXPECT_EQ(table(market("coordinate real skew-symmetric", "3 3 2\n2 1 5\n2 3 7\n")),
            (Doubles{0, -5, 0, 5, 0, 7, 0, -7, 0}));
  EXPECT_EQ(table(market("array real symmetric", "2 2\n1\n2\n3\n")), (Doubles{1, 2, 2, 3}));
  EXPECT_EQ(table(market("coordinate complex hermitian", "2 2 1\n2 1 1 2\n")),
            (Doubles{0, 0, 1, 2, 0, 0, -2, 1, 1, -2, 0, 0, 2, 1, 0, 0}));
}

TEST_F(MatrixMarket, TheSummaryFindsTheSymmetryOfTheValues) {
  const auto symmetry = [&](const std::string& upper) {
    const auto data = matrix(market("coordinate complex general", "2 2 2\n2 1 1 2\n1 2 " + upper));
    return name(io::summarize(data, Device::cpu()).symmetry);
  };
  EXPECT_EQ(symmetry("1 2"), "symmetric");
  EXPECT_EQ(symmetry("1 -2"), "hermitian");
  EXPECT_EQ(symmetry("-1 -2"), "skew-symmetric");
  EXPECT_EQ(symmetry("1 3"), "general");
}

TEST_F(MatrixMarket, ErrorsGiveTheLineAndTheCause) {
  EXPECT_TRUE(bad_matrix(general("2 2 1\n\n% c\n1 1 nan\n"), {"A.mtx, line 5", "'nan'", "finite"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n1 1 1e999\n"), {"line 3", "finite"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n1 1 1,5\n"), {"line 3", "'1,5'", "point"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n1 1 1.5 2.5\n"), {"line 3", "'2.5'"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n1 1\n"), {"line 3", "value is missing"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n0 1 1\n"), {"line 3", "count from 1"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n1 1.5 1\n"), {"line 3", "column", "whole"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n1 18446744073709551617 1\n"), {"line 3", "at most 2"}));
  EXPECT_TRUE(bad_matrix(general("2 2 1\n1 1 1\n2 2 1\n"), {"line 4", "more entries"}));
  EXPECT_TRUE(bad_matrix(general("2 2 2000000000\n1 1 1\n"), {"line 2", "2000000000", "after 1"}));
  EXPECT_TRUE(bad_matrix("2 2 1\n1 1 1\n", {"line 1", "banner"}));
  EXPECT_TRUE(bad_matrix(std::string("\xff\xfe%\0%\0", 6), {"UTF-8"}));
  EXPECT_TRUE(bad_matrix(market("coordinate real skew-symmetric", "2 2 1\n1 1 3\n"), {"line 3", "diagonal"}));
  EXPECT_TRUE(
      bad_matrix(market("coordinate real symmetric", "2 2 2\n2 1 3\n1 2 3\n"), {"(2, 1)", "(1, 2)", "general"}));
  EXPECT_TRUE(refuses([&] { return io::read_matrix(scratch.path("none.mtx")); }, {"none.mtx", "No such file"}));
  EXPECT_TRUE(refuses([&] { return io::read_matrix(scratch.path("")); }, {"directory"}));
}

TEST_F(MatrixMarket, SizesPastTheLimitAreRefusedAtTheHeader) {
  const std::string limit = std::to_string(max_matrix_size);
  EXPECT_TRUE(bad_matrix(general("5 5 1000000000000000\n"), {"line 2", "entries", limit}));
  EXPECT_TRUE(bad_matrix(general("3000000000 5 0\n"), {"line 2", "rows", limit}));
  EXPECT_TRUE(bad_matrix(market("array real general", "100000 100000\n"), {limit}));
}

TEST_F(MatrixMarket, ManyBlocksKeepTheirOrderAndTheirLineNumbers) {
  constexpr int size = 150'000;
  Doubles expected(size);
  std::string lines = "% " + std::string(700'000, 'x') + "\n";
  for (int k = 0; k < size; ++k) {
    expected[k] = k + 0.5;
    lines += "1 1 " + std::to_string(k) + ".5\n";
  }
  EXPECT_TRUE(matrix(general("1 1 150000\n" + lines)).real == expected);
  EXPECT_TRUE(bad_matrix(general("1 1 100000\n" + lines), {"line 100004", "more entries"}));
  EXPECT_TRUE(bad_matrix(general("1 1 300002\n" + lines + "1 1 x\n" + lines + "1 1 y\n"), {"line 150004", "'x'"}));
}

}  // namespace
}  // namespace roost::test
