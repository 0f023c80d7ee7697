// Hands a file to the reader of its format.
#include "io/entries.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/refuse.hpp"
#include "io/text_vectors.hpp"

namespace roost::io {

namespace {

MatrixData read_any(const std::filesystem::path& path, bool may_be_table) {
  InputFile input(path);
  if (input.peek().starts_with(npy_magic)) return read_npy(input);
  if (input.peek().starts_with(zip_magic)) return read_npz(input);
  if (input.peek().substr(0, 1024).find('\0') != std::string_view::npos) {
    refuse(input.name(), "it is not UTF-8 text, .npy or .npz; unpack it if it is an archive, or save it as UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (input.peek().starts_with(byte_order_mark)) input.skip(byte_order_mark.size());
  return may_be_table && !has_banner(input.peek()) ? read_text_table(input) : read_matrix_market(input);
}

}  // namespace

MatrixData read_matrix(const std::filesystem::path& path) { return read_any(path, false); }

Vectors read_vectors(const std::filesystem::path& path, std::int64_t rows) {
  MatrixData data = read_any(path, true);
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
