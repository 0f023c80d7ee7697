#include "by_hand.hpp"

#include <cublas_v2.h>
#include <cusparse.h>

#include <cmath>

namespace roost::bench {

using workloads::check;

namespace {

std::vector<double> inverse_diagonal(const System& system) {
  const workloads::Workload& w = system.workload;
  std::vector<double> inverse(w.rows());
  for (int i = 0; i < w.rows(); ++i) {
    for (int p = w.row_start()[i]; p < w.row_start()[i + 1]; ++p) {
      if (w.column()[p] == i) inverse[i] = 1 / system.first_values[p];
    }
  }
  return inverse;
}

}  // namespace

Timing jacobi_cg(const System& system) {
  const int n = system.workload.rows();
  const Placed<double> inverse(inverse_diagonal(system), Memory::device);
  const std::vector<double> zeros(n);
  std::vector<Placed<double>> vectors;
  std::generate_n(std::back_inserter(vectors), 5, [&] { return Placed(zeros, Memory::device); });
  double* x = vectors[0].data();
  double* r = vectors[1].data();
  double* z = vectors[2].data();
  double* p = vectors[3].data();
  double* q = vectors[4].data();

  cublasHandle_t blas = nullptr;
  cusparseHandle_t sparse = nullptr;
  cusparseSpMatDescr_t A = nullptr;
  cusparseDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  check(cublasCreate(&blas));
  check(cusparseCreate(&sparse));
  check(cusparseCreateCsr(&A, n, n, std::ssize(system.first_values), system.row_start.data(), system.column.data(),
                          system.value.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                          CUDA_R_64F));
  check(cusparseCreateDnVec(&in, n, p, CUDA_R_64F));
  check(cusparseCreateDnVec(&out, n, q, CUDA_R_64F));
  const double one = 1;
  const double zero = 0;
  const auto spmv = [&](auto function, auto last_argument) {
    check(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, A, in, &zero, out, CUDA_R_64F,
                   CUSPARSE_SPMV_ALG_DEFAULT, last_argument));
  };
  std::size_t bytes = 0;
  spmv(cusparseSpMV_bufferSize, &bytes);
  const std::shared_ptr<void> scratch = allocate(bytes, Memory::device);
  spmv(cusparseSpMV_preprocess, scratch.get());
  const auto dot = [&](const double* a, const double* b) {
    double result = 0;
    check(cublasDdot(blas, n, a, 1, b, 1, &result));
    return result;
  };

  Timing timing;
  const auto solve = [&](int limit) {
    check(cudaMemset(x, 0, n * sizeof(double)));
    check(cublasDcopy(blas, n, system.b.data(), 1, r, 1));
    const double target = 1e-16 * dot(r, r);
    double rho = 0;
    for (timing.iterations = 0; timing.iterations < limit && dot(r, r) > target; ++timing.iterations) {
      check(cublasDdgmm(blas, CUBLAS_SIDE_LEFT, n, 1, r, n, inverse.data(), 1, z, n));
      const double before = std::exchange(rho, dot(r, z));
      const double beta = before == 0 ? 0 : rho / before;
      check(cublasDgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &one, z, n, &beta, p, n, p, n));
      spmv(cusparseSpMV, scratch.get());
      const double alpha = rho / dot(p, q);
      const double minus_alpha = -alpha;
      check(cublasDaxpy(blas, n, &alpha, p, 1, x, 1));
      check(cublasDaxpy(blas, n, &minus_alpha, q, 1, r, 1));
    }
  };
  solve(3);
  timing.ms = time_ms([&] { solve(100000); });
  timing.residual = system.workload.residual(system.first_values, vectors[0].read());

  cusparseDestroyDnVec(in);
  cusparseDestroyDnVec(out);
  cusparseDestroySpMat(A);
  cusparseDestroy(sparse);
  cublasDestroy(blas);
  return timing;
}

double whole_copy_ms(const System& system, bool pinned) {
  std::vector<double> values = system.first_values;
  const std::size_t bytes = values.size() * sizeof(double);
  if (pinned) check(cudaHostRegister(values.data(), bytes, cudaHostRegisterDefault));
  const double ms = median(
      3, [&] { return time_ms([&] { copy_bytes(system.value.data(), values.data(), bytes, Memory::device); }); });
  if (pinned) check(cudaHostUnregister(values.data()));
  return ms;
}

}  // namespace roost::bench
