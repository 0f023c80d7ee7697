// Unknowns that are held at given values.
#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using workloads::Kind;
using workloads::Workload;

/// Whether x has the values, and solves the matrix with those rows replaced.
testing::AssertionResult holds(Sparse A, const Vector& x, Vector b, const std::vector<int>& indices,
                               const Vector& values) {
  for (std::size_t k = 0; k < indices.size(); ++k) {
    if (x[indices[k]] != values[k])
      return testing::AssertionFailure() << "x[" << indices[k] << "] is " << x[indices[k]];
    A.row(indices[k]) *= 0;
    A.coeffRef(indices[k], indices[k]) = 1;
    b[indices[k]] = values[k];
  }
  return solves(A, x, b, 1e-9);
}

std::vector<int> every(int step, int first, int end) {
  std::vector<int> indices;
  for (int i = first; i < end; i += step) indices.push_back(i);
  return indices;
}

Report fix_and_check(IterativeSolver& solver, const Sparse& A, const std::vector<int>& indices, unsigned seed,
                     bool transpose = false) {
  const Vector values = random_vector(indices.size(), seed);
  const Vector b = random_vector(A.rows());
  solver.fix(indices, values);
  Vector x(A.rows());
  Report report = solver.solve(b, x, {.tolerance = 1e-11, .transpose = transpose});
  EXPECT_TRUE(holds(transpose ? Sparse(A.transpose()) : A, x, b, indices, values));
  return report;
}

using Fix = OnDevice;
ROOST_ON_EACH_DEVICE(Fix);

TEST_P(Fix, ChangesBetweenSolves) {
  const Workload workload(Kind::heat2d, 60);
  const Sparse A = to_sparse(workload);
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  const int free = fix_and_check(solver, A, {}, 1).iterations;
  const Report first = fix_and_check(solver, A, every(1, 1000, 1300), 1);
  EXPECT_EQ(name(first.method), "cg");
  EXPECT_LE(first.iterations, free + 2);
  EXPECT_EQ(name(fix_and_check(solver, A, every(1, 1000, 1300), 2).preparation), "none");
  EXPECT_EQ(name(fix_and_check(solver, A, every(1, 1010, 1320), 3).preparation), "refreshed");
  solver.matrix().assign(workload.values(1));
  fix_and_check(solver, to_sparse(workload, 1), every(7, 3, A.rows()), 4);
  fix_and_check(solver, to_sparse(workload, 1), {}, 5);
  fix_and_check(solver, to_sparse(workload, 1), every(1, 0, A.rows()), 6);
  EXPECT_EQ(solver.matrix().values(), workload.values(1));
}

TEST_P(Fix, ByEveryMethodAndTransposed) {
  const Sparse A = to_sparse(Workload(Kind::flow3d, 10));
  for (const Method method : {Method::automatic, Method::gmres, Method::direct}) {
    IterativeSolver solver(Matrix(arrays_of(A), device()), {.method = method});
    for (const bool transpose : {false, true, false})
      fix_and_check(solver, A, every(transpose ? 11 : 13, 0, 1000), 2, transpose);
  }
}

TEST_P(Fix, TransposedWhereOnlyTheFixedRowIsUnsymmetric) {
  Sparse A = grounded_grid(20);
  A.coeffRef(50, 51) = -3;
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  for (const bool transpose : {false, true}) fix_and_check(solver, A, {50}, 1, transpose);
}

TEST_P(Fix, TiesDownASingularMatrix) {
  const Sparse A = laplacian(1600, grid_links(40), [](int) { return 0.0; });
  IterativeSolver solver(Matrix(arrays_of(A), device()));
  EXPECT_EQ(solver.plan().floating_pieces, 1);
  fix_and_check(solver, A, {77}, 1);
  solver.fix({}, {});
  EXPECT_EQ(solver.plan().floating_pieces, 1);
}

TEST_P(Fix, WithSeveralRightHandSidesAndAGuess) {
  const Sparse A = grounded_grid(30);
  IterativeSolver solver(Matrix(arrays_of(A), device()), {.tolerance = 1e-11});
  solver.fix(on_device(std::vector<std::int64_t>{400, 5, 400}).span(), on_device(std::vector<float>{1, 2, 3}).span());
  const Vector b = random_vector(4500);
  Vector x(b.size());
  solver.solve(b, x);
  for (std::ptrdiff_t first = 0; first < 4500; first += 900) {
    const auto column = [&](const Vector& v) { return Vector(v.begin() + first, v.begin() + first + 900); };
    EXPECT_TRUE(holds(A, column(x), column(b), {5, 400}, {2, 3}));
  }
  EXPECT_EQ(solver.solve(b, x, {.guess = x}).iterations, 0);
}

TEST_P(Fix, BadArgumentsChangeNothing) {
  IterativeSolver solver(Matrix(arrays_of(grounded_grid(10)), device()));
  solver.fix(std::array{4}, std::array{9.0});
  EXPECT_TRUE(refuses([&] { solver.fix(std::array{1, 100}, Vector(2)); }, {"indices[1]", "100"}));
  EXPECT_TRUE(refuses([&] { solver.fix(std::array{1, 2}, Vector{0, NAN}); }, {"values[1]", "nan"}));
  EXPECT_TRUE(refuses([&] { solver.fix(std::array{1, 2}, Vector(3)); }, {"values", "3", "2"}));
  Vector x(100);
  solver.solve(Vector(100), x);
  EXPECT_EQ(x[4], 9);
}

}  // namespace
}  // namespace roost::test
