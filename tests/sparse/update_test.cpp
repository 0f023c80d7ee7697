#include <cmath>
#include <cstdint>

#include "sparse/model.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using MatrixUpdate = OnDevice;
ROOST_ON_EACH_DEVICE(MatrixUpdate);

/// Makes the same random updates to a matrix and its model, passing arrays of these types in one kind of memory.
template <class Index, class Value>
class Updater {
 public:
  Updater(Matrix matrix, Model model, Memory memory)
      : matrix_(std::move(matrix)), model_(std::move(model)), memory_(memory) {}

  void run() {
    const std::vector forms{&Updater::by_position, &Updater::from_whole,    &Updater::by_ranges, &Updater::by_runs,
                            &Updater::by_blocks,   &Updater::by_coordinate, &Updater::whole,     &Updater::by_view};
    Doubles saved;
    for (int round = 0; round < 64 && !testing::Test::HasFailure(); ++round) {
      const int form = round < 16 ? round / 2 : draws_.below(forms.size());
      add_ = round % 2 == 1;
      SCOPED_TRACE(testing::Message() << "round " << round << ", form " << form << ", add " << add_);
      if (round % 13 == 4) {
        matrix_.checkpoint();
        saved = model_.value;
      }
      (this->*forms[form])();
      expect_same(matrix_, model_);
      if (!saved.empty() && draws_.below(4) == 0) {
        matrix_.restore();
        model_.value = saved;
        expect_same(matrix_, model_);
      }
    }
  }

 private:
  [[nodiscard]] Placed<Index> place(const Ints& items) const { return {converted<Index>(items), memory_}; }
  [[nodiscard]] Placed<Value> place(const Doubles& items) const { return {converted<Value>(items), memory_}; }
  Ints some_positions() { return draws_.below(model_.value.size(), draws_.below(80)); }

  template <class... Where>
  Doubles send(std::size_t count, const Where&... where) {
    Doubles values = draws_.values(count);
    add_ ? matrix_.add(where..., place(values).span()) : matrix_.set(where..., place(values).span());
    return values;
  }

  void by_position() {
    Ints positions = some_positions();
    if (draws_.below(2) == 0) std::ranges::sort(positions);
    model_.write(positions, send(positions.size(), place(positions).span()), add_);
    EXPECT_EQ(matrix_.get(place(positions).span()), gathered(model_.value, positions));
  }

  void from_whole() {
    const Ints positions = some_positions();
    const Doubles all = draws_.values(model_.value.size());
    (matrix_.*(add_ ? &Matrix::add_from : &Matrix::set_from))(place(all).span(), place(positions).span());
    model_.write(positions, gathered(all, positions), add_);
  }

  void by_ranges() {
    std::vector<Range> ranges(1 + draws_.below(6));
    Ints positions;
    for (Range& range : ranges) {
      range = {draws_.below(model_.value.size() - 40), draws_.below(41)};
      for (int k = 0; k < range.length; ++k) positions.push_back(static_cast<int>(range.first) + k);
    }
    const std::size_t count = positions.size();
    model_.write(positions, ranges.size() == 1 ? send(count, ranges[0]) : send(count, ranges), add_);
  }

  void by_runs() {
    const Runs runs{draws_.below(50), draws_.below(8), 1 + draws_.below(12), draws_.below(9)};
    Ints positions;
    for (int k = 0; k < runs.count * runs.length; ++k) {
      positions.push_back(static_cast<int>(runs.first + k / runs.length * runs.stride + k % runs.length));
    }
    model_.write(positions, send(positions.size(), runs), add_);
  }

