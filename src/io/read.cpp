// Hands a file to the reader of its format.
#include "io/entries.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/refuse.hpp"
#include "io/table_readers.hpp"

namespace roost::io {

namespace {

MatrixData read_text_vectors(InputFile& input, std::int64_t rows) {
  const Table table = read_text_table(input, find_layout(input), {.complex = true, .rows = rows});
  const auto* complex = std::get_if<std::vector<Complex>>(&table.values);
  MatrixData data{{input.name(), table.rows, table.cols, complex ? Field::complex : Field::real}};
  check_dense_size(data);
  for (int i = 0; i < table.rows; ++i) {
    for (int j = 0; j < table.cols; ++j) {
      const std::int64_t k = i * table.cols + j;
      add_entry(data, i, j, complex ? (*complex)[k] : table.doubles()[k]);
    }
  }
  return data;
}

/// Plain text is taken only for vectors, whose rows are given.
MatrixData read_any(const std::filesystem::path& path, std::optional<std::int64_t> rows) {
  InputFile input(path);
  if (input.peek().starts_with(npy_magic)) return read_npy(input);
  if (input.peek().starts_with(zip_magic)) return read_npz(input);
  start_text(input);
  return rows && !has_banner(input.peek()) ? read_text_vectors(input, *rows) : read_matrix_market(input);
}

}  // namespace

MatrixData read_matrix(const std::filesystem::path& path) { return read_any(path, std::nullopt); }

Vectors read_vectors(const std::filesystem::path& path, std::int64_t rows) {
  MatrixData data = read_any(path, rows);
  if (data.rows == 1 && data.cols == rows) {
    std::swap(data.rows, data.cols);
    std::swap(data.row, data.column);
  }
  if (data.rows != rows || data.cols == 0) {
    refuse(data.source, "it holds {} by {} values, but columns of {} are needed", data.rows, data.cols, rows);
  }
  return to_dense(data);
}

}  // namespace roost::io
