/* Roost's C API. Link with roost::c, or as `pkg-config roost-c` says.
 *
 * A function that can fail returns a status, and roost_last_error() then gives the cause. A failed update changes
 * nothing. Arrays may be in pageable, pinned or (for a matrix on a GPU) device memory, and a call has finished with
 * them when it returns. Handles may be destroyed in any order, and destroying NULL does nothing.
 *
 * The functions, the constants' values and the structs' layouts stay as they are; later versions only add. */
#ifndef ROOST_ROOST_H
#define ROOST_ROOST_H

#include <stdint.h>

#include "transport.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct roost_device roost_device;
typedef struct roost_matrix roost_matrix;
typedef struct roost_solver roost_solver;

typedef enum roost_status {
  ROOST_OK = 0,
  ROOST_BAD_INPUT = 1,     /* an argument is malformed */
  ROOST_OUT_OF_MEMORY = 2, /* on the device or the host */
  ROOST_DEVICE_ERROR = 3,  /* the GPU is not there, or a CUDA call failed */
  ROOST_NO_SOLUTION = 4,   /* the matrix is singular, and b is not in its range */
  ROOST_NOT_CONVERGED = 5, /* no answer was found */
  ROOST_INTERNAL_ERROR = 6
} roost_status;

/* The cause of the calling thread's last failure, or "". It stays valid until that thread's next failure. */
const char* roost_last_error(void);
/* As "0.1.0". */
const char* roost_version(void);

/* Devices */

enum { ROOST_BEST_DEVICE = -2, ROOST_CPU = -1 };

/* `index` is a GPU's, ROOST_CPU, or ROOST_BEST_DEVICE for the first usable GPU or else the CPU. `stream` is a
 * cudaStream_t to work on, which must outlive all that is made on the device; with NULL, each call is ordered after
 * the caller's default-stream work. Calls on objects that share a device take turns. */
roost_status roost_device_create(int index, void* stream, roost_device** device);
void roost_device_destroy(roost_device* device);

/* Matrices. A position is an index into the value array that the matrix was made from. After roost_matrix_create,
 * positions, rows and columns always count from 0. */

enum { ROOST_CSR = 0, ROOST_CSC = 1, ROOST_COO = 2 };
enum {
  ROOST_ONE_BASED = 1, /* the index arrays count from 1 */
  ROOST_TRIANGLE = 2   /* the arrays hold one triangle of a symmetric matrix; updates change both halves */
};

/* Copies a matrix of `size` values to `device`, or to the best device if that is NULL. `row` holds rows + 1 row starts
 * for ROOST_CSR, and otherwise each value's row; `column` likewise for ROOST_CSC. Entries may come in any order, and
 * repeats are summed. `flags` is 0, or a sum of the flags above. */
roost_status roost_matrix_create(const roost_device* device, int format, int64_t rows, int64_t cols, int64_t size,
                                 const int32_t* row, const int32_t* column, const double* value, int flags,
                                 roost_matrix** matrix);
/* A square matrix across ranks, which all call this together, each with the next `rows` rows in CSR form and global
 * columns. The matrix takes over the transport, such as roost/mpi.h makes. A NULL device deals a machine's GPUs to its
 * ranks. Later, rows and columns are global; positions and vectors are a rank's own. */
roost_status roost_matrix_create_across(const roost_device* device, const roost_transport* transport, int64_t rows,
                                        int64_t size, const int32_t* row_start, const int64_t* column,
                                        const double* value, roost_matrix** matrix);
void roost_matrix_destroy(roost_matrix* matrix);

/* Where an update names an entry twice, ROOST_SET keeps the last value and ROOST_ADD sums them in order. */
enum { ROOST_SET = 0, ROOST_ADD = 1 };

roost_status roost_matrix_update(roost_matrix* matrix, int operation, int64_t count, const int32_t* positions,
                                 const double* values);
/* The positions first, ..., first + count - 1. */
roost_status roost_matrix_update_range(roost_matrix* matrix, int operation, int64_t first, int64_t count,
                                       const double* values);
/* By coordinate. The entries must be in the pattern. */
roost_status roost_matrix_update_entries(roost_matrix* matrix, int operation, int64_t count, const int32_t* rows,
                                         const int32_t* cols, const double* values);
