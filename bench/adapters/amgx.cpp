// Steps through AmgX's C API alone, with pinned whole arrays.
//
// Usage: roost_amgx_bench [ROWS [host]]
#include <amgx_c.h>

#include <algorithm>
#include <numeric>

#include "steps.hpp"

using namespace roost;

namespace {

void time_workload(workloads::Kind kind, double rows, AMGX_Mode mode) {
  const workloads::Workload workload = bench::workload_of(kind, rows);
  const std::vector<double>& rhs = workload.rhs();
  const int n = workload.rows();
  const int nnz = workload.row_start().back();
  const std::string options =
      fmt::format("exception_handling=1, solver=PCG, monitor_residual=1, convergence=ABSOLUTE, tolerance={}",
                  1e-8 * std::sqrt(std::inner_product(rhs.begin(), rhs.end(), rhs.begin(), 0.0)));
  AMGX_config_handle config = nullptr;
  AMGX_resources_handle resources = nullptr;
  AMGX_matrix_handle A = nullptr;
  AMGX_vector_handle b = nullptr;
  AMGX_vector_handle x = nullptr;
  AMGX_solver_handle solver = nullptr;
  AMGX_SAFE_CALL(AMGX_config_create(&config, options.c_str()));
  AMGX_resources_create_simple(&resources, config);
  AMGX_matrix_create(&A, resources, mode);
  AMGX_vector_create(&b, resources, mode);
  AMGX_vector_create(&x, resources, mode);
  AMGX_solver_create(&solver, resources, mode, config);
  AMGX_vector_upload(b, n, 1, rhs.data());
  AMGX_vector_set_zero(x, n, 1);
  std::vector<double> pinned(nnz);
  AMGX_pin_memory(pinned.data(), nnz * sizeof(double));

  const auto solve = [&](int step) {
    if (step == 0) {
      AMGX_matrix_upload_all(A, n, nnz, 1, 1, workload.row_start().data(), workload.column().data(), pinned.data(),
                             nullptr);
      AMGX_solver_setup(solver, A);
    } else {
      AMGX_matrix_replace_coefficients(A, n, nnz, pinned.data(), nullptr);
      AMGX_solver_resetup(solver, A);
    }
    AMGX_solver_solve(solver, b, x);
    int iterations = 0;
    AMGX_solver_get_iterations_number(solver, &iterations);
    return iterations;
  };
  const auto answer = [&] {
    std::vector<double> values(n);
    AMGX_vector_download(x, values.data());
    return values;
  };
  bench::time_steps(
      std::string(name(kind)), workload, 3, [&](const auto& values) { std::ranges::copy(values, pinned.begin()); },
      solve, answer);

  AMGX_unpin_memory(pinned.data());
  AMGX_solver_destroy(solver);
  AMGX_vector_destroy(x);
  AMGX_vector_destroy(b);
  AMGX_matrix_destroy(A);
  AMGX_resources_destroy(resources);
  AMGX_config_destroy(config);
}

}  // namespace

int main(int argc, char** argv) try {
  AMGX_initialize();
  for (const workloads::Kind kind : workloads::all_kinds) {
    time_workload(kind, argc > 1 ? std::stod(argv[1]) : 0, argc > 2 ? AMGX_mode_hDDI : AMGX_mode_dDDI);
  }
  AMGX_finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "roost_amgx_bench: %s\n", error.what());
  return 1;
}
