// AmgX's C API, as a program written for AmgX calls it.
#include <amgx_c.h>

#include <Eigen/Core>

#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/on_device.hpp"

#define OK(call) ASSERT_EQ(call, AMGX_RC_OK) << said

namespace roost::test {
namespace {

std::string said;
const std::string monitored = "monitor_residual=1, store_res_history=1, ";

class Amgx : public OnDevice {
 protected:
  void TearDown() override { close(); }

  void close() {
    if (A == nullptr) return;
    OK(AMGX_solver_destroy(solver));
    OK(AMGX_matrix_destroy(std::exchange(A, nullptr)));
    for (AMGX_vector_handle vector : {b, x}) OK(AMGX_vector_destroy(vector));
    OK(AMGX_resources_destroy(resources));
    OK(AMGX_config_destroy(config));
  }

  void open(const std::string& options, AMGX_Mode on_host = AMGX_mode_hDDI) {
    close();
    mode = static_cast<AMGX_Mode>(on_host + (GetParam() == "cuda" ? 1 : 0));
    OK(AMGX_register_print_callback([](const char* text, int length) { said.assign(text, length); }));
    OK(AMGX_config_create(&config, options.c_str()));
    OK(AMGX_resources_create_simple(&resources, config));
    OK(AMGX_matrix_create(&A, resources, mode));
    for (AMGX_vector_handle* vector : {&b, &x}) OK(AMGX_vector_create(vector, resources, mode));
    OK(AMGX_solver_create(&solver, resources, mode, config));
  }

  void upload(const Sparse& given, const Vector& rhs, const Vector& guess) {
    const int n = static_cast<int>(given.rows());
    OK(AMGX_matrix_upload_all(A, n, given.nonZeros(), 1, 1, given.outerIndexPtr(), given.innerIndexPtr(),
                              given.valuePtr(), nullptr));
    OK(AMGX_vector_upload(b, n, 1, rhs.data()));
    OK(AMGX_vector_upload(x, n, 1, guess.data()));
    OK(AMGX_solver_setup(solver, A));
  }

  static Vector download(AMGX_vector_handle vector) {
    int n = 0;
    int block = 0;
    AMGX_vector_get_size(vector, &n, &block);
    Vector values(static_cast<std::size_t>(n) * block);
    EXPECT_EQ(AMGX_vector_download(vector, values.data()), AMGX_RC_OK);
    return values;
  }

  /// Solves, and returns the iterations.
  int solve(AMGX_SOLVE_STATUS expected = AMGX_SOLVE_SUCCESS) {
    AMGX_SOLVE_STATUS status{};
    int iterations = -1;
    EXPECT_EQ(AMGX_solver_solve(solver, b, x), AMGX_RC_OK) << said;
    AMGX_solver_get_status(solver, &status);
    AMGX_solver_get_iterations_number(solver, &iterations);
    EXPECT_EQ(status, expected) << said;
    return iterations;
  }

  double recorded(int iteration, int component = 0) {
    double norm = NAN;
    EXPECT_EQ(AMGX_solver_get_iteration_residual(solver, iteration, component, &norm), AMGX_RC_OK) << said;
    return norm;
  }

  AMGX_Mode mode{};
  AMGX_config_handle config = nullptr;
  AMGX_resources_handle resources = nullptr;
  AMGX_matrix_handle A = nullptr;
  AMGX_vector_handle b = nullptr, x = nullptr;
  AMGX_solver_handle solver = nullptr;
};
ROOST_ON_EACH_DEVICE(Amgx);

Eigen::VectorXd residual(const Sparse& A, const Vector& x, const Vector& b) {
  return Eigen::VectorXd::Map(b.data(), A.rows()) - A * Eigen::VectorXd::Map(x.data(), A.rows());
}

TEST_P(Amgx, StepsWithWholeArrays) {
  const workloads::Workload workload(workloads::Kind::flow3d, 16);
  open(
      R"({"config_version": 2, "solver": {"solver": "FGMRES", "scope": "main", "monitor_residual": 1, "tolerance": 1e-9,
           "preconditioner": {"solver": "AMG", "max_iters": 1, "tolerance": 0.5}}})");
  upload(to_sparse(workload), workload.rhs(), Vector(workload.rows()));
  for (int step = 0; step < 3; ++step) {
    Vector values = workload.values(step);
    OK(AMGX_pin_memory(values.data(), values.size() * sizeof(double)));
    OK(AMGX_matrix_replace_coefficients(A, workload.rows(), values.size(), values.data(), nullptr));
    OK(AMGX_unpin_memory(values.data()));
    OK(AMGX_solver_resetup(solver, A));
    EXPECT_LE(solve(), 30);
    const double norm = residual(to_sparse(workload, step), download(x), workload.rhs()).norm();
    EXPECT_TRUE(norm < 1e-9 && norm > 1e-11) << norm;
  }
}

