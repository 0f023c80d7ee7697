/* Run by test_mpi.py: -u'' = 2 between zeros, whose answer is (i + 1) (n - i), through the C API and through AmgX's. */
#include <amgx_c.h>
#include <math.h>
#include <roost/mpi.h>
#include <roost/roost.h>

enum { own = 50, n = 3 * own };
static int start[own + 1], rank_of_row[n];
static int64_t column[3 * own];
static double value[3 * own], b[own], x[own];

/* The rows first, first + stride, ... */
static void assemble(int first, int stride) {
  for (int k = 0, p = 0; k < own; start[++k] = p) {
    const int i = first + k * stride;
    b[k] = 2;
    for (int j = i > 0 ? i - 1 : 0; j <= i + 1 && j < n; ++j) column[p] = j, value[p++] = j == i ? 2 : -1;
  }
}

static int is_right(int first, int stride) {
  for (int k = 0, i = first; k < own; ++k, i += stride) {
    if (!(fabs(x[k] - (i + 1.0) * (n - i)) < 1e-3)) return 0;
  }
  return 1;
}

static int solves_with_roost(int rank) {
  const roost_transport transport = roost_mpi_transport(MPI_COMM_WORLD);
  roost_matrix* A = NULL;
  roost_solver* solver = NULL;
  assemble(rank * own, 1);
  const int failed = roost_matrix_create_across(NULL, &transport, own, start[own], start, column, value, &A) ||
                     roost_solver_create(A, ROOST_AUTOMATIC, 1e-10, 0, &solver) || roost_solve(solver, b, x, NULL);
  roost_solver_destroy(solver);
  roost_matrix_destroy(A);
  return !failed && is_right(rank * own, 1);
}

/* The rows are dealt round the ranks. */
static int solves_with_amgx(int rank) {
  MPI_Comm world = MPI_COMM_WORLD;
  const int device = 0;
  AMGX_config_handle config;
  AMGX_resources_handle resources;
  AMGX_matrix_handle A;
  AMGX_vector_handle rhs, answer;
  AMGX_solver_handle solver;
  assemble(rank, 3);
  for (int i = 0; i < n; ++i) rank_of_row[i] = i % 3;
  AMGX_SAFE_CALL(AMGX_config_create(&config, "exception_handling=1, monitor_residual=1, tolerance=1e-9"));
  AMGX_resources_create(&resources, config, &world, 1, &device);
  AMGX_matrix_create(&A, resources, AMGX_mode_hDDI);
  AMGX_vector_create(&rhs, resources, AMGX_mode_hDDI);
  AMGX_vector_create(&answer, resources, AMGX_mode_hDDI);
  AMGX_solver_create(&solver, resources, AMGX_mode_hDDI, config);
  AMGX_matrix_upload_all_global(A, n, own, start[own], 1, 1, start, column, value, NULL, 1, 1, rank_of_row);
  AMGX_vector_bind(rhs, A);
  AMGX_vector_upload(rhs, own, 1, b);
  AMGX_solver_setup(solver, A);
  AMGX_solver_solve_with_0_initial_guess(solver, rhs, answer);
  AMGX_vector_download(answer, x);
  return is_right(rank, 3);
}

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int with_roost = solves_with_roost(rank);
  puts(solves_with_amgx(rank) && with_roost ? "right" : "wrong");
  return MPI_Finalize();
}
