// Gives a matrix its pattern and its values.
#include <algorithm>
#include <numeric>

#include "objects.hpp"

using namespace roost;
using namespace roost::amgx;

struct AMGX_distribution {
  bool has_32_bit_columns = false;
  const int* rank_of_row = nullptr;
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

Matrix make_matrix(const SparseArrays& arrays, const Ranks* ranks, const Device& device) {
  return ranks != nullptr ? Matrix(arrays, *ranks, device) : Matrix(arrays, device);
}

/// A matrix of zeros with a position for each value of the blocks.
Matrix expand_blocks(const AMGX_matrix& shape, const Ranks* ranks) {
  const int size = shape.block;
  const std::int64_t count = (std::int64_t{shape.blocks} + (shape.has_diagonal ? shape.nodes : 0)) * size * size;
  if (count > max_matrix_size)
    throw InputError(fmt::format("the blocks hold {} values; the most is {}", count, max_matrix_size));
  // Roost checks the pattern of the blocks, so that its messages name the caller's own indices.
  const std::int64_t first =
      make_matrix(csr(shape.nodes, shape.row_start, shape.column, std::vector<float>(shape.blocks)), ranks,
                  shape.place.device)
          .first_row();
  const bool by_columns = shape.place.config.has_blocks_by_columns();
  std::vector<std::int64_t> row;
  std::vector<std::int64_t> column;
  const auto add_block = [&](std::int64_t I, std::int64_t J) {
    for (int e = 0; e < size * size; ++e) {
      row.push_back(I * size + (by_columns ? e % size : e / size));
      column.push_back(J * size + (by_columns ? e / size : e % size));
    }
  };
  for (int I = 0; I < shape.nodes; ++I) {
    for (int p = shape.row_start[I]; p < shape.row_start[I + 1]; ++p) add_block(first + I, shape.column[p]);
  }
  for (int I = 0; shape.has_diagonal && I < shape.nodes; ++I) add_block(first + I, first + I);
  return make_matrix(coo(std::int64_t{shape.nodes} * size, row, column, std::vector<float>(count)), ranks,
                     shape.place.device);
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

/// Roost gives each rank the next stretch of rows, so where they are dealt otherwise the columns get new numbers.
void renumber(std::vector<int>& columns, const std::vector<int>& rank_of_row) {
  std::vector<int> order(rank_of_row.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int row) { return rank_of_row[row]; });
  std::vector<int> number(order.size());
  for (int k = 0; k < std::ssize(order); ++k) number[order[k]] = k;
  for (int& column : columns) column = column >= 0 && column < std::ssize(number) ? number[column] : column;
}

/// What the distributed calls add.
struct Whole {
  int rows;
  const int* rank_of_row;
};

template <class Index>
AMGX_RC upload(AMGX_matrix_handle matrix, std::optional<Whole> whole, int n, int nnz, int block_x, int block_y,
               const int* row_start, const void* column, const void* values, const void* diagonal) {
  return guarded([&] {
    const std::optional<Ranks>& known = required(matrix, "the matrix").place.ranks;
    const Ranks* ranks = whole && known ? &*known : nullptr;
    if (whole && whole->rows != n && ranks == nullptr) {
      throw InputError(
          fmt::format("this rank has {} of {} rows, but the resources have no other ranks", n, whole->rows));
    }
    if (block_x != block_y || block_x < 1 || block_x > 1000) {
      throw Refusal(AMGX_RC_NOT_SUPPORTED_BLOCKSIZE,
                    fmt::format("blocks are {} by {}, but must be square", block_x, block_y));
    }
    if (n < 0 || nnz < 0 || (nnz > 0 && column == nullptr))
      throw InputError("n or nnz is negative, or the columns are NULL");
    std::vector<int> columns = narrowed(to_host(static_cast<const Index*>(column), nnz));
    if (whole && ranks != nullptr && whole->rank_of_row != nullptr)
      renumber(columns, to_host(whole->rank_of_row, whole->rows));
    matrix->upload(ranks, block_x, to_host(&required(row_start, "the row starts"), n + std::size_t{1}),
                   std::move(columns), values, diagonal);
  });
}

}  // namespace

void AMGX_matrix::upload(const Ranks* ranks, int size, std::vector<int> new_start, std::vector<int> new_column,
                         const void* values, const void* diagonal) {
  if (values == nullptr && !new_column.empty()) throw InputError("the matrix's values are NULL");
  // Programs that upload the whole matrix at each step should gain as those that replace its values do.
  const double is_same =
      matrix && size == block && has_diagonal == (diagonal != nullptr) && new_start == row_start && new_column == column
          ? 1
          : 0;
  if ((ranks != nullptr ? std::ranges::min(ranks->gather({&is_same, 1})) : is_same) > 0)
    return replace(values, diagonal);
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
      next.matrix = std::make_shared<Matrix>(
          make_matrix(csr(next.nodes, next.row_start, next.column, typed), ranks, place.device));
    });
  } else {
    next.matrix = std::make_shared<Matrix>(expand_blocks(next, ranks));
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
  return upload<int>(matrix, {}, n, nnz, block_x, block_y, row_start, column, values, diagonal);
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
                                      const void* diagonal, int /*halo_depth*/, int /*rings*/, const int* rank_of_row) {
  return upload<std::int64_t>(matrix, Whole{global_n, rank_of_row}, n, nnz, block_x, block_y, row_start, column, values,
                              diagonal);
}

AMGX_RC AMGX_matrix_upload_all_global_32(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x,
                                         int block_y, const int* row_start, const void* column, const void* values,
                                         const void* diagonal, int /*halo_depth*/, int /*rings*/,
                                         const int* rank_of_row) {
  return upload<int>(matrix, Whole{global_n, rank_of_row}, n, nnz, block_x, block_y, row_start, column, values,
                     diagonal);
}

AMGX_RC AMGX_matrix_upload_distributed(AMGX_matrix_handle matrix, int global_n, int n, int nnz, int block_x,
                                       int block_y, const int* row_start, const void* column, const void* values,
                                       const void* diagonal, AMGX_distribution_handle distribution) {
  const AMGX_RC code = guarded([&] { required(distribution, "the distribution"); });
  if (code != AMGX_RC_OK) return code;
  return (distribution->has_32_bit_columns ? upload<int>
                                           : upload<std::int64_t>)(matrix, Whole{global_n, distribution->rank_of_row},
                                                                   n, nnz, block_x, block_y, row_start, column, values,
                                                                   diagonal);
}

AMGX_RC AMGX_distribution_create(AMGX_distribution_handle* distribution, AMGX_config_handle /*config*/) {
  return create(distribution, [] { return AMGX_distribution{}; });
}

AMGX_RC AMGX_distribution_destroy(AMGX_distribution_handle distribution) { return destroy(distribution); }

AMGX_RC AMGX_distribution_set_32bit_colindices(AMGX_distribution_handle distribution, int use_32_bits) {
  return guarded([&] { required(distribution, "the distribution").has_32_bit_columns = use_32_bits != 0; });
}

// Offsets say no more than the ranks' own sizes do.
AMGX_RC AMGX_distribution_set_partition_data(AMGX_distribution_handle distribution, AMGX_DIST_PARTITION_INFO kind,
                                             const void* partition) {
  return guarded([&] {
    required(distribution, "the distribution").rank_of_row =
        kind == AMGX_DIST_PARTITION_VECTOR ? static_cast<const int*>(partition) : nullptr;
  });
}
