#include <cmath>
#include <cstdint>

#include "sparse/model.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using MatrixConstruction = OnDevice;
ROOST_ON_EACH_DEVICE(MatrixConstruction);

template <class Index, class Value>
Matrix make(const Model& model, Format format, int base, Memory memory, const Device& device) {
  const auto place = [&](Ints indices) {
    for (int& index : indices) index += base;
    return Placed(converted<Index>(indices), memory);
  };
  const auto row = place(format == Format::csr ? starts(model.row, model.rows) : model.row);
  const auto column = place(format == Format::csc ? starts(model.column, model.cols) : model.column);
  const Placed value(converted<Value>(model.value), memory);
  return Matrix({format, model.rows, row.span(), column.span(), value.span(), {model.cols, base, model.triangle}},
                device);
}

TEST_P(MatrixConstruction, EveryFormatTypeAndMemoryGivesTheSameMatrix) {
  Draws draws(1);
  for (const Format format : {Format::csr, Format::csc, Format::coo}) {
    for (const auto& [cols, triangle] : {std::pair{70, false}, {41, false}, {133, false}, {70, true}}) {
      const Model model = Model::random(draws, 70, cols, 400, triangle, format);
      for (const Memory memory : memories()) {
        SCOPED_TRACE(testing::Message() << "format " << static_cast<int>(format) << ", cols " << cols << ", triangle "
                                        << triangle << ", memory " << static_cast<int>(memory));
        expect_same(make<int, double>(model, format, 0, memory, device()), model);
        expect_same(make<int, float>(model, format, 1, memory, device()), model);
        expect_same(make<std::int64_t, double>(model, format, 1, memory, device()), model);
        expect_same(make<std::size_t, float>(model, format, 0, memory, device()), model);
      }
    }
  }
}

TEST_P(MatrixConstruction, SortedRowsOfAnySize) {
  Draws draws(2);
  for (const int rows : {1, 31, 32, 33, 1025, 20000}) {
    const Model model = cleaned(Model::random(draws, rows, rows, 3 * rows));
    expect_same(make<int, double>(model, Format::csr, 0, memories().back(), device()), model);
  }
}

TEST_P(MatrixConstruction, AnUpperTriangle) {
  Draws draws(3);
  Model model = Model::random(draws, 50, 50, 300, true);
  std::swap(model.row, model.column);
  expect_same(Matrix(model.arrays(), device()), model);
}

TEST_P(MatrixConstruction, NoEntries) {
  for (const auto& [rows, cols] : {std::pair{0, 0}, {3, 3}, {0, 4}, {4, 0}}) {
    for (const Format format : {Format::csr, Format::csc, Format::coo}) {
      const Model model{rows, cols};
      Matrix matrix = make<int, double>(model, format, 0, Memory::pageable, device());
      matrix.checkpoint();
      matrix.set(Ints{}, Doubles{});
      matrix.assign(Doubles{});
      matrix.restore();
      expect_same(matrix, model);
    }
  }
}

TEST_P(MatrixConstruction, CopiesItsInputAndSharesWithItsCopies) {
  Model model = small_model();
  Matrix matrix(model.arrays(), device());
  std::ranges::fill(model.value, 0);
  std::ranges::fill(model.column, 0);
  expect_same(matrix, small_model());
  Matrix handle = matrix;
  handle.set(Ints{0}, Doubles{9});
  matrix.add(Ints{0}, Doubles{1});
  EXPECT_EQ(handle.get(Ints{0}), Doubles{10});
}

TEST_P(MatrixConstruction, ProductsAndValuesGoToAnyArray) {
  const Matrix matrix(small_model().arrays(), device());
  for (const Memory memory : memories()) {
    const Placed x(Doubles{1, 2, 3}, memory);
    const Placed y(std::vector<float>(3), memory);
    matrix.multiply(x.span(), y.span());
    EXPECT_EQ(y.read(), (std::vector<float>{6, 12, 24}));
    matrix.multiply(x.span(), x.span());
    EXPECT_EQ(x.read(), (Doubles{6, 12, 24}));
    const Placed whole(std::vector<float>(6), memory);
    matrix.values(whole.span());
    EXPECT_EQ(whole.read(), converted<float>(small_model().value));
  }
}

TEST_P(MatrixConstruction, BadArraysAreRefusedWithThePlace) {
  const auto refused = [&](const SparseArrays& arrays, std::initializer_list<std::string_view> parts) {
    return refuses([&] { return Matrix(arrays, device()); }, parts);
  };
  const Ints start{0, 1, 3};
  const Ints column{0, 0, 1};
  const Doubles value{1, 2, 3};
  EXPECT_TRUE(refused(csr(2, start, Ints{0, 0, 900}, value), {"[2]", "900"}));
  EXPECT_TRUE(refused(csr(2, start, Ints{0, -7, 1}, value), {"[1]", "-7"}));
  EXPECT_TRUE(refused(csr(2, start, std::vector<std::int64_t>{0, 0, 4294967297}, value), {"[2]", "4294967297"}));
  EXPECT_TRUE(refused(csr(3, Ints{0, 2, 1, 3}, column, value), {"[2]"}));
  EXPECT_TRUE(refused(csr(2, Ints{1, 2, 4}, column, value), {"1"}));
  EXPECT_TRUE(refused(csr(2, Ints{0, 1, 77}, column, value), {"77"}));
  EXPECT_TRUE(refused(csr(2, Ints{0, 1, 2}, column, value), {"2", "3"}));
  EXPECT_TRUE(refused(csr(5, start, column, value), {"3"}));
  EXPECT_TRUE(refused(csr(2, start, column, Doubles{1, 2}), {"2", "3"}));
  EXPECT_TRUE(refused(csr(2, start, column, Doubles{1, NAN, 3}), {"[1]"}));
  EXPECT_TRUE(refused(csc(2, start, column, std::vector<float>{1, 2, INFINITY}), {"[2]"}));
  EXPECT_TRUE(refused(csc(2, start, Ints{0, 55, 1}, value), {"[1]", "55"}));
  EXPECT_TRUE(refused(coo(2, Ints{0, 1, 2}, column, value), {"row[2]"}));
  EXPECT_TRUE(refused(coo(2, Ints{1, 1, 2}, Ints{1, 0, 2}, value, {.base = 1}), {"column[1]"}));
  EXPECT_TRUE(refused(coo(2, Ints{0, 1}, column, value), {"2", "3"}));
  EXPECT_TRUE(refused(coo(2, column, column, value, {.base = 2}), {"base"}));
  EXPECT_TRUE(refused(coo(2, column, column, value, {.cols = 3, .triangle = true}), {"triangle", "2 by 3"}));
  EXPECT_TRUE(refused(coo(-2, column, column, value), {"-2"}));
  EXPECT_TRUE(refused(coo(max_matrix_size + 1, column, column, value), {std::to_string(max_matrix_size)}));
  EXPECT_EQ(device().memory().held, 0U);
}

}  // namespace
}  // namespace roost::test