TEST_P(Amgx, StopsAsTheRuleSays) {
  const Sparse grid = grounded_grid(50);
  const Vector rhs = random_vector(2500);
  const Vector guess = random_vector(2500, 2);
  const auto norm_of = [](const Eigen::VectorXd& r, const std::string& norm) {
    return norm == "L1" ? r.lpNorm<1>() : norm == "L2" ? r.norm() : r.lpNorm<Eigen::Infinity>();
  };
  for (const std::string norm : {"L1", "L2", "LMAX"}) {
    const double start = norm_of(residual(grid, guess, rhs), norm);
    for (const auto& [rule, target] :
         {std::pair{"convergence=ABSOLUTE, tolerance=1e-4", 1e-4},
          {"convergence=RELATIVE_INI_CORE; tolerance=1e-7", 1e-7 * start},
          {"convergence=RELATIVE_MAX, tolerance=0", 1e-12 * start},
          {"convergence=COMBINED_REL_INI_ABS, tolerance=1e-9, alt_rel_tolerance=1e-3", 1e-3 * start}}) {
      SCOPED_TRACE(norm + " " + rule);
      open(std::string(monitored).append(rule).append(", norm=").append(norm));
      upload(grid, rhs, guess);
      const int iterations = solve();
      const double end = norm_of(residual(grid, download(x), rhs), norm);
      EXPECT_TRUE(end <= target && end > target / 100) << end;
      EXPECT_NEAR(recorded(0) / start, 1, 1e-12);
      EXPECT_NEAR(recorded(iterations) / end, 1, 0.05);
      double calculated = 0;
      OK(AMGX_solver_calculate_residual_norm(solver, A, b, x, &calculated));
      EXPECT_EQ(calculated, recorded(iterations));
    }
  }
}

TEST_P(Amgx, ScopesDoNotInherit) {
  const Sparse grid = grounded_grid(50);
  open(
      "config_version=2, solver(main)=PCG, max_iters=1, main:max_iters=3, main:monitor_residual=1, "
      "main:preconditioner(amg)=AMG, amg:max_iters=2, amg:algorithm=AGGREGATION");
  upload(grid, random_vector(2500), Vector(2500));
  EXPECT_EQ(solve(AMGX_SOLVE_NOT_CONVERGED), 3);
  int rings = 0;
  OK(AMGX_config_get_default_number_of_rings(config, &rings));
  EXPECT_EQ(rings, 1);
  double norm = 0;
  EXPECT_EQ(AMGX_solver_get_iteration_residual(solver, 0, 0, &norm), AMGX_RC_BAD_PARAMETERS);
}

TEST_P(Amgx, OneIterationFromZeroIsLinear) {
  const Sparse grid = grounded_grid(30);
  open("max_iters=1");
  std::vector<Eigen::VectorXd> results;
  const Eigen::MatrixXd inputs = Eigen::MatrixXd::Random(900, 2);
  for (const Eigen::VectorXd& r :
       {Eigen::VectorXd(inputs.col(0)), Eigen::VectorXd(inputs.col(1)), Eigen::VectorXd(inputs.rowwise().sum())}) {
    upload(grid, {r.begin(), r.end()}, Vector(900));
    EXPECT_EQ(solve(), 1);
    results.emplace_back(Eigen::VectorXd::Map(download(x).data(), 900));
  }
  EXPECT_LT((results[0] + results[1] - results[2]).norm(), 1e-5 * results[2].norm());
}

