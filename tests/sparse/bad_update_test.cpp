// A call that throws names the cause and leaves the matrix as it was.
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>

#include "sparse/model.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

class BadUpdate : public OnDevice {
 protected:
  using Call = std::function<void(Matrix&)>;

  void expect_refused(const Call& call, std::initializer_list<std::string_view> parts, Model model = small_model()) {
    Matrix matrix(model.arrays(), device());
    EXPECT_TRUE(refuses([&] { call(matrix); }, parts));
    expect_same(matrix, model);
    matrix.add(Ints{0, 1}, Doubles{1, 2});
    model.write({0, 1}, {1, 2}, true);
    expect_same(matrix, model);
  }
};
ROOST_ON_EACH_DEVICE(BadUpdate);

constexpr std::int64_t huge = std::int64_t{1} << 62;

TEST_P(BadUpdate, PositionsOutOfRange) {
  expect_refused([](Matrix& A) { A.set(Ints{0, 66}, Doubles{9, 9}); }, {"[1]", "66"});
  expect_refused([](Matrix& A) { A.add(on_device(Ints{0, 1, -4}).span(), Doubles{9, 9, 9}); }, {"[2]", "-4"});
  expect_refused([](Matrix& A) { A.set(std::vector<std::int64_t>{4294967297}, Doubles{9}); }, {"4294967297"});
  expect_refused([](Matrix& A) { A.set_from(Doubles(6, 9), Ints{0, 2000000000}); }, {"[1]", "2000000000"});
  expect_refused([](Matrix& A) { A.add_from(on_device(Doubles(6, 9)).span(), Ints{0, 6}); }, {"[1]", "6"});
  expect_refused([](Matrix& A) { std::ignore = A.get(Ints{77}); }, {"77"});
  expect_refused([](Matrix& A) { A.set(Range{5, 2}, Doubles{9, 9}); }, {"6"});
  expect_refused([](Matrix& A) { A.set(Range{-1, 2}, Doubles{9, 9}); }, {"-1"});
  expect_refused([](Matrix& A) { A.add(std::vector<Range>{{0, 3}, {4, -1}}, Doubles{9, 9}); }, {"-1"});
  expect_refused([](Matrix& A) { A.set(Runs{0, 1, 3, 3}, Doubles{9, 9, 9}); }, {"6"});
  expect_refused([](Matrix& A) { A.set(Runs{0, 1, huge, 5}, Doubles(5, 9)); }, {"6"});
  expect_refused([](Matrix& A) { A.set(Runs{0, 4, 0, huge}, Doubles{}); }, {});
}

TEST_P(BadUpdate, WrongLengths) {
  Doubles two(2);
  expect_refused([](Matrix& A) { A.set(Ints{0, 1, 2}, Doubles{9, 9}); }, {"2", "3"});
  expect_refused([](Matrix& A) { A.set(Range{0, 3}, Doubles{9, 9}); }, {"2", "3"});
  expect_refused([](Matrix& A) { A.add(Runs{0, 2, 3, 2}, Doubles{9, 9, 9}); }, {"4", "3"});
  expect_refused([](Matrix& A) { A.set(Ints{0, 1}, Ints{0}, Doubles{9, 9}); }, {"1", "2"});
  expect_refused([](Matrix& A) { A.set(Blocks{Ints{0, 1}, Ints{0, 1}, 2, 2}, Doubles{9, 9, 9}); }, {"3", "4"});
  expect_refused([](Matrix& A) { A.set(Blocks{Ints{0, 1, 0}, Ints{0, 1}, 2, 2}, Doubles(4, 9)); }, {"3"});
  expect_refused([](Matrix& A) { A.set(Blocks{Ints{0}, Ints{0}, 0, 1}, Doubles{9}); }, {"0"});
  expect_refused([](Matrix& A) { A.set_from(Doubles(5, 9), Ints{0}); }, {"5", "6"});
  expect_refused([](Matrix& A) { A.assign(Doubles(7, 9)); }, {"6", "7"});
  expect_refused([](Matrix& A) { A.assign(coo(4, Ints{0}, Ints{0}, Doubles{9})); }, {"3", "4"});
  expect_refused([&](Matrix& A) { A.values(two); }, {"2", "6"});
  expect_refused([&](Matrix& A) { A.multiply(Doubles(3), two); }, {"2", "3"});
  expect_refused([&](Matrix& A) { std::ignore = A * two; }, {"2", "3"});
}

TEST_P(BadUpdate, ValuesThatAreNotFinite) {
  expect_refused([](Matrix& A) { A.set(Ints{0, 1}, Doubles{9, NAN}); }, {"[1]"});
  expect_refused([](Matrix& A) { A.set(Ints{0, 0}, Doubles{NAN, 9}); }, {"[0]"});
  expect_refused([](Matrix& A) { A.add(Range{0, 2}, on_device(std::vector<float>{9, INFINITY}).span()); }, {"[1]"});
  expect_refused([](Matrix& A) { A.set(Ints{0, 1}, Ints{0, 1}, Doubles{9, -INFINITY}); }, {"[1]"});
  expect_refused([](Matrix& A) { A.set_from(Doubles{9, 9, 9, NAN, 9, 9}, Ints{0, 3}); }, {});
  expect_refused([](Matrix& A) { A.assign(Doubles{9, 9, 9, 9, 9, NAN}); }, {"[5]"});
  expect_refused([](Matrix& A) { A.assign(coo(3, Ints{0, 0}, Ints{2, 0}, Doubles{9, NAN})); }, {"[1]"});
  expect_refused([](Matrix& A) { A.add(Ints{1, 0, 0}, Doubles{9, 1e308, 1e308}); }, {});
}

