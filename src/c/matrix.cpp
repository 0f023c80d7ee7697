#include <algorithm>
#include <limits>

#include "boundary.hpp"

using namespace roost;
using namespace roost::c;

static_assert(ROOST_CSR == static_cast<int>(Format::csr) && ROOST_CSC == static_cast<int>(Format::csc) &&
              ROOST_COO == static_cast<int>(Format::coo));

namespace {

template <class Handle>
auto& matrix_of(Handle* handle) {
  return required(handle, "matrix").matrix;
}

template <class... Arguments>
void update(roost_matrix* matrix, int operation, const Arguments&... arguments) {
  const bool add = checked(operation, "operation", ROOST_SET, ROOST_ADD) == ROOST_ADD;
  add ? matrix_of(matrix).add(arguments...) : matrix_of(matrix).set(arguments...);
}

}  // namespace

roost_status roost_device_create(int index, void* stream, roost_device** device) {
  return create(device, "device", [&] {
    checked(index, "index", ROOST_BEST_DEVICE, std::numeric_limits<int>::max());
    if (index == ROOST_BEST_DEVICE) return Device::best({.stream = stream});
    return index == ROOST_CPU ? Device::cpu({.stream = stream}) : Device::cuda(index, {.stream = stream});
  });
}

void roost_device_destroy(roost_device* device) { delete device; }

roost_status roost_matrix_create(const roost_device* device, int format, int64_t rows, int64_t cols, int64_t size,
                                 const int32_t* row, const int32_t* column, const double* value, int flags,
                                 roost_matrix** matrix) {
  return create(matrix, "matrix", [&] {
    checked(format, "format", ROOST_CSR, ROOST_COO);
    checked(flags, "flags", 0, ROOST_ONE_BASED | ROOST_TRIANGLE);
    checked(rows, "rows");
    checked(cols, "cols");
    checked(size, "size");
    const SparseArrays arrays{
        .format = static_cast<Format>(format),
        .rows = rows,
        .row = array(row, format == ROOST_CSR ? rows + 1 : size, "row"),
        .column = array(column, format == ROOST_CSC ? cols + 1 : size, "column"),
        .value = array(value, size, "value"),
        .layout = {.cols = cols, .base = flags & ROOST_ONE_BASED, .triangle = (flags & ROOST_TRIANGLE) != 0}};
    return Matrix(arrays, device != nullptr ? device->device : Device::best());
  });
}

roost_status roost_matrix_create_across(const roost_device* device, const roost_transport* transport, int64_t rows,
                                        int64_t size, const int32_t* row_start, const int64_t* column,
                                        const double* value, roost_matrix** matrix) {
  return create(matrix, "matrix", [&] {
    const Ranks ranks(required(transport, "transport"));
    // What is missing counts as empty, so that every rank hears of the wrong length.
    const auto given = [](const auto* items, int64_t count) {
      return std::span(items, items == nullptr || count < 0 ? 0 : count);
    };
    return Matrix(csr(rows, given(row_start, rows + 1), given(column, size), given(value, size)), ranks,
                  device != nullptr ? device->device : ranks.device());
  });
}

void roost_matrix_destroy(roost_matrix* matrix) { delete matrix; }

roost_status roost_matrix_update(roost_matrix* matrix, int operation, int64_t count, const int32_t* positions,
                                 const double* values) {
  return guarded([&] {
    checked(count, "count");
    update(matrix, operation, array(positions, count, "positions"), array(values, count, "values"));
  });
}

roost_status roost_matrix_update_range(roost_matrix* matrix, int operation, int64_t first, int64_t count,
                                       const double* values) {
  return guarded(
      [&] { update(matrix, operation, Range{first, count}, array(values, checked(count, "count"), "values")); });
}

roost_status roost_matrix_update_entries(roost_matrix* matrix, int operation, int64_t count, const int32_t* rows,
                                         const int32_t* cols, const double* values) {
  return guarded([&] {
    checked(count, "count");
    update(matrix, operation, array(rows, count, "rows"), array(cols, count, "cols"), array(values, count, "values"));
  });
}

roost_status roost_matrix_update_blocks(roost_matrix* matrix, int operation, int64_t count, int height, int width,
                                        const int32_t* rows, const int32_t* cols, const double* values) {
  return guarded([&] {
    checked(count, "count");
    const int64_t row_count = checked(count * checked(height, "height"), "count * height");
    const int64_t size = checked(row_count * checked(width, "width"), "count * height * width");
    const Blocks blocks{array(rows, row_count, "rows"), array(cols, count * width, "cols"), height, width};
    update(matrix, operation, blocks, array(values, size, "values"));
  });
}

roost_status roost_matrix_assign(roost_matrix* matrix, int64_t size, const double* values) {
  return guarded([&] { matrix_of(matrix).assign(array(values, checked(size, "size"), "values")); });
}

roost_status roost_matrix_checkpoint(roost_matrix* matrix) {
  return guarded([&] { matrix_of(matrix).checkpoint(); });
}

roost_status roost_matrix_restore(roost_matrix* matrix) {
  return guarded([&] { matrix_of(matrix).restore(); });
}

roost_status roost_matrix_locate(const roost_matrix* matrix, int64_t count, const int32_t* rows, const int32_t* cols,
                                 int32_t* positions) {
  return guarded([&] {
    const std::span found = array(positions, checked(count, "count"), "positions");
    std::ranges::copy(matrix_of(matrix).locate(array(rows, count, "rows"), array(cols, count, "cols")), found.begin());
  });
}

roost_status roost_matrix_values(const roost_matrix* matrix, int64_t size, double* values) {
  return guarded([&] { matrix_of(matrix).values(array(values, checked(size, "size"), "values")); });
}

roost_status roost_matrix_multiply(const roost_matrix* matrix, const double* x, double* y) {
  return guarded([&] {
    const Matrix& A = matrix_of(matrix);
    A.multiply(array(x, A.own_cols(), "x"), array(y, A.rows(), "y"));
  });
}