TEST_P(Amgx, BlocksWithASeparateDiagonalInSinglePrecision) {
  open(monitored + "convergence=RELATIVE_INI, tolerance=1e-5", AMGX_mode_hFFI);
  const auto start = on_device(std::vector{0, 1, 2});
  const std::vector column{1, 0};
  const std::vector<float> links{-1, 0, 0.5, -1, -1, 0.25, 0, -1};
  std::vector<float> diagonal{4, 1, 0, 3, 5, 0, 2, 6};
  OK(AMGX_matrix_upload_all(A, 2, 2, 2, 2, start.span().data(), column.data(), on_device(links).span().data(),
                            diagonal.data()));
  diagonal[0] = 8;
  OK(AMGX_matrix_replace_coefficients(A, 2, 2, nullptr, diagonal.data()));
  OK(AMGX_vector_upload(b, 2, 2, std::vector<float>{7, 3.5, 14.5, 28}.data()));
  OK(AMGX_vector_set_zero(x, 2, 2));
  OK(AMGX_solver_setup(solver, A));
  solve();
  std::vector<float> answer(4);
  OK(AMGX_vector_download(x, answer.data()));
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(answer[i], i + 1, 1e-3);
  EXPECT_NEAR(recorded(0, 1), std::hypot(3.5, 28), 1e-12);

  std::vector<int> pattern(5);
  std::vector<float> values(8);
  void* own_diagonal = nullptr;
  OK(AMGX_matrix_download_all(A, pattern.data(), pattern.data() + 3, values.data(), &own_diagonal));
  EXPECT_EQ(pattern, (std::vector{0, 1, 2, 1, 0}));
  EXPECT_EQ(values, links);
  EXPECT_TRUE(std::ranges::equal(std::span(static_cast<float*>(own_diagonal), 8), diagonal));
  std::free(own_diagonal);
}

TEST_P(Amgx, ReadsAndWritesSystems) {
  Scratch folder;
  const std::string given =
      folder.write("A.mtx",
                   "%%MatrixMarket matrix coordinate real general\r\n%%AMGX rhs 2 2 base0 Diagonal\r\n% a comment\r\n"
                   "4 4 4\n0 2 -1\n0 3 0\n1 2 0.5\n1 3 -1\n\n8 1 0 3\n5 0 2 6\n4\n7 3.5 15 30\n");
  const std::string copy = folder.path("copy.mtx");
  for (const std::string& path : {given, copy}) {
    open(monitored);
    OK(AMGX_read_system(A, b, x, path.c_str()));
    OK(AMGX_solver_setup(solver, A));
    EXPECT_EQ(solve() == 0, path == copy);
    EXPECT_LT(distance(download(x), {1, 2, 3, 4}), 1e-12);
    OK(AMGX_write_system(A, b, x, copy.c_str()));
  }
  open("rhs_from_a=1");
  OK(AMGX_read_system(
      A, b, nullptr,
      folder.write("plain.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 3\n2 1 -1\n2 2 4\n")
          .c_str()));
  EXPECT_EQ(download(b), (Vector{2, 3}));
  std::array<int, 3> facts{};
  OK(AMGX_matrix_check_symmetry(A, facts.data(), &facts[1]));
  OK(AMGX_matrix_check_diag_dominant(A, &facts[2]));
  EXPECT_EQ(facts, (std::array{1, 1, 1}));
  EXPECT_EQ(AMGX_read_system(
                A, b, x,
                folder.write("short.mtx", "%%MatrixMarket matrix coordinate real general\n%%AMGX rhs\n1 1 1\n1 1 2\n")
                    .c_str()),
            AMGX_RC_IO_ERROR);
  EXPECT_TRUE(mentions(said, {"short.mtx", "rhs"}));
  EXPECT_EQ(AMGX_write_system(A, b, x, folder.path("absent/A.mtx").c_str()), AMGX_RC_IO_ERROR);
}

