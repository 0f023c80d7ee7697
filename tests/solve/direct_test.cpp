// The factorisation on the host.
#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Direct = OnDevice;
ROOST_ON_EACH_DEVICE(Direct);

TEST_P(Direct, ASaddlePointSystem) {
  constexpr int side = 30;
  constexpr int n = side * side;
  Sparse A = grounded_grid(side);
  A.conservativeResize(n + n / 4, n + n / 4);
  for (int k = 0; k < n / 4; ++k) {
    for (const int i : {4 * k, 4 * k + 1}) A.coeffRef(n + k, i) = A.coeffRef(i, n + k) = i % 2 == 0 ? 1 : -1;
  }
  A.makeCompressed();
  EXPECT_EQ(name(solve_and_check(device(), A, random_vector(A.rows())).method), "direct");
}

TEST_P(Direct, ItsPreconditionerIsTheInverse) {
  const Sparse A = to_sparse(workloads::Workload(workloads::Kind::flow3d, 6));
  const Vector r = random_vector(A.rows());
  Vector z(r.size());
  Solver solver(Matrix(arrays_of(A), device()), {.method = Method::direct});
  solver.precondition(r, z, true);
  EXPECT_TRUE(solves(A.transpose(), z, r, 1e-13));
}

TEST_P(Direct, OldFactorsServeWhileThatIsCheaper) {
  Sparse A = to_sparse(workloads::Workload(workloads::Kind::flow3d, 14));
  const Vector b = random_vector(A.rows());
  Solver solver(Matrix(arrays_of(A), device()), {.method = Method::direct});
  EXPECT_EQ(solve_and_check(solver, A, b).iterations, 1);
  std::vector<int> iterations;
  for (int step = 0; step < 20; ++step) {
    A.coeffRef(100 * step, 100 * step) *= 3;
    solver.matrix().assign(arrays_of(A).value);
    iterations.push_back(solve_and_check(solver, A, b).iterations);
  }
  // A change of rank k takes k + 1 iterations, until new factors start the count again.
  EXPECT_EQ(iterations[2], 4);
  EXPECT_LE(*std::min_element(iterations.begin() + 3, iterations.end()), 2);

  const Vector growth = random_vector(A.rows());
  for (int i = 0; i < A.rows(); ++i) A.coeffRef(i, i) *= std::exp(3 + 3 * growth[i]);
  solver.matrix().assign(arrays_of(A).value);
  EXPECT_LE(solve_and_check(solver, A, b).iterations, 12);
}

}  // namespace
}  // namespace roost::test
