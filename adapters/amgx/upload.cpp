// Gives a matrix its pattern and its values.
#include <algorithm>

#include "objects.hpp"

using namespace roost;
using namespace roost::amgx;

struct AMGX_distribution {
  bool has_32_bit_columns = false;
};

namespace {

/// f(values), where a matrix on the CPU can read them.
template <class F>
void with_values(const Place& place, const void* data, std::int64_t count, F f) {
  const auto given = items<Values>(data, count, place.single_matrix);
  if (place.device.is_gpu() || !is_on_gpu(data)) return f(given);
  const std::vector<char> bytes = to_host(static_cast<const char*>(data), given.bytes());
  f(items<Values, const void>(bytes.data(), count, place.single_matrix));
}

/// A matrix of zeros with a position for each value of the blocks.
Matrix expand_blocks(const AMGX_matrix& shape) {
  const int size = shape.block;
  const std::int64_t count = (std::int64_t{shape.blocks} + (shape.has_diagonal ? shape.nodes : 0)) * size * size;
  if (count > max_matrix_size)
    throw InputError(fmt::format("the blocks hold {} values; the most is {}", count, max_matrix_size));
  // Roost checks the pattern of the blocks, so that its messages name the caller's own indices.
  static_cast<void>(
      Matrix(csr(shape.nodes, shape.row_start, shape.column, std::vector<float>(shape.blocks)), shape.place.device));
  const bool by_columns = shape.place.config.word("default", "block_format", "ROW_MAJOR") == "COL_MAJOR";
  std::vector<int> row;
  std::vector<int> column;
  const auto add_block = [&](int I, int J) {
    for (int e = 0; e < size * size; ++e) {
      row.push_back(I * size + (by_columns ? e % size : e / size));
      column.push_back(J * size + (by_columns ? e / size : e % size));
    }
  };
  for (int I = 0; I < shape.nodes; ++I) {
    for (int p = shape.row_start[I]; p < shape.row_start[I + 1]; ++p) add_block(I, shape.column[p]);
  }
  for (int I = 0; shape.has_diagonal && I < shape.nodes; ++I) add_block(I, I);
  return Matrix(coo(std::int64_t{shape.nodes} * size, row, column, std::vector<float>(count)), shape.place.device);
}

std::vector<int> narrowed(std::vector<int> columns) { return columns; }
/// A column that does not fit stays out of range.
std::vector<int> narrowed(const std::vector<std::int64_t>& columns) {
  std::vector<int> narrow(columns.size());
  std::ranges::transform(columns, narrow.begin(), [](std::int64_t j) {
    return static_cast<int>(std::clamp<std::int64_t>(j, -1, max_matrix_size));
  });
  return narrow;
}

template <class Index>
AMGX_RC upload(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x, int block_y, const int* row_start,
               const void* column, const void* values, const void* diagonal) {
  return guarded([&] {
    if (global_n != n) {
      throw Refusal(AMGX_RC_NOT_IMPLEMENTED,
                    fmt::format("this rank has {} of {} rows, but a matrix must lie on one rank", n, global_n));
    }
    if (block_x != block_y || block_x < 1 || block_x > 1000) {
      throw Refusal(AMGX_RC_NOT_SUPPORTED_BLOCKSIZE,
                    fmt::format("blocks are {} by {}, but must be square", block_x, block_y));
    }
    if (n < 0 || nnz < 0 || (nnz > 0 && column == nullptr))
      throw InputError("n or nnz is negative, or the columns are NULL");
    required(matrix, "the matrix")
        .upload(block_x, to_host(&required(row_start, "the row starts"), n + std::size_t{1}),
                narrowed(to_host(static_cast<const Index*>(column), nnz)), values, diagonal);
  });
}

}  // namespace

