/* AmgX's C API for one GPU, over Roost. docs/adapters.md says how the two differ. */
#ifndef ROOST_AMGX_C_H
#define ROOST_AMGX_C_H

#include <stdio.h>
#include <stdlib.h>

#include "amgx_config.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct AMGX_config* AMGX_config_handle;
typedef struct AMGX_resources* AMGX_resources_handle;
typedef struct AMGX_matrix* AMGX_matrix_handle;
typedef struct AMGX_vector* AMGX_vector_handle;
typedef struct AMGX_solver* AMGX_solver_handle;
typedef struct AMGX_distribution* AMGX_distribution_handle;
typedef void (*AMGX_print_callback)(const char* text, int length);

typedef enum AMGX_RC {
  AMGX_RC_OK,
  AMGX_RC_BAD_PARAMETERS,
  AMGX_RC_UNKNOWN,
  AMGX_RC_NOT_SUPPORTED_TARGET,
  AMGX_RC_NOT_SUPPORTED_BLOCKSIZE,
  AMGX_RC_CUDA_FAILURE,
  AMGX_RC_THRUST_FAILURE,
  AMGX_RC_NO_MEMORY,
  AMGX_RC_IO_ERROR,
  AMGX_RC_BAD_MODE,
  AMGX_RC_CORE,
  AMGX_RC_PLUGIN,
  AMGX_RC_BAD_CONFIGURATION,
  AMGX_RC_NOT_IMPLEMENTED,
  AMGX_RC_LICENSE_NOT_FOUND,
  AMGX_RC_INTERNAL
} AMGX_RC;

typedef enum AMGX_SOLVE_STATUS {
  AMGX_SOLVE_SUCCESS,
  AMGX_SOLVE_FAILED,
  AMGX_SOLVE_DIVERGED,
  AMGX_SOLVE_NOT_CONVERGED
} AMGX_SOLVE_STATUS;
typedef enum AMGX_DIST_PARTITION_INFO {
  AMGX_DIST_PARTITION_VECTOR,
  AMGX_DIST_PARTITION_OFFSETS
} AMGX_DIST_PARTITION_INFO;
typedef enum AMGX_GET_PARAMS_DESC_FLAG {
  AMGX_GET_PARAMS_DESC_JSON_TO_FILE,
  AMGX_GET_PARAMS_DESC_JSON_TO_STRING,
  AMGX_GET_PARAMS_DESC_TEXT_TO_FILE,
  AMGX_GET_PARAMS_DESC_TEXT_TO_STRING
} AMGX_GET_PARAMS_DESC_FLAG;

/* Ends the program, with a message, if the call fails. */
#define AMGX_SAFE_CALL(call)                                               \
  {                                                                        \
    const AMGX_RC amgx_code = (call);                                      \
    if (amgx_code != AMGX_RC_OK) {                                         \
      char amgx_text[256];                                                 \
      AMGX_get_error_string(amgx_code, amgx_text, (int)sizeof(amgx_text)); \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, amgx_text);       \
      AMGX_abort(NULL, 1);                                                 \
    }                                                                      \
  }

/* The library */
AMGX_RC AMGX_initialize(void);
AMGX_RC AMGX_finalize(void);
AMGX_RC AMGX_initialize_plugins(void);
AMGX_RC AMGX_finalize_plugins(void);
AMGX_RC AMGX_install_signal_handler(void);
AMGX_RC AMGX_reset_signal_handler(void);
AMGX_RC AMGX_get_api_version(int* major, int* minor);
AMGX_RC AMGX_get_build_info_strings(char** version, char** date, char** time);
AMGX_RC AMGX_get_error_string(AMGX_RC code, char* buffer, int length);
void AMGX_abort(AMGX_resources_handle resources, int exit_code);
AMGX_RC AMGX_pin_memory(void* memory, unsigned bytes);
AMGX_RC AMGX_unpin_memory(void* memory);
AMGX_RC AMGX_register_print_callback(AMGX_print_callback callback);
AMGX_RC AMGX_solver_register_print_callback(AMGX_print_callback callback);

/* Configurations and resources */
AMGX_RC AMGX_config_create(AMGX_config_handle* config, const char* options);
AMGX_RC AMGX_config_add_parameters(AMGX_config_handle* config, const char* options);
AMGX_RC AMGX_config_create_from_file(AMGX_config_handle* config, const char* path);
AMGX_RC AMGX_config_create_from_file_and_string(AMGX_config_handle* config, const char* path, const char* options);
AMGX_RC AMGX_config_get_default_number_of_rings(AMGX_config_handle config, int* rings);
AMGX_RC AMGX_config_destroy(AMGX_config_handle config);
AMGX_RC AMGX_write_parameters_description(char* path, AMGX_GET_PARAMS_DESC_FLAG flag);
AMGX_RC AMGX_resources_create_simple(AMGX_resources_handle* resources, AMGX_config_handle config);
AMGX_RC AMGX_resources_create(AMGX_resources_handle* resources, AMGX_config_handle config, void* communicator,
                              int device_count, const int* devices);
AMGX_RC AMGX_resources_destroy(AMGX_resources_handle resources);

/* Matrices, in block CSR. `n` and `nnz` count blocks. A `diagonal` holds the diagonal blocks, which the rest then
 * omits. */
