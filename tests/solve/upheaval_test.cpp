// Updates that change what kind of system it is. The solver must do about as well as a fresh one.
#include "solve/systems.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

constexpr int side = 90;
constexpr int n = side * side;

bool is_inside(int i) { return i % side > 20 && i % side < 50 && i / side > 30 && i / side < 70; }

/// The grid, with each link's weight chosen by how many of its ends are inside a box.
Sparse with_box(double across_its_edge, double within) {
  std::vector<Link> links = grid_links(side);
  for (Link& link : links) {
    if (is_inside(link.i) || is_inside(link.j))
      link.weight = is_inside(link.i) == is_inside(link.j) ? within : across_its_edge;
  }
  return grounded_grid(side, links);
}

class Upheaval : public OnDevice {
 protected:
  void expect_as_fresh(const Sparse& before, const Sparse& after) {
    IterativeSolver solver(Matrix(arrays_of(before), device()));
    solve_and_check(solver, before, times(before, random_vector(n, 1)));
    solver.matrix().assign(arrays_of(after).value);
    const Vector b = times(after, random_vector(n, 2));
    const Report fresh = solve_and_check(device(), after, b);
    const Report report = solve_and_check(solver, after, b);
    EXPECT_EQ(name(report.method), "cg");
    Solver direct(Matrix(arrays_of(before), device()), {.method = Method::direct});
    solve_and_check(direct, before, times(before, random_vector(n, 1)));
    direct.matrix().assign(arrays_of(after).value);
    solve_and_check(direct, after, b);
    // A build is worth about 30 iterations, and the fresh solver paid for one.
    EXPECT_LE(report.iterations, 2 * fresh.iterations + 30);
  }
};
ROOST_ON_EACH_DEVICE(Upheaval);

TEST_P(Upheaval, AnIslandIsCutOff) { expect_as_fresh(with_box(1, 1), with_box(0, 1)); }
TEST_P(Upheaval, AnIslandIsJoined) { expect_as_fresh(with_box(0, 1), with_box(1, 1)); }
TEST_P(Upheaval, RowsAreEmptied) { expect_as_fresh(with_box(1, 1), with_box(0, 0)); }
TEST_P(Upheaval, StoredZerosBecomeStrongLinks) { expect_as_fresh(with_box(0, 0), with_box(1e3, 1e3)); }
TEST_P(Upheaval, ARegionAllButVanishes) { expect_as_fresh(with_box(1, 1), with_box(1e-9, 1e-9)); }
TEST_P(Upheaval, TheSignFlips) { expect_as_fresh(with_box(1, 1), -1 * with_box(1, 1)); }
TEST_P(Upheaval, TheUnitsChange) { expect_as_fresh(with_box(1, 1), 1e60 * with_box(1, 1)); }

TEST_P(Upheaval, WhatACrackEnclosesFindsItsLevel) {
  const auto with_loss = [](Sparse A) {
    for (int i = n - side; i < n; ++i) A.coeffRef(i, i) += 1;
    return A;
  };
  Vector b(n);
  std::fill_n(b.begin(), side, 1);
  Vector x(n);
  Vector wanted(n);
  Sparse cracked = with_loss(with_box(1e-9, 1));
  // The box hangs on the colder side.
  const int top = 69 * side + 30;
  for (const int i : {top, top + side}) cracked.coeffRef(i, i) += 1e-7, cracked.coeffRef(i, 2 * top + side - i) -= 1e-7;
  IterativeSolver solver(Matrix(arrays_of(with_loss(with_box(1, 1))), device()));
  solver.solve(b, x);
  solver.matrix().assign(arrays_of(cracked).value);
  solver.solve(b, x);
  Solver(solver.matrix(), {.method = Method::direct}).solve(b, wanted);
  EXPECT_LT(distance(x, wanted), 1e-3);
}

TEST_P(Upheaval, PenaltiesComeAndGo) {
  Sparse pinned = with_box(1, 1);
  for (int i = 0; i < n; ++i) pinned.coeffRef(i, i) += is_inside(i) ? 1e30 : 0;
  expect_as_fresh(with_box(1, 1), pinned);
  expect_as_fresh(pinned, with_box(1, 1));
}

}  // namespace
}  // namespace roost::test
