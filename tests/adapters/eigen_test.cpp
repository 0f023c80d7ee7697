// The adapter for Eigen, beside Eigen's own dense solver.
#include "roost/eigen.hpp"

#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Columns = Eigen::SparseMatrix<double>;
using Eigen::MatrixXd;
using Eigen::VectorXd;

VectorXd ramp(Eigen::Index n) { return VectorXd::LinSpaced(n, -1, 2); }
double error_of(const Columns& A, const MatrixXd& x, const MatrixXd& b) { return (A * x - b).norm() / b.norm(); }

using EigenAdapter = OnDevice;
ROOST_ON_EACH_DEVICE(EigenAdapter);

TEST_P(EigenAdapter, ConjugateGradientReadsTheLowerTriangle) {
  const Columns A = grounded_grid(30);
  const VectorXd b = ramp(900);
  for (const Columns& stored : {A, Columns(A.triangularView<Eigen::Lower>())}) {
    eigen::ConjugateGradient<Columns> solver(device());
    const VectorXd x = solver.compute(stored).solve(b);
    EXPECT_EQ(solver.info(), Eigen::Success);
    EXPECT_LE(error_of(A, x, b), 1e-12);
    EXPECT_NEAR(solver.error(), error_of(A, x, b), 1e-13);
    const VectorXd again = solver.solveWithGuess(b, x);
    EXPECT_EQ(solver.iterations(), 0);
    EXPECT_EQ(again, x);
  }
}

TEST_P(EigenAdapter, FindsChangesAndNewPatterns) {
  Columns A = to_sparse(workloads::Workload(workloads::Kind::flow3d, 9));
  const MatrixXd b = MatrixXd::Random(A.rows(), 3);
  eigen::SparseLU<Columns, Eigen::COLAMDOrdering<int>> solver(device());
  solver.analyzePattern(A);
  solver.factorize(A);
  EXPECT_LE(error_of(A, solver.solve(b), b), 1e-12);

  A.coeffRef(5, 5) += 2;
  EXPECT_LE(error_of(A, solver.compute(A).solve(b.col(1)), b.col(1)), 1e-12);
  EXPECT_EQ(solver.report().changed, 1);
  EXPECT_EQ(name(solver.report().preparation), "refreshed");

  A.insert(0, 700) = -0.01;
  ASSERT_FALSE(A.isCompressed());
  EXPECT_LE(error_of(A, solver.compute(A).solve(b), b), 1e-12);
  EXPECT_LE(error_of(2 * A.transpose(), solver.compute(2 * A.transpose()).solve(b), b), 1e-12);
  const Columns sparse_b = b.sparseView();
  EXPECT_LE(error_of(A, Columns(solver.compute(A).solve(sparse_b)).toDense(), b), 1e-12);
}

TEST_P(EigenAdapter, FloatsRowsAndWideIndices) {
  using Rows = Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t>;
  const Columns A = grounded_grid(10);
  eigen::BiCGSTAB<Rows> solver(device());
  const Eigen::VectorXf x = solver.compute(Rows(A.cast<float>())).solve(ramp(100).cast<float>());
  EXPECT_LE(error_of(A, x.cast<double>(), ramp(100)), 1e-5);
}

TEST_P(EigenAdapter, InfoTellsOfEachFailure) {
  Columns A = grounded_grid(120);
  const VectorXd b = ramp(14400);
  eigen::Solver<Columns> solver(device());
  EXPECT_TRUE(VectorXd(solver.compute(A).setMaxIterations(2).solve(b)).allFinite());
  EXPECT_EQ(solver.info(), Eigen::NoConvergence);
  EXPECT_LE(error_of(A, solver.setMaxIterations(-1).setTolerance(1e-3).solve(b), b), 1e-3);
  EXPECT_EQ(solver.info(), Eigen::Success);

  EXPECT_TRUE(VectorXd(solver.compute(laplacian(14400, grid_links(120), [](int) { return 0.0; })).solve(b)).hasNaN());
  EXPECT_EQ(solver.info(), Eigen::NumericalIssue);

  A.coeffRef(3, 3) = NAN;
  EXPECT_EQ(solver.compute(A).info(), Eigen::InvalidInput);
  EXPECT_TRUE(VectorXd(solver.solve(b)).hasNaN());
  EXPECT_TRUE(mentions(solver.lastErrorMessage(), {"nan"}));
  EXPECT_EQ(solver.compute(Columns(3, 4)).info(), Eigen::InvalidInput);
}

}  // namespace
}  // namespace roost::test