TEST_P(BadUpdate, EntriesOutsideThePattern) {
  expect_refused([](Matrix& A) { A.set(Ints{0, 2}, Ints{0, 0}, Doubles{9, 9}); }, {"(2, 0)"});
  expect_refused([](Matrix& A) { A.add(Ints{0, 33}, Ints{0, 0}, Doubles{9, 9}); }, {"33"});
  expect_refused([](Matrix& A) { A.add(Blocks{Ints{1, 2}, Ints{1, 2}, 2, 2}, Doubles(4, 9)); }, {"(1, 2)"});
  expect_refused([](Matrix& A) { std::ignore = A.locate(Ints{0}, Ints{2}); }, {"(0, 2)"});
  expect_refused([](Matrix& A) { std::ignore = A.get(Ints{0}, Ints{44}); }, {"44"});
}

TEST_P(BadUpdate, AnUnsymmetricBlockOnATriangle) {
  const Model lower{2, 2, true, {0, 1, 1}, {0, 0, 1}, {4, 1, 5}};
  expect_refused([](Matrix& A) { A.add(Blocks{Ints{0, 1}, Ints{0, 1}, 2, 2}, Doubles{1, 2, 3, 4}); },
                 {"(0, 1)", "mirror"}, lower);
}

TEST_P(BadUpdate, CallsOutOfOrder) {
  expect_refused([](Matrix& A) { A.restore(); }, {"checkpoint"});
  expect_refused([](Matrix& A) { A.touch(Ints{0}); }, {"view"});
}

TEST_P(BadUpdate, AViewThatIsNotFiniteIsPutBack) {
  Matrix matrix(small_model().arrays(), device());
  const DeviceView view = matrix.device_view();
  Doubles values{9, 9, 9, NAN, 3, 6};
  copy_bytes(view.value, values.data(), sizeof(double) * values.size(), memories().back());
  EXPECT_TRUE(refuses([&] { matrix.touch(Ints{0, 55}); }, {"55"}));
  EXPECT_TRUE(refuses([&] { matrix.touch(Ints{0, 1}); }, {"3"}));
  expect_same(matrix, small_model());
  copy_bytes(values.data(), view.value, sizeof(double) * values.size(), memories().back());
  EXPECT_EQ(values, small_model().value);
}

// Raises the limit in steps smaller than any array, so that each allocation that sets a new peak fails once.
TEST_P(BadUpdate, TooLittleMemoryAtAnyAllocation) {
  Draws draws(1);
  const Model model = Model::random(draws, 300, 300, 900, true);
  const Model other = Model::random(draws, 300, 300, 900, true);
  const Ints positions = draws.below(900, 6000);  // large enough to need more than the construction did
  const Ints rows = gathered(model.row, positions);
  const Ints cols = gathered(model.column, positions);
  const Doubles values = draws.values(6000);
  const std::vector<Call> calls{
      [](Matrix& A) { A.checkpoint(); },
      [](Matrix& A) { std::ignore = A.device_view(); },
      [&](Matrix& A) { A.assign(other.value); },
      [&](Matrix& A) { A.set(Range{0, 900}, model.value); },
      [&](Matrix& A) { A.set(positions, values); },
      [&](Matrix& A) { A.add(positions, values); },
      [&](Matrix& A) { A.set(cols, rows, values); },
      [](Matrix& A) { A.restore(); },
      [&](Matrix& A) { A.add(Blocks{rows, cols, 1, 1}, values); },
      [&](Matrix& A) { A.assign(other.arrays()); },
  };
  std::vector<Doubles> states;
  Matrix unlimited(model.arrays(), device());
  for (const Call& call : calls) {
    states.push_back(unlimited.values());
    call(unlimited);
  }

  int failed_updates = 0;
  bool finished = false;
  for (std::size_t limit = 1; !finished && !HasFailure(); limit += 1024 + limit / 64) {
    const Device small = new_device({.memory_limit = limit});
    std::optional<Matrix> matrix;
    std::size_t done = 0;
    try {
      matrix.emplace(model.arrays(), small);
      for (; done < calls.size(); ++done) calls[done](*matrix);
      finished = true;
    } catch (const MemoryError& error) {
      EXPECT_TRUE(mentions(error.what(), {"limit"}));
      failed_updates += matrix ? 1 : 0;
    }
    if (matrix) {
      EXPECT_EQ(matrix->values(), finished ? unlimited.values() : states[done]) << "call " << done;
    }
    matrix.reset();
    EXPECT_LE(small.memory().peak, limit);
    EXPECT_EQ(small.memory().held, 0U) << "call " << done;
  }
  EXPECT_GT(failed_updates, 0);
}

}  // namespace
}  // namespace roost::test
