// Eigen's sparse matrices in a namespace of their own, or the linker could take the templates of a caller's Eigen:
// another version, or not optimised. Include this before any of Eigen's headers.
#pragma once

#define Eigen RoostEigen

#include <Eigen/SparseCore>

#include "roost/matrix.hpp"

namespace roost::detail {

using EigenSparse = Eigen::SparseMatrix<double>;

inline Eigen::Map<const EigenSparse> transpose_in_eigen(const HostCsr& A) {
  return {A.cols, A.rows, std::ssize(A.value), A.row_start.data(), A.column.data(), A.value.data()};
}

inline EigenSparse sparse_identity(Eigen::Index n) {
  EigenSparse I(n, n);
  I.setIdentity();
  return I;
}

}  // namespace roost::detail