AMGX_RC AMGX_matrix_create(AMGX_matrix_handle* matrix, AMGX_resources_handle resources, AMGX_Mode mode);
AMGX_RC AMGX_matrix_destroy(AMGX_matrix_handle matrix);
AMGX_RC AMGX_matrix_upload_all(AMGX_matrix_handle matrix, int n, int nnz, int block_x, int block_y,
                               const int* row_start, const int* column, const void* values, const void* diagonal);
AMGX_RC AMGX_matrix_replace_coefficients(AMGX_matrix_handle matrix, int n, int nnz, const void* values,
                                         const void* diagonal);
AMGX_RC AMGX_matrix_get_size(AMGX_matrix_handle matrix, int* n, int* block_x, int* block_y);
AMGX_RC AMGX_matrix_get_nnz(AMGX_matrix_handle matrix, int* nnz);
/* `*diagonal` becomes null, or memory to give to free(). */
AMGX_RC AMGX_matrix_download_all(AMGX_matrix_handle matrix, int* row_start, int* column, void* values, void** diagonal);
AMGX_RC AMGX_matrix_vector_multiply(AMGX_matrix_handle matrix, AMGX_vector_handle x, AMGX_vector_handle y);
AMGX_RC AMGX_matrix_check_symmetry(AMGX_matrix_handle matrix, int* structurally_symmetric, int* symmetric);
AMGX_RC AMGX_matrix_check_diag_dominant(AMGX_matrix_handle matrix, int* dominant);
AMGX_RC AMGX_matrix_attach_coloring(AMGX_matrix_handle matrix, int* colours, int rows, int colour_count);
AMGX_RC AMGX_matrix_attach_geometry(AMGX_matrix_handle matrix, double* x, double* y, double* z, int n);

/* Vectors */
AMGX_RC AMGX_vector_create(AMGX_vector_handle* vector, AMGX_resources_handle resources, AMGX_Mode mode);
AMGX_RC AMGX_vector_destroy(AMGX_vector_handle vector);
AMGX_RC AMGX_vector_upload(AMGX_vector_handle vector, int n, int block, const void* values);
AMGX_RC AMGX_vector_set_zero(AMGX_vector_handle vector, int n, int block);
AMGX_RC AMGX_vector_set_random(AMGX_vector_handle vector, int n);
AMGX_RC AMGX_vector_download(AMGX_vector_handle vector, void* values);
AMGX_RC AMGX_vector_get_size(AMGX_vector_handle vector, int* n, int* block);

/* Solvers */
AMGX_RC AMGX_solver_create(AMGX_solver_handle* solver, AMGX_resources_handle resources, AMGX_Mode mode,
                           AMGX_config_handle config);
AMGX_RC AMGX_solver_destroy(AMGX_solver_handle solver);
AMGX_RC AMGX_solver_setup(AMGX_solver_handle solver, AMGX_matrix_handle matrix);
AMGX_RC AMGX_solver_resetup(AMGX_solver_handle solver, AMGX_matrix_handle matrix);
AMGX_RC AMGX_solver_solve(AMGX_solver_handle solver, AMGX_vector_handle b, AMGX_vector_handle x);
AMGX_RC AMGX_solver_solve_with_0_initial_guess(AMGX_solver_handle solver, AMGX_vector_handle b, AMGX_vector_handle x);
AMGX_RC AMGX_solver_get_iterations_number(AMGX_solver_handle solver, int* iterations);
AMGX_RC AMGX_solver_get_status(AMGX_solver_handle solver, AMGX_SOLVE_STATUS* status);
AMGX_RC AMGX_solver_get_iteration_residual(AMGX_solver_handle solver, int iteration, int component, double* norm);
AMGX_RC AMGX_solver_calculate_residual_norm(AMGX_solver_handle solver, AMGX_matrix_handle matrix, AMGX_vector_handle b,
                                            AMGX_vector_handle x, void* norms);

/* Files. Each handle may be null. */
AMGX_RC AMGX_read_system(AMGX_matrix_handle matrix, AMGX_vector_handle b, AMGX_vector_handle x, const char* path);
AMGX_RC AMGX_write_system(AMGX_matrix_handle matrix, AMGX_vector_handle b, AMGX_vector_handle x, const char* path);

/* Matrices across ranks */
AMGX_RC AMGX_distribution_create(AMGX_distribution_handle* distribution, AMGX_config_handle config);
AMGX_RC AMGX_distribution_destroy(AMGX_distribution_handle distribution);
AMGX_RC AMGX_distribution_set_32bit_colindices(AMGX_distribution_handle distribution, int use_32_bits);
AMGX_RC AMGX_distribution_set_partition_data(AMGX_distribution_handle distribution, AMGX_DIST_PARTITION_INFO kind,
                                             const void* partition);
AMGX_RC AMGX_matrix_upload_distributed(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x,
                                       int block_y, const int* row_start, const void* column, const void* values,
                                       const void* diagonal, AMGX_distribution_handle distribution);
AMGX_RC AMGX_matrix_upload_all_global(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x, int block_y,
                                      const int* row_start, const void* column, const void* values,
                                      const void* diagonal, int halo_depth, int rings, const int* rank_of_row);
AMGX_RC AMGX_matrix_upload_all_global_32(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x,
                                         int block_y, const int* row_start, const void* column, const void* values,
                                         const void* diagonal, int halo_depth, int rings, const int* rank_of_row);
AMGX_RC AMGX_vector_bind(AMGX_vector_handle vector, AMGX_matrix_handle matrix);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
