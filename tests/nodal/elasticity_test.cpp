// Systems whose near-null vectors are not the constant.
#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using workloads::elastic_system;
using workloads::HardSystem;

class Elasticity : public OnDevice {
 protected:
  IterativeSolver solver_for(const HardSystem& body, SolverOptions options = {}) {
    options.coordinates = body.coordinates;
    return IterativeSolver(Matrix(arrays_of(to_sparse(body)), device()), options);
  }
  static int iterations(IterativeSolver&& solver, const Sparse& A, const Vector& b) {
    const Report report = solve_and_check(solver, A, b);
    EXPECT_EQ(report.message, "");
    return report.iterations;
  }
};
ROOST_ON_EACH_DEVICE(Elasticity);

TEST_P(Elasticity, ACantileverBendsAsBeamTheorySays) {
  constexpr int length = 160;
  constexpr int height = 8;
  const HardSystem beam = elastic_system({.elements = {length, height, 0}, .poisson_ratio = 0});
  Vector load(beam.rows());
  const int tip = 2 * (height / 2 * (length + 1) + length) + 1;
  load[tip] = 1;
  Vector x(load.size());
  EXPECT_LE(solver_for(beam).solve(load, x).iterations, 25);
  EXPECT_NEAR(x[tip] / (4 * std::pow(1.0 * length / height, 3)), 1, 0.01);
}

TEST_P(Elasticity, CoordinatesMakeItFastAndNoneAreNeeded) {
  for (const std::array<int, 3> elements : {std::array{12, 12, 12}, {70, 4, 4}, {90, 40, 0}}) {
    const HardSystem body = elastic_system({elements});
    const Sparse A = to_sparse(body);
    const Vector b = random_vector(A.rows());
    EXPECT_LE(iterations(solver_for(body), A, b), 30);
    IterativeSolver unaided(Matrix(arrays_of(A), device()));
    EXPECT_EQ(unaided.plan().unknowns_per_node, body.dimensions);
    solve_and_check(unaided, A, b);
  }
}

TEST_P(Elasticity, NearNullVectorsServeAsCoordinatesDo) {
  const HardSystem body = elastic_system({{80, 10, 0}});
  const Sparse A = to_sparse(body);
  const std::size_t n = A.rows();
  // The rotation comes first, and is about a distant point.
  Vector vectors(3 * n);
  for (std::size_t i = 0; i < n; ++i) {
    vectors[i] = i % 2 == 0 ? -body.coordinates[i + 1] - 5e6 : body.coordinates[i - 1] + 4e5;
    vectors[(1 + i % 2) * n + i] = 1;
  }
  const Vector b = random_vector(n);
  const int expected = iterations(solver_for(body), A, b);
  EXPECT_LE(iterations(IterativeSolver(Matrix(arrays_of(A), device()), {.near_null = on_device(vectors).span()}), A, b),
            expected + 1);
  const SolverOptions without_nodes{.unknowns_per_node = 1, .near_null = vectors};
  EXPECT_LE(iterations(IterativeSolver(Matrix(arrays_of(A), device()), without_nodes), A, b), 2 * expected);
}

TEST_P(Elasticity, InAnyUnitsAndOfEitherSign) {
  HardSystem body = elastic_system({{8, 8, 8}});
  const int expected = iterations(solver_for(body), to_sparse(body), body.rhs());
  for (double& position : body.coordinates) position = 1e-3 * position + 100;
  for (const double factor : {-1e30, 1e-70}) {
    for (double& value : body.value) value *= factor;
    EXPECT_LE(iterations(solver_for(body), to_sparse(body), body.rhs()), expected + 1);
  }
}

TEST_P(Elasticity, SupportsByPenaltyOrFixOrNone) {
  HardSystem body = elastic_system({.elements = {20, 8, 8}, .clamped = false});
  Sparse A = to_sparse(body);
  IterativeSolver solver = solver_for(body);
  EXPECT_LE(solve_and_check(solver, A, body.rhs()).iterations, 20);

  // Rollers on three faces.
  std::vector<int> held;
  for (int i = 0; i < A.rows(); ++i) {
    if (body.coordinates[i] == 0) held.push_back(i), A.coeffRef(i, i) += 1e30;
  }
  const Vector b = random_vector(A.rows());
  Vector fixed(A.rows());
  solver.fix(held, Vector(held.size()));
  EXPECT_LE(solver.solve(b, fixed).iterations, 20);
  solver.fix({}, {});
  solver.matrix().assign(arrays_of(A).value);
  Vector x(A.rows());
  EXPECT_LE(solver.solve(b, x).iterations, 20);
  EXPECT_TRUE(solves(A, x, b));
  EXPECT_LT(distance(fixed, x), 1e-6);
}