void AMGX_matrix::upload(int size, std::vector<int> new_start, std::vector<int> new_column, const void* values,
                         const void* diagonal) {
  if (values == nullptr && !new_column.empty()) throw InputError("the matrix's values are NULL");
  // Programs that upload the whole matrix at each step should gain as those that replace its values do.
  if (matrix && size == block && has_diagonal == (diagonal != nullptr) && new_start == row_start &&
      new_column == column) {
    return replace(values, diagonal);
  }
  AMGX_matrix next{place,
                   static_cast<int>(new_start.size()) - 1,
                   static_cast<int>(new_column.size()),
                   size,
                   diagonal != nullptr,
                   nullptr,
                   std::move(new_start),
                   std::move(new_column)};
  if (size == 1 && diagonal == nullptr) {
    with_values(place, values, next.blocks, [&](Values typed) {
      next.matrix = std::make_shared<Matrix>(csr(next.nodes, next.row_start, next.column, typed), place.device);
    });
  } else {
    next.matrix = std::make_shared<Matrix>(expand_blocks(next));
    next.replace(values, diagonal);
  }
  *this = std::move(next);
}

void AMGX_matrix::replace(const void* values, const void* diagonal) const {
  Matrix& A = uploaded();
  if (diagonal != nullptr && !has_diagonal) throw InputError("the matrix was uploaded without a separate diagonal");
  const std::int64_t count = std::int64_t{blocks} * block * block;
  if (values != nullptr) {
    with_values(place, values, count,
                [&](Values typed) { has_diagonal ? A.set(Range{0, count}, typed) : A.assign(typed); });
  }
  if (diagonal != nullptr) {
    with_values(place, diagonal, A.size() - count, [&](Values typed) { A.set(Range{count, typed.size()}, typed); });
  }
}

AMGX_RC AMGX_matrix_upload_all(AMGX_matrix_handle matrix, int n, int nnz, int block_x, int block_y,
                               const int* row_start, const int* column, const void* values, const void* diagonal) {
  return upload<int>(matrix, n, n, nnz, block_x, block_y, row_start, column, values, diagonal);
}

AMGX_RC AMGX_matrix_replace_coefficients(AMGX_matrix_handle matrix, int n, int nnz, const void* values,
                                         const void* diagonal) {
  return guarded([&] {
    const AMGX_matrix& self = required(matrix, "the matrix");
    if (n != self.nodes || nnz != self.blocks) {
      throw InputError(
          fmt::format("n is {} and nnz is {}, but the matrix has {} and {}", n, nnz, self.nodes, self.blocks));
    }
    self.replace(values, diagonal);
  });
}

AMGX_RC AMGX_matrix_upload_all_global(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x, int block_y,
                                      const int* row_start, const void* column, const void* values,
                                      const void* diagonal, int /*halo_depth*/, int /*rings*/,
                                      const int* /*rank_of_row*/) {
  return upload<std::int64_t>(matrix, global_n, n, nnz, block_x, block_y, row_start, column, values, diagonal);
}

AMGX_RC AMGX_matrix_upload_all_global_32(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x,
                                         int block_y, const int* row_start, const void* column, const void* values,
                                         const void* diagonal, int /*halo_depth*/, int /*rings*/,
                                         const int* /*rank_of_row*/) {
  return upload<int>(matrix, global_n, n, nnz, block_x, block_y, row_start, column, values, diagonal);
}

AMGX_RC AMGX_matrix_upload_distributed(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x,
                                       int block_y, const int* row_start, const void* column, const void* values,
                                       const void* diagonal, AMGX_distribution_handle distribution) {
  const AMGX_RC code = guarded([&] { required(distribution, "the distribution"); });
  if (code != AMGX_RC_OK) return code;
  return (distribution->has_32_bit_columns ? upload<int> : upload<std::int64_t>)(matrix, global_n, n, nnz, block_x,
                                                                                 block_y, row_start, column, values,
                                                                                 diagonal);
}

AMGX_RC AMGX_distribution_create(AMGX_distribution_handle* distribution, AMGX_config_handle /*config*/) {
  return create(distribution, [] { return AMGX_distribution{}; });
}

AMGX_RC AMGX_distribution_destroy(AMGX_distribution_handle distribution) { return destroy(distribution); }

AMGX_RC AMGX_distribution_set_32bit_colindices(AMGX_distribution_handle distribution, int use_32_bits) {
  return guarded([&] { required(distribution, "the distribution").has_32_bit_columns = use_32_bits != 0; });
}

// With every row on one rank, the partition says nothing.
AMGX_RC AMGX_distribution_set_partition_data(AMGX_distribution_handle distribution, AMGX_DIST_PARTITION_INFO /*kind*/,
                                             const void* /*partition*/) {
  return guarded([&] { required(distribution, "the distribution"); });
}
