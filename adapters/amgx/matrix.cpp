// The calls that read a matrix.
#include <algorithm>
#include <cmath>

#include "objects.hpp"

using namespace roost;
using namespace roost::amgx;

Matrix& AMGX_matrix::uploaded() const {
  if (!matrix) throw InputError("the matrix is empty; upload or read it first");
  return *matrix;
}

HostCsr AMGX_matrix::whole() const {
  if (uploaded().rows() != matrix->cols())
    throw Refusal(AMGX_RC_NOT_IMPLEMENTED, "this call needs a matrix on one rank");
  return matrix->to_csr();
}

void AMGX_matrix::check_place(const AMGX_vector& vector) const {
  if (vector.place.device.name() == place.device.name()) return;
  throw Refusal(AMGX_RC_BAD_MODE, fmt::format("the matrix is on {}, but a vector is on {}", place.device.name(),
                                              vector.place.device.name()));
}

AMGX_RC AMGX_matrix_create(AMGX_matrix_handle* matrix, AMGX_resources_handle resources, AMGX_Mode mode) {
  return create(matrix, [&] { return AMGX_matrix{required(resources, "the resources").place(mode)}; });
}

AMGX_RC AMGX_matrix_destroy(AMGX_matrix_handle matrix) { return destroy(matrix); }

AMGX_RC AMGX_matrix_get_size(AMGX_matrix_handle matrix, int* n, int* block_x, int* block_y) {
  return guarded([&] {
    required(n, "n") = required(matrix, "the matrix").nodes;
    required(block_x, "block_x") = required(block_y, "block_y") = matrix->block;
  });
}

AMGX_RC AMGX_matrix_get_nnz(AMGX_matrix_handle matrix, int* nnz) {
  return guarded([&] { required(nnz, "nnz") = required(matrix, "the matrix").blocks; });
}

AMGX_RC AMGX_matrix_download_all(AMGX_matrix_handle matrix, int* row_start, int* column, void* values,
                                 void** diagonal) {
  return guarded([&] {
    const AMGX_matrix& self = required(matrix, "the matrix");
    required(diagonal, "the diagonal's address") = nullptr;
    in_precision(self.uploaded().values(), self.place.single_matrix, [&](Values all) {
      const auto to =
          items<Output>(values, std::int64_t{self.blocks} * self.block * self.block, self.place.single_matrix);
      copy(&required(row_start, "the row starts"), self.row_start.data(), self.row_start.size() * sizeof(int));
      copy(&required(column, "the columns"), self.column.data(), self.column.size() * sizeof(int));
      copy(to.data(), all.data(), to.bytes());
      if (all.bytes() == to.bytes()) return;
      *diagonal = std::malloc(all.bytes() - to.bytes());
      if (*diagonal == nullptr) throw std::bad_alloc();
      copy(*diagonal, static_cast<const char*>(all.data()) + to.bytes(), all.bytes() - to.bytes());
    });
  });
}

AMGX_RC AMGX_matrix_vector_multiply(AMGX_matrix_handle matrix, AMGX_vector_handle x, AMGX_vector_handle y) {
  return guarded([&] {
    const AMGX_matrix& self = required(matrix, "the matrix");
    self.check_place(required(x, "x"));
    self.check_place(required(y, "y"));
    if (y->size() == 0) y->resize(self.nodes, self.block);
    self.uploaded().multiply(x->values(), y->output());
  });
}

AMGX_RC AMGX_matrix_check_symmetry(AMGX_matrix_handle matrix, int* structurally_symmetric, int* symmetric) {
  return guarded([&] {
    const HostCsr A = required(matrix, "the matrix").whole();
    const HostCsr mirror = Matrix(csc(A.rows, A.row_start, A.column, A.value), Device::cpu()).to_csr();
    const bool same_pattern = A.row_start == mirror.row_start && A.column == mirror.column;
    required(structurally_symmetric, "structurally_symmetric") = same_pattern ? 1 : 0;
    required(symmetric, "symmetric") = same_pattern && A.value == mirror.value ? 1 : 0;
  });
}

AMGX_RC AMGX_matrix_check_diag_dominant(AMGX_matrix_handle matrix, int* dominant) {
  return guarded([&] {
    const HostCsr A = required(matrix, "the matrix").whole();
    required(dominant, "dominant") = 1;
    for (int i = 0; i < A.rows; ++i) {
      double diagonal = 0;
      double rest = 0;
      for (int p = A.row_start[i]; p < A.row_start[i + 1]; ++p)
        (A.column[p] == i ? diagonal : rest) += std::abs(A.value[p]);
      if (diagonal < (1 - 1e-14) * rest) *dominant = 0;
    }
  });
}

// Roost's smoothers need no colours.
AMGX_RC AMGX_matrix_attach_coloring(AMGX_matrix_handle matrix, int* /*colours*/, int /*rows*/, int /*colour_count*/) {
  return guarded([&] { required(matrix, "the matrix"); });
}

AMGX_RC AMGX_matrix_attach_geometry(AMGX_matrix_handle matrix, double* x, double* y, double* z, int n) {
  return guarded([&] {
    AMGX_matrix& self = required(matrix, "the matrix");
    if (n != self.nodes) throw InputError(fmt::format("n is {}, but the matrix has {} rows of blocks", n, self.nodes));
    std::vector axes{to_host(&required(x, "x"), n), to_host(&required(y, "y"), n)};
    if (z != nullptr) axes.push_back(to_host(z, n));
    self.coordinates.clear();
    // They help only with a displacement along each axis.
    for (int node = 0; std::ssize(axes) == self.block && node < n; ++node) {
      for (const std::vector<double>& axis : axes) self.coordinates.push_back(axis[node]);
    }
  });
}
