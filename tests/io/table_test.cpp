#include "roost/table.hpp"

#include "io/npy.hpp"
#include "io/reading.hpp"

namespace roost::test {
namespace {

using Strings = std::vector<std::string>;
using Integers = std::vector<std::int64_t>;
using Complexes = std::vector<std::complex<double>>;

template <class T>
std::string bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

class Tables : public Reading {
 protected:
  io::TableFile open(const std::string& bytes) { return io::TableFile(scratch.write("t.dat", bytes)); }
  io::Table read(const std::string& bytes, const io::TableOptions& options = {}) { return open(bytes).read(options); }
  testing::AssertionResult bad(const std::string& bytes, std::initializer_list<std::string_view> parts,
                               const io::TableOptions& options = {}) {
    return refuses([&] { return read(bytes, options); }, parts);
  }
};

TEST_F(Tables, TextAsPeopleSaveIt) {
  for (const char* text :
       {"1.5,2\n3,-4.25\n5,6\n", "1,5;2\r\n3;-4,25\r\n5;6\r\n", "1,5\t2\n3\t-4,25\n5\t6", "  1.5   2\n3\t-4.25\n5 6\n",
        "3\n1.5\t2\n3\t-4.25\n5\t6\n", "Run 12 of the survey\n\nx,y\nmm,mm\n1.5,2\n\n3,-4.25\n,\n5,6\n",
        "\xef\xbb\xbf\"x\",\"y\"\n\"1,5\",\"2\"\n\"3\",\"-4,25\"\n5,6\n",
        "sep=;\nPoints;3\nx;y\n1,5;2;\n3;-4,25;\n5;6;\n", "2024 survey,,\n# x y\n1.5, 2,\n3, -4.25, # odd\n+5, 6e0,\n",
        "1.5 | 2\n3 | -4.25\n5 | 6\n", "Title\n3\nx y\n1.5 2\n3 \u22124.25\n5 6\n"}) {
    const io::Table table = read(text);
    EXPECT_EQ(table.cols, 2) << text;
    EXPECT_EQ(table.doubles(), (Doubles{1.5, 2, 3, -4.25, 5, 6})) << text;
  }
}

TEST_F(Tables, NoRowIsDroppedInSilence) {
  EXPECT_TRUE(bad("1.5,abc\n3.5,4\n5.5,6\n", {"line 1", "'abc'"}));
  EXPECT_TRUE(bad("abc,2\n3.5,4\n5.5,6\n", {"line 1", "'abc'"}));
  EXPECT_TRUE(bad("x,y\n1.5\n3.5,4\n5.5,6\n", {"line 2", "1 values"}));
  EXPECT_TRUE(bad("1.5,2,odd\n3.5,4\n5.5,6\n", {"line 1", "3 values"}));
  EXPECT_TRUE(bad("1.5,2\nx,y\n5.5,6\n", {"line 2", "'x'"}));
  EXPECT_TRUE(bad("NA\n2\n3\n", {"line 1", "'NA'"}));
  EXPECT_TRUE(bad("level\nabout 12\n2\n3\n", {"line 2", "'about'"}));
  EXPECT_TRUE(bad("about 1.5\n2\n3\n", {"line 1", "'about'"}));
  EXPECT_TRUE(bad("level\n\"\"\n2\n3\n", {"line 2", "missing"}));
  for (const char* first : {"ash,", "ash", "ash,heavy"}) {
    EXPECT_TRUE(bad(std::string("name,weight\n") + first + "\nbeech,0\ncedar,2.5\n", {"line 2"}, {.columns = {1}}));
  }
  EXPECT_TRUE(bad("ash,\nbeech,0\ncedar,2.5\n", {"line 1"}, {.columns = {1}}));
  EXPECT_EQ(read("Trees,\nname,weight\n-,kg\nbeech,0\ncedar,2.5\n", {.columns = {1}}).rows, 2);
  EXPECT_TRUE(bad("1.5kg\n2\n3\n", {"line 1", "'1.5kg'"}));
  EXPECT_TRUE(bad("4\n1 2\n3 4\n5 6\n", {"line 1", "4 rows", "3 follow"}));
  EXPECT_TRUE(bad("1\t2\t3\n4\t\t6\n", {"line 2", "missing"}));
}

TEST_F(Tables, AmbiguityIsNamed) {
  EXPECT_TRUE(bad("1,7\n2,6\n", {"line 1", "decimal comma"}));
  EXPECT_EQ(read("1,7\n2,6\n", {.columns = {0, 1}}).doubles(), (Doubles{1, 7, 2, 6}));
  EXPECT_EQ(read("a,b\n1,7\n2,6\n").doubles(), (Doubles{1, 7, 2, 6}));
  EXPECT_TRUE(bad("1,234\t5\n6\t7,890\n", {"'1,234'", "thousands"}));
  EXPECT_TRUE(bad("1,5;2\n1.234;3\n", {"line 2", "decimal mark"}));
  EXPECT_TRUE(bad("2\n0.5\n0.25\n", {"line 1", "count"}));
  EXPECT_EQ(read("weight\n2\n0.5\n0.25\n").rows, 3);
  EXPECT_EQ(read("2\n1\n1\n").rows, 3);
  std::string counted = "12\n";
  for (int k = 0; k < 12; ++k) counted += "0.5\n";
  EXPECT_EQ(read(counted).doubles(), Doubles(12, 0.5));
}

TEST_F(Tables, ColumnsAndLabels) {
  io::TableFile file = open("Holes\nid,Y (mm),X (mm),note\nhole #1,1,2,\n\"b, c\",3,4,odd\nhole #1,5,6,\n");
  EXPECT_EQ(file.names(), (Strings{"id", "Y (mm)", "X (mm)", "note"}));
  EXPECT_EQ(file.find("z"), std::nullopt);
  EXPECT_TRUE(refuses([&] { return file.column("z"); }, {"'z'", "1 to 4", "'note'"}));
  const io::TableOptions options{.columns = {file.column("x"), file.column("2")}, .label_column = file.column("ID")};
  const io::Table table = std::move(file).read(options);
  EXPECT_EQ(table.doubles(), (Doubles{2, 1, 4, 3, 6, 5}));
  EXPECT_EQ(table.labels, (Strings{"hole #1", "b, c"}));
  EXPECT_EQ(table.label_of_row, (std::vector{0, 1, 0}));
  EXPECT_TRUE(bad("1 2\n", {"2 columns", "3"}, {.columns = {0, 2}}));
}

TEST_F(Tables, WholeNumbersStayExactOrAreRefused) {
  const Integers large{1, 9007199254740993, -9223372036854775807};
  const io::TableOptions exact{.integers = true};
  EXPECT_EQ(std::get<Integers>(read("1\n9007199254740993\n-9223372036854775807\n", exact).values), large);
  EXPECT_EQ(std::get<Integers>(read(io::npy_preamble("i8", 3, 1, false) + bytes_of(large), exact).values), large);
  EXPECT_EQ(read("5\n1e20\n", exact).doubles(), (Doubles{5, 1e20}));
  EXPECT_TRUE(bad("5\n9223372036854775808\n", {"2^63"}, exact));
  EXPECT_TRUE(bad(io::npy_preamble("u8", 3, 1, false) + bytes_of(large), {"item 2", "2^63"}, exact));
}

TEST_F(Tables, ComplexAndNonFiniteValuesOnlyIfAskedFor) {
  const std::string text = "1.5\n(1e-2-2.5e+01j)\n-3i\n1.5-100j\n7\n";
  EXPECT_EQ(std::get<Complexes>(read(text, {.complex = true}).values),
            (Complexes{1.5, {0.01, -25}, {0, -3}, {1.5, -100}, 7}));
  EXPECT_TRUE(bad(text, {"line 2", "complex"}));
  EXPECT_TRUE(bad("5\ninf\n", {"line 2", "finite"}));
  EXPECT_EQ(read("5\ninf\n", {.non_finite = true}).doubles(), (Doubles{5, HUGE_VAL}));
}

TEST_F(Tables, BinaryFiles) {
  const std::vector<float> six{1, 2, 3, 4, 5, 6};
  const std::string by_rows = io::npy_preamble("f4", 3, 2, false) + bytes_of(six);
  EXPECT_EQ(std::get<std::vector<float>>(read(by_rows, {.single = true}).values), six);
  EXPECT_EQ(read(io::npy_preamble("f4", 3, 2, true) + bytes_of(six)).doubles(), (Doubles{1, 4, 2, 5, 3, 6}));
  const io::Table grouped = read(by_rows, {.label_column = 0});
  EXPECT_EQ(grouped.doubles(), (Doubles{2, 4, 6}));
  EXPECT_EQ(grouped.labels, (Strings{"1", "3", "5"}));
  EXPECT_TRUE(bad(io::npy_preamble("f4", 1000000, 1000000, false) + bytes_of(six), {"ends after 24"}));

  const std::string raw = scratch.write("s.cf32", bytes_of(six));
  EXPECT_EQ(std::get<Complexes>(io::read_table(raw, {.complex = true}).values), (Complexes{{1, 2}, {3, 4}, {5, 6}}));
  const std::string cut = scratch.write("cut.cf32", bytes_of(six).substr(4));
  EXPECT_TRUE(refuses([&] { return io::read_table(cut, {.complex = true}); }, {"20 bytes"}));
}

TEST_F(Tables, AreMappedOnlyIfTheFileHoldsJustThem) {
  const std::string six = bytes_of(std::vector<std::int16_t>{1, 2, 3, 4, 5, -6});
  const std::string by_rows = io::npy_preamble("i2", 3, 2, false) + six;
  io::Table table = read(by_rows, {.columns = {0, 1}, .map = true});
  EXPECT_EQ(table.numbers().type, NumberType::int16);
  EXPECT_EQ(table.rows, 3);
  EXPECT_EQ(table.at(5), -6);
  ASSERT_TRUE(table.convert_to(NumberType::float64));
  EXPECT_EQ(table.doubles(), (Doubles{1, 2, 3, 4, 5, -6}));

  EXPECT_EQ(read(by_rows, {.columns = {1, 0}, .map = true}).doubles(), (Doubles{2, 1, 4, 3, -6, 5}));
  EXPECT_EQ(read(io::npy_preamble("i2", 3, 2, true) + six, {.map = true}).doubles(), (Doubles{1, 4, 2, 5, 3, -6}));
  EXPECT_TRUE(bad(io::npy_preamble("i2", 4, 2, false) + six, {"ends after 12"}, {.map = true}));

  table = read(io::npy_preamble("u8", 1, 1, false) + bytes_of(std::vector{~0ULL}), {.map = true});
  EXPECT_FALSE(table.convert_to(NumberType::int64));
  EXPECT_FALSE(table.convert_to(NumberType::float64));
  EXPECT_EQ(table.numbers().as<std::uint64_t>()[0], ~0ULL);
}

TEST_F(Tables, ALongFileKeepsItsOrderAndItsLineNumbers) {
  std::string text = "id;value\n";
  for (int k = 0; k < 100000; ++k) text += "set " + std::to_string(k / 1000) + ";" + std::to_string(k) + ",5\n";
  const io::Table table = read(text, {.label_column = 0});
  ASSERT_EQ(table.rows, 100000);
  for (int k = 0; k < table.rows; ++k) {
    ASSERT_TRUE(table.doubles()[k] == k + 0.5 && table.label_of_row[k] == k / 1000) << k;
  }
  EXPECT_TRUE(bad(text + "a;1.5\n", {"line 100002", "decimal mark"}, {.label_column = 0}));
}

}  // namespace
}  // namespace roost::test
