#include <zip.h>

#include <cmath>
#include <cstdint>
#include <map>

#include "io/reading.hpp"

namespace roost::test {
namespace {

template <class T>
std::string npy(const std::string& type, const std::string& shape, const std::vector<T>& items, bool fortran = false) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': (" + shape + "), }\n";
  return "\x93NUMPY" + std::string{1, 0, static_cast<char>(header.size()), 0} + header +
         std::string(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

std::string ints(const std::vector<int>& items) { return npy("<i4", std::to_string(items.size()) + ",", items); }
std::string doubles(const Doubles& items) { return npy("<f8", std::to_string(items.size()) + ",", items); }

class Numpy : public Reading {
 protected:
  // An archive of a 2 by 4 matrix.
  std::string npz(const std::string& format, std::map<std::string, std::string> arrays) {
    arrays["format"] = npy("|S3", "", std::vector(format.begin(), format.end()));
    arrays["shape"] = npy("<i8", "2,", std::vector<std::int64_t>{2, 4});
    zip_t* zip = zip_open(scratch.path("A.npz").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : arrays) {
      zip_file_add(zip, (name + ".npy").c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
    }
    zip_close(zip);
    return read_file(scratch.path("A.npz"));
  }
  std::string csr_npz(const std::vector<int>& starts, const std::vector<int>& columns) {
    return npz("csr", {{"indptr", ints(starts)}, {"indices", ints(columns)}, {"data", doubles({1, 2, 3})}});
  }
};

TEST_F(Numpy, VectorsOfEachTypeAndOrder) {
  const Doubles expected{1, -2, 3, 4};
  EXPECT_EQ(vectors(doubles(expected), 4).real, expected);
  EXPECT_EQ(vectors(npy("<f4", "1, 4", std::vector<float>{1, -2, 3, 4}), 4).real, expected);
  EXPECT_EQ(vectors(npy(">i2", "4L,", std::vector<std::int8_t>{0, 1, -1, -2, 0, 3, 0, 4}), 4).real, expected);
  EXPECT_EQ(vectors(npy("<f8", "2, 2", expected, true), 2).real, expected);
  EXPECT_EQ(vectors(npy("<f8", "2, 2", Doubles{1, 3, -2, 4}), 2).real, expected);
  EXPECT_EQ(vectors(npy("<c16", "2,", expected), 2).imag, (Doubles{-2, 4}));
}

TEST_F(Numpy, BadVectors) {
  EXPECT_TRUE(bad_vectors(doubles({1, NAN}), 2, {"b.dat", "item 1", "finite"}));
  EXPECT_TRUE(bad_vectors(npy("<f8", "2000000000,", Doubles{1}), 2, {"ends after 8"}));
  EXPECT_TRUE(bad_vectors(npy("<f8", "1000000000000000,", Doubles{1}), 2, {"at most"}));
  EXPECT_TRUE(bad_vectors(npy("|O", "1,", Doubles{1}), 1, {"'|O'", "astype"}));
  EXPECT_TRUE(bad_vectors(npy("<f8", "1, 1, 1", Doubles{1}), 1, {"3 dimensions"}));
}

TEST_F(Numpy, EachSparseFormat) {
  for (const std::string& bytes : {
           csr_npz({0, 2, 3}, {0, 2, 1}),
           npz("csc", {{"indptr", ints({0, 1, 2, 3, 3})}, {"indices", ints({0, 1, 0})}, {"data", ints({1, 3, 2})}}),
           npz("coo", {{"row", ints({1, 0, 0})}, {"col", ints({1, 0, 2})}, {"data", doubles({3, 1, 2})}}),
           npz("coo", {{"coords", npy("<i4", "2, 3", std::vector{1, 0, 0, 1, 0, 2})}, {"data", doubles({3, 1, 2})}}),
           npz("dia", {{"offsets", ints({0, 2})}, {"data", npy("<f8", "2, 3", Doubles{1, 3, 9, 9, 9, 2})}}),
           npz("bsr", {{"indptr", ints({0, 2})},
                       {"indices", ints({0, 1})},
                       {"data", npy("<f8", "2, 2, 2", Doubles{1, 0, 0, 3, 2, 0, 0, 0})}}),
           npy("<f8", "2, 4", Doubles{1, 0, 0, 3, 2, 0, 0, 0}, true),
       }) {
    EXPECT_EQ(table(bytes), (Doubles{1, 0, 2, 0, 0, 3, 0, 0}));
  }
}

TEST_F(Numpy, LongArchives) {
  std::vector<int> columns;
  Doubles values;
  for (int k = 0; k < 40000; ++k) {
    columns.push_back(k % 3);
    values.push_back(k);
  }
  const auto archive = [&] {
    return npz("csr", {{"indptr", ints({0, 25000, 40000})}, {"indices", ints(columns)}, {"data", doubles(values)}});
  };
  const io::MatrixData data = matrix(archive());
  EXPECT_EQ(data.column, columns);
  EXPECT_EQ(data.real, values);
  EXPECT_EQ(std::ranges::find(data.row, 1) - data.row.begin(), 25000);
  values[33333] = NAN;
  EXPECT_TRUE(bad_matrix(archive(), {"'data'", "item 33333", "finite"}));
  columns[22222] = -1;
  EXPECT_TRUE(bad_matrix(archive(), {"'indices'", "item 22222", "0 to 3"}));
}

TEST_F(Numpy, BadArchives) {
  EXPECT_TRUE(bad_matrix(csr_npz({0, 2, 3}, {0, 4, 1}), {"'indices'", "item 1", "0 to 3"}));
  EXPECT_TRUE(bad_matrix(csr_npz({0, 2, 1}, {0, 2, 1}), {"'indptr'", "item 2"}));
  EXPECT_TRUE(bad_matrix(csr_npz({0, 3}, {0, 2, 1}), {"'indptr'", "2 items", "3"}));
  EXPECT_TRUE(bad_matrix(csr_npz({0, 2, 4}, {0, 2, 1, 3}), {"'data'", "3 items"}));
  EXPECT_TRUE(bad_matrix(csr_npz({0, 2, 3}, {0, 2, 1}).substr(0, 200), {"cut short"}));
  EXPECT_TRUE(bad_matrix(npz("coo", {{"row", ints({1, 0})}, {"col", ints({1, 0})}, {"data", doubles({3})}}),
                         {"'data'", "1 items"}));
  EXPECT_TRUE(
      bad_matrix(npz("dia", {{"offsets", ints({0, 1})}, {"data", npy("<f8", "1, 1", Doubles{1})}}), {"2 diagonals"}));
  EXPECT_TRUE(bad_matrix(npz("csr", {}), {"'data'", "save_npz"}));
  EXPECT_TRUE(bad_matrix(npz("lil", {{"data", doubles({1})}}), {"'lil'"}));
}

}  // namespace
}  // namespace roost::test