  void by_coordinate() {
    const Ints positions = some_positions();
    Ints rows = gathered(model_.row, positions);
    Ints cols = gathered(model_.column, positions);
    for (std::size_t k = 0; model_.triangle && k < rows.size(); k += 2) std::swap(rows[k], cols[k]);
    const Doubles values = send(rows.size(), place(rows).span(), place(cols).span());
    Ints first_repeats;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      model_.write(rows[k], cols[k], values[k], add_);
      first_repeats.push_back(model_.positions_of(rows[k], cols[k]).front());
    }
    EXPECT_EQ(matrix_.locate(place(rows).span(), place(cols).span()), first_repeats);
  }

  // Blocks of 1 by 3, each within one row.
  void by_blocks() {
    const Ints rows = gathered(model_.row, some_positions());
    Ints cols;
    while (cols.size() < 3 * rows.size()) {
      const int position = draws_.below(model_.value.size());
      if (model_.row[position] == rows[cols.size() / 3]) cols.push_back(model_.column[position]);
    }
    const Doubles values = send(cols.size(), Blocks{place(rows).span(), place(cols).span(), 1, 3});
    for (std::size_t k = 0; k < cols.size(); ++k) model_.write(rows[k / 3], cols[k], values[k], add_);
  }

  void whole() {
    const Ints positions = some_positions();
    model_.write(positions, draws_.values(positions.size()), false);
    matrix_.assign(place(model_.value).span());
  }

  void by_view() {
    const DeviceView view = matrix_.device_view();
    const Memory memory = matrix_.device().is_gpu() ? Memory::device : Memory::pageable;
    Doubles seen(view.size);
    copy_bytes(seen.data(), view.value, seen.size() * sizeof(double), memory);
    ASSERT_EQ(seen, model_.value);
    const Ints positions = some_positions();
    model_.write(positions, draws_.values(positions.size()), false);
    copy_bytes(view.value, model_.value.data(), seen.size() * sizeof(double), memory);
    matrix_.touch(place(gathered(model_.row, positions)).span());
  }

  Matrix matrix_;
  Model model_;
  Memory memory_;
  Draws draws_{7};
  bool add_ = false;
};

void run_updates(const Model& model, const SparseArrays& arrays, const Device& device,
                 const std::vector<Memory>& kinds) {
  for (const Memory memory : kinds) {
    SCOPED_TRACE(testing::Message() << "memory " << static_cast<int>(memory));
    Updater<int, double>(Matrix(arrays, device), model, memory).run();
    Updater<std::int64_t, float>(Matrix(arrays, device), model, memory).run();
  }
}

TEST_P(MatrixUpdate, EveryFormOnSortedRows) {
  Draws draws(1);
  const Model model = cleaned(Model::random(draws, 70, 70, 400));
  run_updates(model, csr(70, starts(model.row, 70), model.column, model.value), device(), memories());
}

TEST_P(MatrixUpdate, EveryFormOnColumnsWithRepeats) {
  Draws draws(2);
  const Model model = Model::random(draws, 70, 45, 300, false, Format::csc);
  run_updates(model, csc(70, starts(model.column, 45), model.row, model.value, {.cols = 45}), device(), memories());
}

TEST_P(MatrixUpdate, EveryFormOnATriangleWithRepeats) {
  Draws draws(3);
  const Model model = Model::random(draws, 70, 70, 300, true);
  run_updates(model, model.arrays(), device(), memories());
}

// Enough values to pass through the staging buffers several times, and to be shared among threads.
TEST_P(MatrixUpdate, LargeUpdates) {
  constexpr int size = 1'500'000;
  Draws draws(4);
  Model model{size, size, false, Ints(size), Ints(size), draws.values(size)};
  std::iota(model.row.begin(), model.row.end(), 0);
  model.column = model.row;
  Matrix matrix(model.arrays(), device());
  for (const bool add : {false, true}) {
    const Ints positions = draws.below(size, size / 2);
    const Doubles values = draws.values(size / 2);
    add ? matrix.add(positions, values) : matrix.set(positions, values);
    model.write(positions, values, add);
    ASSERT_TRUE(matrix.values() == model.value);
  }
  std::ranges::reverse(model.value);
  matrix.assign(model.value);
  EXPECT_TRUE(matrix * Doubles(size, 1) == model.value);
}

