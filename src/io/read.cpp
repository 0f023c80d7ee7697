// Hands a file to the reader of its format.
#include "io/entries.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/refuse.hpp"
#include "io/table_readers.hpp"

namespace roost::io {

namespace {

MatrixData read_text_vectors(InputFile& input, std::int64_t rows, const Ranks& ranks) {
  const TextLayout layout = find_layout(input);
  const Range kept = layout.width == rows ? Range{0, rows} : ranks.share(rows);
  const Table table = read_text_table(input, layout, {.complex = true, .rows = rows}, kept);
  const auto* complex = std::get_if<std::vector<Complex>>(&table.values);
  OwnEntries own({input.name(), table.rows, table.cols, complex ? Field::complex : Field::real}, ranks);
  check_dense_size(own.data);
  for (std::int64_t i = kept.first; i < std::min(table.rows, kept.first + kept.length); ++i) {
    for (int j = 0; j < table.cols; ++j) {
      const std::int64_t k = (i - kept.first) * table.cols + j;
      own.add(static_cast<int>(i), j, complex ? (*complex)[k] : table.doubles()[k]);
    }
  }
  return std::move(own.data);
}

/// Plain text is taken only for vectors, whose rows are given.
MatrixData read_any(const std::filesystem::path& path, std::optional<std::int64_t> rows, const Ranks& ranks) {
  if (ranks.size() > 1 && std::filesystem::is_other(path)) {
    refuse(path.native(), "every rank reads it, so it must be a file and not a pipe");
  }
  InputFile input(path);
  if (input.peek().starts_with(npy_magic)) {
    MatrixData data = read_npy(input, ranks);
    input.check_rest();
    return data;
  }
  if (input.peek().starts_with(zip_magic)) return read_npz(input, ranks);
  start_text(input);
  return rows && !has_banner(input.peek()) ? read_text_vectors(input, *rows, ranks) : read_matrix_market(input, ranks);
}

}  // namespace

MatrixData read_matrix(const std::filesystem::path& path, const Ranks& ranks) {
  MatrixData data;
  ranks.together([&] { data = read_any(path, std::nullopt, ranks); });
  return data;
}

Vectors read_vectors(const std::filesystem::path& path, std::int64_t rows, const Ranks& ranks) {
  Vectors vectors;
  ranks.together([&] {
    // The readers would take a single row for a column, and share it out.
    MatrixData data = read_any(path, rows, rows == 1 ? Ranks() : ranks);
    if (data.rows == 1 && data.cols == rows) {
      std::swap(data.rows, data.cols);
      std::swap(data.row, data.column);
    }
    if (data.rows != rows || data.cols == 0) {
      refuse(data.source, "it holds {} by {} values, but columns of {} are needed", data.rows, data.cols, rows);
    }
    vectors = to_dense(data, ranks.share(rows));
  });
  return vectors;
}

}  // namespace roost::io
