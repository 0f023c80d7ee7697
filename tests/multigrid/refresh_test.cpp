// A partial refresh must equal a full one, bit for bit. The preconditioner is compared through what it does to a
// vector.
#include <algorithm>
#include <numeric>

#include "solve/systems.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using workloads::Kind;
using workloads::Workload;

/// Two solvers built on equal matrices. One follows each update; the other is made to refresh everything.
class Twins {
 public:
  Twins(const Sparse& A, const Device& device)
      : pattern_(A), partial_(Matrix(arrays_of(A), device)), full_(Matrix(arrays_of(A), device)) {
    partial_.plan();
    full_.plan();
  }

  /// Scales some links by random factors, keeping the row sums, through each form of update in turn.
  void update_and_compare(int rounds) {
    Matrix& A = partial_.matrix();
    Vector before = cycle(partial_);
    for (int round = 0; round < rounds; ++round) {
      const Vector old_values = A.values();
      const Vector values = with_random_changes(old_values, round % 3 == 0 ? 1 : 40);
      send(round, old_values, values);
      const Vector after = cycle(partial_);
      ASSERT_NE(after, before) << "round " << round;

      Vector everything = A.values();
      for (double& value : everything) value *= 2;
      full_.matrix().assign(everything);
      full_.matrix().assign(A.values());
      ASSERT_TRUE(after == cycle(full_)) << "round " << round;
      before = after;
    }
  }

 private:
  Vector cycle(Solver& solver) const {
    Vector z(pattern_.rows());
    solver.precondition(random_vector(z.size()), z);
    return z;
  }

  [[nodiscard]] int row_of(int p) const {
    const std::span start(pattern_.outerIndexPtr(), pattern_.rows() + 1);
    return static_cast<int>(std::ranges::upper_bound(start, p) - start.begin()) - 1;
  }
  int position(int i, int j) { return static_cast<int>(&pattern_.coeffRef(i, j) - pattern_.valuePtr()); }

  Vector with_random_changes(Vector values, int count) {
    while (count > 0) {
      const int p = static_cast<int>(random_() % values.size());
      const int i = row_of(p);
      const int j = pattern_.innerIndexPtr()[p];
      if (i == j) continue;
      const double factor = std::pow(10, std::uniform_real_distribution(-2.0, 2.0)(random_));
      for (const auto& [row, column] : {std::pair{i, j}, {j, i}}) {
        values[position(row, row)] += (1 - factor) * values[position(row, column)];
        values[position(row, column)] *= factor;
      }
      --count;
    }
    return values;
  }

  void send(int round, const Vector& old_values, const Vector& whole) {
    Matrix& A = partial_.matrix();
    std::vector<int> positions;
    for (int p = 0; p < std::ssize(whole); ++p) {
      if (whole[p] != old_values[p]) positions.push_back(p);
    }
    std::ranges::shuffle(positions, random_);
    std::vector<int> rows;
    std::vector<int> cols;
    std::vector<Range> ranges;
    Vector values;
    Vector differences;
    for (const int p : positions) {
      rows.push_back(row_of(p));
      cols.push_back(pattern_.innerIndexPtr()[p]);
      ranges.push_back({p, 1});
      values.push_back(whole[p]);
      differences.push_back(whole[p] - old_values[p]);
    }
    const std::vector<std::function<void()>> forms{
        [&] { A.set(positions, values); },
        [&] { A.add(positions, differences); },
        [&] { A.set_from(whole, positions); },
        [&] { A.set(ranges, values); },
        [&] { A.set(rows, cols, values); },
        [&] { A.add(Blocks{rows, cols, 1, 1}, differences); },
        [&] { A.assign(whole); },
        [&] { A.assign(csr(A.rows(), arrays_of(pattern_).row, arrays_of(pattern_).column, whole)); },
        [&] {
          for (const int p : positions) A.set(Runs{p, 1, 1, 1}, std::span(&whole[p], 1));
        },
        [&] {
          const Memory memory = A.device().is_gpu() ? Memory::device : Memory::pageable;
          copy_bytes(A.device_view().value, whole.data(), whole.size() * sizeof(double), memory);
          A.touch(rows);
        },
        [&] {
          A.set(positions, values);
          A.checkpoint();
          A.assign(with_random_changes(whole, 20));
          partial_.plan();
          A.restore();
        }};
    forms[round % forms.size()]();
  }

  Sparse pattern_;
  IterativeSolver partial_, full_;
  std::mt19937 random_{7};
};

using Refresh = OnDevice;
ROOST_ON_EACH_DEVICE(Refresh);

TEST_P(Refresh, PartialEqualsFullInEveryFormOfUpdate) {
  Twins(to_sparse(Workload(Kind::heat3d, 38)), device()).update_and_compare(11);
}

TEST_P(Refresh, PartialEqualsFullOverSeveralTrackedLevels) {
  Twins(to_sparse(Workload(Kind::heat2d, 620)), device()).update_and_compare(2);
}

TEST_P(Refresh, PartialEqualsFullWithoutSymmetry) {
  Twins(to_sparse(Workload(Kind::flow3d, 38)), device()).update_and_compare(4);
}

TEST_P(Refresh, PartialEqualsFullWhenRenumbered) {
  Twins(to_sparse(Workload(Kind::heat2d, 380, workloads::Numbering::random)), device()).update_and_compare(2);
}

TEST_P(Refresh, PartialEqualsFullWithLongRows) {
  Twins(laplacian(30000, power_law_links(30000, 2), [](int) { return 0.01; }), device()).update_and_compare(4);
}

TEST_P(Refresh, OfUnchangedValuesEqualsTheBuild) {
  const Sparse A = to_sparse(Workload(Kind::flow3d, 24));
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  const Vector r = random_vector(A.rows());
  Vector built(r.size());
  Vector refreshed(r.size());
  solver.precondition(r, built);
  solver.matrix().assign(Vector(A.nonZeros(), 1));
  solver.matrix().assign(arrays_of(A).value);
  solver.precondition(r, refreshed);
  EXPECT_TRUE(built == refreshed);
}

TEST_P(Refresh, AllocatesNothing) {
  const Workload workload(Kind::flow3d, 38);
  IterativeSolver solver(Matrix(arrays_of(to_sparse(workload)), device()));
  solver.plan();
  const workloads::Changes changes = workload.changes(1);
  solver.matrix().set(changes.positions, changes.values);
  const std::size_t before = device().memory().allocations;
  solver.plan();
  EXPECT_EQ(device().memory().allocations, before);
}

}  // namespace
}  // namespace roost::test
