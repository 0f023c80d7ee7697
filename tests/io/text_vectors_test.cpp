#include "io/reading.hpp"

namespace roost::test {
namespace {

using TextVectors = Reading;

TEST_F(TextVectors, AColumnInAnySpelling) {
  for (const std::string& text : std::vector<std::string>{
           "1.5\n-2\n30\n", "\xef\xbb\xbf# b\r\n 1.5 \r\n\r\n-2 # second\r\n3D1", "load (kN)\n1.5\n-2\n30\n",
           "1.5 -2 30\n", "1.5, -2, 30", "\"1.5\"\n\"-2\"\n\"30\"\n", "1.5;;\n;;\n-2;;\n30;;\n",
           market("array real general", "1 3\n1.5\n-2\n30\n"),
           "% b\n" + market("coordinate real general", "3 1 4\n3 1 30\n1 1 1\n2 1 -2\n1 1 0.5\n")}) {
    const io::Vectors b = vectors(text, 3);
    EXPECT_EQ(b.cols, 1) << text;
    EXPECT_EQ(b.real, (Doubles{1.5, -2, 30})) << text;
  }
}

TEST_F(TextVectors, SeveralColumns) {
  for (const char* text : {"1 4.5\n2\t5\n3 6\n", "Loads\n\na,b\nkN,-\n1,4.5\n2,5\n3,6\n", "1;4.5\n2; 5\n3;6\n"}) {
    EXPECT_EQ(vectors(text, 3).real, (Doubles{1, 2, 3, 4.5, 5, 6})) << text;
  }
}

TEST_F(TextVectors, ADecimalCommaIsNeverReadAsTwoColumns) {
  EXPECT_TRUE(bad_vectors("1,5\n-2,25\n", 2, {"b.dat", "decimal comma"}));
  EXPECT_TRUE(bad_vectors("1,5\n2\n", 2, {"line 2", "point"}));
  EXPECT_EQ(vectors("1,5;2,5\n", 1).real, (Doubles{1.5, 2.5}));
}

TEST_F(TextVectors, TheSystemsSizeTellsACountFromAValue) {
  EXPECT_EQ(vectors("2\n0.5\n7\n", 2).real, (Doubles{0.5, 7}));
  EXPECT_EQ(vectors("2\n0.5\n7\n", 3).real, (Doubles{2, 0.5, 7}));
}

TEST_F(TextVectors, ComplexValuesReadBack) {
  const io::Vectors written{3, 1, {1.5, 0, -1e-300}, {-2, 1e+30, 0}};
  io::write_vectors(scratch.path("x.txt"), written);
  const io::Vectors read = io::read_vectors(scratch.path("x.txt"), 3);
  EXPECT_EQ(read.real, written.real);
  EXPECT_EQ(read.imag, written.imag);
}

TEST_F(TextVectors, ErrorsGiveTheLineAndTheCause) {
  EXPECT_TRUE(bad_vectors("1\n2\n", 3, {"2 by 1", "3"}));
  EXPECT_TRUE(bad_vectors("NaN\n2\n", 2, {"line 1", "finite"}));
  EXPECT_TRUE(bad_vectors("1\n\nabc\n", 2, {"line 3", "'abc'"}));
  EXPECT_TRUE(bad_vectors("1 2 3\n4 5\n", 2, {"line 2", "2 values", "3"}));
  EXPECT_TRUE(bad_vectors("1,,3\n", 1, {"line 1", "missing"}));
  EXPECT_TRUE(bad_vectors("#DIV/0!\n2\n", 2, {"line 1", "'#DIV/0!'"}));
  EXPECT_TRUE(bad_vectors("1 2\n3 #N/A\n", 2, {"line 2", "'#N/A'"}));
  EXPECT_TRUE(bad_vectors("a,b\r1.5,2\r", 1, {"CR alone"}));
  EXPECT_TRUE(bad_vectors("%%MatrixMarket\xc2\xa0matrix array real general\n1 1\n1\n", 1, {"line 1", "\\xc2\\xa0"}));
  EXPECT_TRUE(bad_vectors("", 1, {"no numbers"}));
  EXPECT_TRUE(bad_vectors(market("coordinate real general", "100000 100000 0\n"), 100000, {"limit"}));
}

}  // namespace
}  // namespace roost::test