TEST_P(MatrixUpdate, RepeatsInOneCallAreTakenInOrder) {
  Matrix matrix(small_model().arrays(), device());
  Doubles values(5000);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = std::sin(k) * std::pow(10, k % 17);
  matrix.set(Ints(values.size(), 3), values);
  EXPECT_EQ(matrix.get(Ints{3}), Doubles{values.back()});
  matrix.set(Ints{2}, Doubles{0});
  matrix.add(Ints(values.size(), 2), values);
  EXPECT_EQ(matrix.get(Ints{2}), Doubles{std::accumulate(values.begin(), values.end(), 0.0)});
}

TEST_P(MatrixUpdate, SettingARepeatLeavesNoDrift) {
  Matrix matrix(coo(1, Ints{0, 0}, Ints{0, 0}, Doubles{0.1, 0.2}), device());
  matrix.set(Ints{1}, Doubles{1e30});
  matrix.set(Ints{1}, Doubles{0.2});
  EXPECT_EQ(matrix.get(Ints{0}, Ints{0}), Doubles{0.1 + 0.2});
}

TEST_P(MatrixUpdate, ElementMatricesAssembleOnEitherStorage) {
  const Ints nodes{0, 1, 2, 1};
  const Doubles elements{1, -1, -1, 1, 2, -2, -2, 3};
  const Model lower{3, 3, true, {0, 1, 1, 2, 2}, {0, 0, 1, 1, 2}, Doubles(5)};
  for (const Model& model : {lower, cleaned(lower)}) {
    Matrix matrix(model.arrays(), device());
    matrix.add(Blocks{nodes, nodes, 2, 2}, elements);
    EXPECT_EQ(matrix.to_csr().value, (Doubles{1, -1, -1, 4, -2, -2, 2}));
    matrix.set(Blocks{nodes, nodes, 2, 2}, elements);
    EXPECT_EQ(matrix.to_csr().value, (Doubles{1, -1, -1, 3, -2, -2, 2}));
  }
}

TEST_P(MatrixUpdate, ACoordinateOutsideThePatternReadsAsZero) {
  EXPECT_EQ(Matrix(small_model().arrays(), device()).get(Ints{0, 2, 2}, Ints{2, 1, 0}), (Doubles{0, 3, 0}));
}

TEST_P(MatrixUpdate, AssigningAMatrixMatchesByCoordinate) {
  Draws draws(5);
  for (const bool triangle : {false, true}) {
    const Model first = Model::random(draws, 40, 40, 200, triangle);
    Matrix matrix(first.arrays(), device());
    auto sums = first.sums();
    for (const Model& next : {Model::random(draws, 40, 40, 150, triangle), first, Model{40, 40, triangle}}) {
      matrix.assign(next.arrays());
      for (auto& entry : sums) entry.second = 0;
      for (const auto& [entry, sum] : next.sums()) sums[entry] = sum;
      expect_sums(matrix, sums);
      EXPECT_EQ(matrix.locate(Ints{first.row[0]}, Ints{first.column[0]}), Ints{0});
    }
  }
}

TEST_P(MatrixUpdate, NewEntriesTakeLaterPositionsAndRestoreToZero) {
  Matrix matrix(small_model().arrays(), device());
  matrix.checkpoint();
  matrix.assign(coo(3, Ints{0, 1}, Ints{2, 1}, Doubles{7, 8}));
  EXPECT_EQ(matrix.values(), (Doubles{0, 0, 0, 8, 0, 0, 7}));
  matrix.restore();
  EXPECT_EQ((matrix * Doubles{1, 2, 3}), (Doubles{6, 12, 24}));
}

TEST_P(MatrixUpdate, RestoreIsBitForBit) {
  Matrix matrix(coo(2, Ints{0, 1}, Ints{0, 1}, Doubles{-0.0, 0.1}), device());
  matrix.checkpoint();
  matrix.assign(Doubles{0.0, 0.1});
  matrix.add(Ints{1}, Doubles{1e17});
  matrix.restore();
  EXPECT_TRUE(std::signbit(matrix.values()[0]));
  EXPECT_EQ(matrix.values()[1], 0.1);
}

}  // namespace
}  // namespace roost::test
