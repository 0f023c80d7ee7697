#include <cmath>
#include <limits>

#include "io/output_file.hpp"
#include "io/reading.hpp"
#include "roost/table.hpp"

namespace roost::test {
namespace {

namespace fs = std::filesystem;
using Writing = Reading;

io::Vectors awkward_columns() {
  io::Vectors columns{10'000, 2, {std::numeric_limits<double>::max(), std::numeric_limits<double>::denorm_min()}};
  for (int k = 2; k < 20'000; ++k) columns.real.push_back(std::sin(k) * std::pow(10, k % 600 - 300));
  return columns;
}

TEST_F(Writing, VectorsReadBackExactly) {
  const io::Vectors columns = awkward_columns();
  for (const char* name : {"x.mtx", "x.mtx.gz", "x.npy", "x.txt", "x.CSV.gz", "x"}) {
    io::write_vectors(scratch.path(name), columns);
    EXPECT_TRUE(io::read_vectors(scratch.path(name), columns.rows).real == columns.real) << name;
  }
  EXPECT_TRUE(read_file(scratch.path("x.mtx.gz")).starts_with("\x1f\x8b"));
}

TEST_F(Writing, ComplexVectors) {
  const io::Vectors column{2, 1, {1.5, 3}, {-2, 4}};
  for (const char* name : {"x.mtx", "x.npy", "x.txt"}) io::write_vectors(scratch.path(name), column);
  EXPECT_EQ(read_file(scratch.path("x.mtx")), market("array complex general", "2 1\n1.5 -2\n3 4\n"));
  EXPECT_EQ(read_file(scratch.path("x.txt")), "1.5-2j\n3+4j\n");
  EXPECT_EQ(io::read_vectors(scratch.path("x.npy"), 2).imag, column.imag);
}

TEST_F(Writing, MatricesKeepTheirFieldAndSymmetry) {
  for (const std::string& text : {market("coordinate real general", "2 3 2\n2 3 0.1\n1 1 -1e-300\n"),
                                  market("coordinate complex hermitian", "2 2 1\n2 1 1 -2\n"),
                                  market("coordinate pattern symmetric", "2 2 1\n2 1\n")}) {
    io::write_matrix(scratch.path("out.mtx"), matrix(text));
    EXPECT_EQ(read_file(scratch.path("out.mtx")), text);
  }
}

TEST_F(Writing, AnArraysCheckSumIsTestedThoughItsLengthIsKnown) {
  io::write_vectors(scratch.path("b.npy.gz"), {100000, 1, Doubles(100000, 1)});
  std::string bytes = read_file(scratch.path("b.npy.gz"));
  // A second member, which the array does not need, puts the damage well past its end.
  bytes += bytes;
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_TRUE(bad_vectors(bytes, 100000, {"gzip", "damaged"}));
  EXPECT_TRUE(refuses([&] { return io::read_table(scratch.write("t.npy.gz", bytes)); }, {"gzip", "damaged"}));
}

TEST_F(Writing, DamagedGzipIsRefused) {
  io::write_vectors(scratch.path("x.gz"), awkward_columns());
  std::string bytes = read_file(scratch.path("x.gz"));
  EXPECT_TRUE(bad_matrix(bytes.substr(0, bytes.size() - 4), {"gzip", "cut short"}));
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_TRUE(bad_matrix(bytes, {"gzip", "damaged"}));
}

TEST_F(Writing, AnUnfinishedFileLeavesTheOldOne) {
  const std::string path = scratch.write("x.mtx", "old");
  io::OutputFile(path).write(std::string(1 << 20, 'x'));
  io::check_writable(scratch.path("y.mtx"));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(scratch.names(), std::vector<std::string>{"x.mtx"});
}

TEST_F(Writing, ReplacingAFileKeepsItsLinkAndPermissions) {
  const std::string path = scratch.write("x.txt", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, scratch.path("link.txt"));
  io::write_vectors(scratch.path("link.txt"), {1, 1, {7}});
  EXPECT_EQ(read_file(path), "7\n");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Writing, ErrorsNameTheCause) {
  EXPECT_TRUE(refuses([&] { io::check_writable(scratch.path("none/x.mtx")); }, {"none/x.mtx", "No such file"}));
  EXPECT_TRUE(refuses([&] { io::check_writable(scratch.path("")); }, {"directory"}));
  EXPECT_TRUE(refuses([&] { io::check_writable(scratch.path("x.npz")); }, {".npy"}));
  EXPECT_TRUE(refuses([&] { io::write_vectors(scratch.path("x.mtx"), {2, 2, {1}}); }, {"2 by 2"}));
}

TEST_F(Writing, APlotKeepsNamesAsTextAndTakesAnyResidual) {
  const std::vector<io::History> histories{{"<b>&é\x01\xff", {1, 1e-4, 0}}, {"lost", {1, NAN, INFINITY}}, {"none", {}}};
  io::write_history_plot(scratch.path("plot.svg"), "</text>", histories);
  const std::string svg = read_file(scratch.path("plot.svg"));
  EXPECT_TRUE(mentions(svg, {">&#60;/text&#62;<", R"(>&#60;b&#62;&#38;é\x01\xff<)", ">1e-4<",
                             "points='70.0,50.0 315.0,390.0 560.0,390.0 '"}));
  EXPECT_EQ(svg.find("nan"), std::string::npos);
}

}  // namespace
}  // namespace roost::test
