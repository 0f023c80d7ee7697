#include "io/reading.hpp"

namespace roost::test {
namespace {

class ChangesFile : public Reading {
 protected:
  // Both matrices are 2 by 2. A refusal must leave the matrix as it was.
  Doubles changed(const std::string& kind, const std::string& entries, const std::string& changes_kind,
                  const std::string& changes) {
    const auto read = [&](const std::string& name, const std::string& banner, const std::string& lines) {
      const std::string sizes = "2 2 " + std::to_string(split(lines, '\n').size()) + "\n";
      return io::read_matrix(scratch.write(name, market("coordinate " + banner, sizes + lines)));
    };
    const io::MatrixData data = read("A.mtx", kind, entries);
    Matrix A = io::to_matrix(data, Device::cpu());
    const Doubles before = dense(A);
    try {
      io::apply_changes(A, data, read("changes.mtx", changes_kind, changes));
    } catch (const InputError&) {
      EXPECT_EQ(dense(A), before);
      throw;
    }
    return dense(A);
  }

  const std::string full = "1 1 4\n1 2 1\n2 1 2\n2 2 5";
  const std::string lower = "1 1 4\n2 1 2\n2 2 5";
};

TEST_F(ChangesFile, BothHalvesChangeIfEitherFileHasASymmetry) {
  EXPECT_EQ(changed("real general", full, "real general", "2 1 9"), (Doubles{4, 1, 9, 5}));
  EXPECT_EQ(changed("real general", full, "real symmetric", "2 1 9"), (Doubles{4, 9, 9, 5}));
  EXPECT_EQ(changed("real symmetric", lower, "real general", "1 2 9"), (Doubles{4, 9, 9, 5}));
  EXPECT_EQ(changed("real symmetric", lower, "real general", "1 2 9\n2 1 9"), (Doubles{4, 9, 9, 5}));
  EXPECT_EQ(changed("real symmetric", lower, "real symmetric", "2 1 9\n1 1 8"), (Doubles{8, 9, 9, 5}));
  EXPECT_EQ(changed("real skew-symmetric", "2 1 2", "real general", "1 2 9"), (Doubles{0, 9, -9, 0}));
  EXPECT_EQ(changed("complex hermitian", "2 1 1 2", "complex general", "1 2 3 4"),
            (Doubles{0, 0, 3, -4, 0, 0, 4, 3, 3, 4, 0, 0, -4, 3, 0, 0}));
}

TEST_F(ChangesFile, AValueReplacesTheWholeEntry) {
  EXPECT_EQ(changed("real general", "1 1 1\n1 1 2", "real general", "1 1 8\n1 1 9"), (Doubles{9, 0, 0, 0}));
  EXPECT_EQ(changed("real general", full, "real general", ""), (Doubles{4, 1, 2, 5}));
  EXPECT_EQ(changed("complex general", "1 1 1 2", "real general", "1 1 9"),
            (Doubles{9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
}

TEST_F(ChangesFile, ErrorsCountAsTheFileDoes) {
  EXPECT_TRUE(refuses([&] { changed("real general", lower, "real general", "1 1 9\n1 2 9"); },
                      {"changes.mtx", "entry 2", "(1, 2)", "pattern"}));
  EXPECT_TRUE(refuses([&] { changed("real general", lower, "real symmetric", "2 1 9"); }, {"symmetric", "(1, 2)"}));
  EXPECT_TRUE(refuses([&] { changed("complex general", "1 1 1 2", "complex general", "2 2 1 1"); }, {"(2, 2)"}));
  EXPECT_TRUE(refuses([&] { changed("real symmetric", lower, "real general", "1 2 8\n2 1 9"); },
                      {"(1, 2)", "(2, 1)", "symmetric"}));
  EXPECT_TRUE(refuses([&] { changed("real general", full, "pattern general", "1 1"); }, {"no new values"}));
  EXPECT_TRUE(refuses([&] { changed("real general", full, "complex general", "1 1 1 1"); }, {"complex", "real"}));
}

}  // namespace
}  // namespace roost::test