TEST_P(Amgx, TheDistributedCallsOnOneRank) {
  open(monitored);
  const std::vector start{0, 2, 4};
  const std::vector<std::int64_t> column{0, 1, 0, 1};
  const Vector values{2, -1, -1, 2};
  AMGX_distribution_handle distribution = nullptr;
  OK(AMGX_distribution_create(&distribution, config));
  EXPECT_EQ(AMGX_matrix_upload_distributed(A, 5, 2, 4, 1, 1, start.data(), column.data(), values.data(), nullptr,
                                           distribution),
            AMGX_RC_BAD_PARAMETERS);
  OK(AMGX_matrix_upload_distributed(A, 2, 2, 4, 1, 1, start.data(), column.data(), values.data(), nullptr,
                                    distribution));
  OK(AMGX_distribution_destroy(distribution));
  OK(AMGX_vector_bind(x, A));
  OK(AMGX_vector_upload(x, 2, 1, Vector{1, 3}.data()));
  OK(AMGX_matrix_vector_multiply(A, x, b));
  EXPECT_EQ(download(b), (Vector{-1, 5}));
}

TEST_P(Amgx, FailuresHaveCodesAndMessages) {
  open(monitored);
  const auto fails = [](AMGX_RC code, AMGX_RC expected, std::string_view cause) {
    return code == expected && mentions(said, {cause});
  };
  AMGX_config_handle other = nullptr;
  AMGX_vector_handle vector = nullptr;
  AMGX_solver_handle second = nullptr;
  const std::vector pattern{0, 1, 7};
  const Vector values(6, 1);
  EXPECT_TRUE(fails(AMGX_config_create(&other, "tolerance"), AMGX_RC_BAD_CONFIGURATION, "'tolerance'"));
  EXPECT_TRUE(fails(AMGX_config_create(&other, "{\"solver\": "), AMGX_RC_BAD_CONFIGURATION, "JSON"));
  EXPECT_TRUE(fails(AMGX_config_create_from_file(&other, "absent.json"), AMGX_RC_IO_ERROR, "absent.json"));
  EXPECT_TRUE(fails(AMGX_vector_create(&vector, resources, static_cast<AMGX_Mode>(8200)), AMGX_RC_BAD_MODE, "8200"));
  EXPECT_TRUE(fails(AMGX_solver_setup(solver, A), AMGX_RC_BAD_PARAMETERS, "upload"));
  EXPECT_TRUE(fails(AMGX_solver_solve(solver, b, x), AMGX_RC_BAD_PARAMETERS, "setup"));
  EXPECT_TRUE(fails(AMGX_matrix_upload_all(A, 1, 1, 2, 3, pattern.data(), pattern.data(), values.data(), nullptr),
                    AMGX_RC_NOT_SUPPORTED_BLOCKSIZE, "2 by 3"));
  EXPECT_TRUE(fails(AMGX_matrix_upload_all(A, 1, 1, 2, 2, pattern.data(), &pattern[2], values.data(), nullptr),
                    AMGX_RC_BAD_PARAMETERS, "is 7"));
  EXPECT_TRUE(fails(AMGX_write_parameters_description(nullptr, AMGX_GET_PARAMS_DESC_JSON_TO_FILE),
                    AMGX_RC_NOT_IMPLEMENTED, "description"));
  OK(AMGX_config_add_parameters(&config, "convergence=SOON"));
  EXPECT_TRUE(fails(AMGX_solver_create(&second, resources, mode, config), AMGX_RC_BAD_CONFIGURATION, "SOON"));

  upload(laplacian(100, grid_links(10), [](int) { return 0.0; }), Vector(100, 1), Vector(100));
  solve(AMGX_SOLVE_NOT_CONVERGED);
  EXPECT_TRUE(fails(AMGX_config_create(&other, "solver=PCG, tolerence=1e-3"), AMGX_RC_BAD_CONFIGURATION, "tolerance"));
  for (const char* slip : {"norms=L1", "print_solve_stat=1", "exception_handing=1", "rhs_from_A=1"}) {
    EXPECT_TRUE(fails(AMGX_config_create(&other, slip), AMGX_RC_BAD_CONFIGURATION, "there is no option")) << slip;
  }
}

}  // namespace
}  // namespace roost::test