/* `count` dense blocks. Block k covers the rows from rows[k * height] and the columns from cols[k * width]; its values
 * follow those of block k - 1, row by row. */
roost_status roost_matrix_update_blocks(roost_matrix* matrix, int operation, int64_t count, int height, int width,
                                        const int32_t* rows, const int32_t* cols, const double* values);
/* Replaces all `size` values. Only those that differ count as changed. */
roost_status roost_matrix_assign(roost_matrix* matrix, int64_t size, const double* values);
/* roost_matrix_restore undoes every change since the last checkpoint, bit for bit. */
roost_status roost_matrix_checkpoint(roost_matrix* matrix);
roost_status roost_matrix_restore(roost_matrix* matrix);

/* Writes each entry's position to `positions`, which is in host memory. */
roost_status roost_matrix_locate(const roost_matrix* matrix, int64_t count, const int32_t* rows, const int32_t* cols,
                                 int32_t* positions);
/* Reads all `size` values. */
roost_status roost_matrix_values(const roost_matrix* matrix, int64_t size, double* values);
/* y = A x. They may be the same array. */
roost_status roost_matrix_multiply(const roost_matrix* matrix, const double* x, double* y);

/* Solvers */

enum { ROOST_AUTOMATIC = 0, ROOST_CG = 1, ROOST_BICGSTAB = 2, ROOST_GMRES = 3, ROOST_DIRECT = 4, ROOST_ITERATIVE = 5 };

typedef struct roost_report {
  int32_t method;         /* the one that gave x */
  int32_t iterations;     /* of the worst right-hand side, as the residuals are */
  int64_t changed;        /* values changed since this solver was made or last used */
  double residual;        /* |b - A x| / |b|; above the tolerance on success only if rounding allows no better */
  double scaled_residual; /* the same, with each row divided by its l1 norm */
  double update_ms;       /* spent in the calls that changed values */
  double refresh_ms;      /* spent building or refreshing the preconditioner */
  double solve_ms;        /* the rest of the solve */
} roost_report;

/* A solver for a square matrix, which it shares. A `tolerance` or `max_iterations` of 0 asks for the default. */
roost_status roost_solver_create(roost_matrix* matrix, int method, double tolerance, int max_iterations,
                                 roost_solver** solver);

/* Zero in a field asks for its default. The solver copies the arrays. */
typedef struct roost_solver_options {
  double tolerance;
  int32_t method, max_iterations;
  int32_t project_rhs;       /* where rows sum to zero on a connected piece, take b's mean there out of b */
  int32_t unknowns_per_node; /* how many neighbouring unknowns belong to one node; by default found from the pattern */
  const double* coordinates; /* for elasticity: x, y and z of each node in turn, a value for each unknown */
  const double* near_null;   /* in their place: vectors that A nearly annihilates, one after another */
  int32_t near_null_count;
} roost_solver_options;

roost_status roost_solver_create_general(roost_matrix* matrix, const roost_solver_options* options,
                                         roost_solver** solver);
void roost_solver_destroy(roost_solver* solver);

/* Holds x[indices[k]] at values[k] in later solves, which ignore those rows of A and b. Each call replaces the one
 * before, so a count of 0 frees every unknown. */
roost_status roost_solver_fix(roost_solver* solver, int64_t count, const int32_t* indices, const double* values);

/* Solves A x = b, refreshing only what changed since the last solve. `x` is only written, and may be `b`. `report` may
 * be NULL. After ROOST_NO_SOLUTION and ROOST_NOT_CONVERGED, x is the best that was found and the report is filled. */
roost_status roost_solve(roost_solver* solver, const double* b, double* x, roost_report* report);
/* The same for `columns` right-hand sides, one after another, and with the transpose of A unless `transpose` is 0.
 * It starts from `guess`, which is as long as b, or from the best combination of earlier answers if that is NULL. */
roost_status roost_solve_general(roost_solver* solver, int transpose, int64_t columns, const double* b,
                                 const double* guess, double* x, roost_report* report);
/* z = one multigrid cycle applied to r: a fixed linear operator until the matrix changes, symmetric if A is. */
roost_status roost_precondition(roost_solver* solver, const double* r, double* z);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
