// Files across ranks give what they give to one process, while each rank holds only its share.
#include "io/reading.hpp"
#include "ranks/thread_ranks.hpp"

namespace roost::test {
namespace {

class FilesAcrossRanks : public Reading {
 protected:
  /// The tridiagonal matrix of so many rows, as its lower triangle.
  std::string rod(int rows, const std::string& kind, const std::string& diagonal, const std::string& beside) {
    std::string body = std::to_string(rows) + " " + std::to_string(rows) + " " + std::to_string(2 * rows - 1) + "\n";
    for (int i = 1; i <= rows; ++i) {
      body += std::to_string(i) + " " + std::to_string(i) + " " + diagonal + "\n";
      if (i > 1) body += std::to_string(i) + " " + std::to_string(i - 1) + " " + beside + "\n";
    }
    return scratch.write("A.mtx", market("coordinate " + kind, body));
  }

  static std::vector<double> all_values(const Matrix& matrix, const Ranks& ranks) {
    return ranks.gather(dense(matrix));
  }
};

TEST_F(FilesAcrossRanks, EachSymmetryGivesTheWholeMatrixAndItsChanges) {
  for (const auto& [kind, diagonal, beside, change] : {std::array{"real general", "2", "-1", "9"},
                                                       {"real symmetric", "2", "-1", "9"},
                                                       {"real skew-symmetric", "0", "3", "9"},
                                                       {"complex hermitian", "2 0", "1 5", "9 7"}}) {
    const std::string path = rod(7, kind, diagonal, beside);
    const std::string field = std::string(kind).substr(0, std::string(kind).find(' '));
    const std::string changes =
        scratch.write("changes.mtx", market("coordinate " + field + " general", std::string("7 7 1\n4 3 ") + change));
    const io::MatrixData data = io::read_matrix(path);
    Matrix whole = io::to_matrix(data, Device::cpu());
    io::apply_changes(whole, data, io::read_matrix(changes));
    for (const int count : {2, 9}) {
      ThreadRanks::run(count, [&](const Ranks& ranks) {
        const io::MatrixData own = io::read_matrix(path, ranks);
        Matrix matrix = io::to_matrix(own, Device::cpu(), ranks);
        io::apply_changes(matrix, own, io::read_matrix(changes, ranks), ranks);
        EXPECT_EQ(all_values(matrix, ranks), dense(whole));
      });
    }
  }
}

TEST_F(FilesAcrossRanks, ARankKeepsOnlyTheEntriesThatTouchItsRows) {
  const std::string path = rod(40000, "real symmetric", "2", "-1");
  ThreadRanks::run(4, [&](const Ranks& ranks) { EXPECT_NEAR(io::read_matrix(path, ranks).real.size(), 20000, 1); });
}

TEST_F(FilesAcrossRanks, VectorsInEachFormat) {
  const std::vector<std::pair<std::string, io::Vectors>> files{
      {"1\n2\n3\n", {3, 1, {1, 2, 3}}},
      {"3\n1\n2\n4\n", {3, 1, {1, 2, 4}}},
      {"1 2 3\n", {3, 1, {1, 2, 3}}},
      {"a b\n1 4\n2 5\n3 6+1j\n", {3, 2, {1, 2, 3, 4, 5, 6}, {0, 0, 0, 0, 0, 1}}},
      {market("array real general", "3 2\n1\n2\n3\n4\n5\n6\n"), {3, 2, {1, 2, 3, 4, 5, 6}}},
      {market("coordinate real general", "1 3 1\n1 2 5\n"), {3, 1, {0, 5, 0}}}};
  for (const auto& [text, expected] : files) {
    const std::string path = scratch.write("b.dat", text);
    for (const std::string name : {"x.mtx", "x.npy", "x.csv.gz"}) {
      for (const int count : {2, 4}) {
        ThreadRanks::run(count, [&](const Ranks& ranks) {
          const io::Vectors own = io::read_vectors(path, 3, ranks);
          EXPECT_EQ(own.rows, ranks.share(3).length);
          io::write_vectors(scratch.path(name), own, ranks);
          EXPECT_EQ(io::read_vectors(scratch.path(name), 3, ranks).real, own.real);
        });
        const io::Vectors written = io::read_vectors(scratch.path(name), 3);
        EXPECT_EQ(written.real, expected.real) << text;
        EXPECT_EQ(written.imag, expected.imag) << text;
      }
    }
  }
}

TEST_F(FilesAcrossRanks, OneRowOfSeveralColumnsStaysWithItsOwner) {
  const std::string path = scratch.write("b.txt", "1 2 3\n");
  ThreadRanks::run(3, [&](const Ranks& ranks) {
    EXPECT_EQ(io::read_vectors(path, 1, ranks).real, ranks.rank() == 2 ? (Doubles{1, 2, 3}) : Doubles());
  });
}

TEST_F(FilesAcrossRanks, AnErrorInOneRanksRowsReachesAllAndChangesNothing) {
  const std::string path = rod(6, "real general", "2", "-1");
  const std::string changes = scratch.write("changes.mtx", market("coordinate real general", "6 6 2\n1 1 5\n6 2 5\n"));
  const std::string twice = scratch.write("twice.mtx", market("coordinate real symmetric", "6 6 2\n6 5 1\n5 6 1\n"));
  ThreadRanks::run(3, [&](const Ranks& ranks) {
    EXPECT_TRUE(refuses([&] { return io::read_matrix(twice, ranks); }, {"lists both", "(6, 5)"}));
    const io::MatrixData own = io::read_matrix(path, ranks);
    Matrix matrix = io::to_matrix(own, Device::cpu(), ranks);
    const std::vector<double> before = matrix.values();
    EXPECT_TRUE(refuses([&] { io::apply_changes(matrix, own, io::read_matrix(changes, ranks), ranks); },
                        {"rank 2", "(6, 2)", "outside the pattern"}));
    EXPECT_EQ(matrix.values(), before);
    EXPECT_TRUE(
        refuses([&] { io::write_vectors(scratch.path("absent/x.npy"), {1, 1, {1}}, ranks); }, {"cannot write"}));
  });
}

}  // namespace
}  // namespace roost::test