TEST_P(Elasticity, APartialRefreshEqualsAFullOne) {
  const auto with_soft_spot = [](double stiffness) {
    return elastic_system({.elements = {100, 60, 0},
                           .stiffness = [=](auto at) { return at[0] / 6 == 9 && at[1] / 6 == 4 ? stiffness : 1; }});
  };
  const HardSystem before = with_soft_spot(1);
  HardSystem after = with_soft_spot(0.05);
  IterativeSolver partial = solver_for(before);
  IterativeSolver full = solver_for(before);
  const Vector r = before.rhs();
  Vector old(r.size());
  Vector z(r.size());
  Vector expected(r.size());
  partial.precondition(r, old);
  full.plan();
  partial.matrix().assign(after.value);
  partial.precondition(r, z);
  full.matrix().assign(Vector(after.value.size()));
  full.matrix().assign(after.value);
  full.precondition(r, expected);
  EXPECT_TRUE(z == expected && z != old);
  EXPECT_LE(solve_and_check(partial, to_sparse(after), r).iterations, 25);
}

TEST_P(Elasticity, SeveralLoadsAndASlightAsymmetry) {
  const HardSystem body = elastic_system({{30, 20, 0}});
  Sparse A = to_sparse(body);
  IterativeSolver solver = solver_for(body);
  const std::ptrdiff_t n = A.rows();
  for (const char* method : {"cg", "gmres"}) {
    const Vector b = random_vector(4 * n);
    Vector x(b.size());
    EXPECT_EQ(name(solver.solve(b, x).method), method);
    EXPECT_TRUE(solves(A, {x.end() - n, x.end()}, {b.end() - n, b.end()}));
    A.coeffRef(100, 101) += 0.01;
    solver.matrix().assign(arrays_of(A).value);
  }
}

TEST_P(Elasticity, RunningOutOfMemoryLeaksNothing) {
  const HardSystem body = elastic_system({{30, 20, 0}});
  const Sparse A = to_sparse(body);
  const Vector b = body.rhs();
  iterations(solver_for(body), A, b);
  const std::size_t enough = device().memory().peak;
  for (std::size_t limit = enough / 2; limit < enough; limit += enough / 40) {
    const Device small = new_device({.memory_limit = limit});
    IterativeSolver solver(Matrix(arrays_of(A), small), {.coordinates = body.coordinates});
    const std::size_t held = small.memory().held;
    Vector x(b.size());
    EXPECT_TRUE(refuses<MemoryError>([&] { solver.solve(b, x); }, {"out of memory"}));
    EXPECT_EQ(small.memory().held, held);
  }
}

TEST_P(Elasticity, BadOptionsAreRefused) {
  const HardSystem body = elastic_system({{3, 3, 0}});
  const auto with = [&](const SolverOptions& options, const Sparse& A) {
    return [this, options, A] { return IterativeSolver(Matrix(arrays_of(A), device()), options); };
  };
  const Sparse A = to_sparse(body);
  Vector bad = body.coordinates;
  bad[5] = HUGE_VAL;
  EXPECT_TRUE(refuses(with({.coordinates = bad}, A), {"coordinates[5]", "inf"}));
  EXPECT_TRUE(refuses(with({.coordinates = Vector(48)}, A), {"coordinates", "48", "32"}));
  EXPECT_TRUE(refuses(with({.unknowns_per_node = 3}, A), {"unknowns_per_node is 3", "32 rows"}));
  EXPECT_TRUE(refuses(with({.unknowns_per_node = 4, .coordinates = body.coordinates}, A), {"2 or 3"}));
  EXPECT_TRUE(refuses(with({.near_null = Vector(224)}, A), {"near_null", "1 to 6"}));
  EXPECT_TRUE(refuses(with({.coordinates = bad, .near_null = bad}, A), {"not both"}));
  EXPECT_TRUE(refuses(with({.coordinates = Vector(36)}, grounded_grid(6)), {"set unknowns_per_node"}));
}

}  // namespace
}  // namespace roost::test
