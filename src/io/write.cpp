// Writes matrices and vectors. Numbers take the fewest digits that read back exactly.
#include <array>
#include <charconv>
#include <cstring>

#include "io/npy.hpp"
#include "io/output_file.hpp"
#include "io/refuse.hpp"

namespace roost::io {

namespace {

template <class Number>
void append(std::string& text, Number number, std::string_view after) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  text += after;
}

template <class Data>
void append_market_value(std::string& text, const Data& data, std::int64_t k) {
  append(text, data.real[k], data.imag.empty() ? "\n" : " ");
  if (!data.imag.empty()) append(text, data.imag[k], "\n");
}

void write_market_array(OutputFile& file, const Vectors& vectors) {
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                         name(vectors.imag.empty() ? Field::real : Field::complex), vectors.rows, vectors.cols));
  file.write_items(std::ssize(vectors.real),
                   [&](std::int64_t k, std::string& text) { append_market_value(text, vectors, k); });
}

void write_npy(OutputFile& file, const Vectors& vectors) {
  file.write(npy_preamble(vectors.imag.empty() ? "f8" : "c16", vectors.rows, vectors.cols, true));
  const std::size_t item_bytes = vectors.imag.empty() ? sizeof(double) : sizeof(Complex);
  file.write_items(std::ssize(vectors.real), [&](std::int64_t k, std::string& bytes) {
    const Complex value = value_at(vectors, k);
    bytes.append(reinterpret_cast<const char*>(&value), item_bytes);
  });
}

// A complex value is written as NumPy reads it: 1.5-2j.
void write_table(OutputFile& file, const Vectors& vectors, std::string_view separator) {
  file.write_items(vectors.rows, [&](std::int64_t i, std::string& text) {
    for (std::int64_t j = 0; j < vectors.cols; ++j) {
      const Complex value = value_at(vectors, j * vectors.rows + i);
      append(text, value.real(), vectors.imag.empty() || std::signbit(value.imag()) ? "" : "+");
      if (!vectors.imag.empty()) append(text, value.imag(), "j");
      text += j + 1 < vectors.cols ? separator : "\n";
    }
  });
}

void check_not_archive(const std::filesystem::path& path) {
  if (path.extension() == ".npz") refuse(path.native(), ".npz is only read; write .mtx, .mtx.gz or, for vectors, .npy");
}

}  // namespace

void write_matrix(const std::filesystem::path& path, const MatrixData& matrix) {
  check_not_archive(path);
  check_lengths(matrix);
  OutputFile file(path);
  file.write(fmt::format("%%MatrixMarket matrix coordinate {} {}\n{} {} {}\n", name(matrix.field),
                         name(matrix.symmetry), matrix.rows, matrix.cols, matrix.real.size()));
  const bool has_values = matrix.field != Field::pattern;
  file.write_items(std::ssize(matrix.real), [&](std::int64_t k, std::string& text) {
    append(text, matrix.row[k] + 1, " ");
    append(text, matrix.column[k] + 1, has_values ? " " : "\n");
    if (has_values) append_market_value(text, matrix, k);
  });
  file.commit();
}

void write_vectors(const std::filesystem::path& path, const Vectors& vectors) {
  check_not_archive(path);
  check_lengths(vectors);
  OutputFile file(path);
  if (file.ending() == ".npy") {
    write_npy(file, vectors);
  } else if (file.ending() == ".txt" || file.ending() == ".csv") {
    write_table(file, vectors, file.ending() == ".csv" ? ", " : " ");
  } else {
    write_market_array(file, vectors);
  }
  file.commit();
}

void write_marks(const std::filesystem::path& path, std::span<const std::uint8_t> marks, std::int64_t cols) {
  check_not_archive(path);
  const std::int64_t size = std::ssize(marks);
  if (cols < 1 || size % cols != 0) refuse(path.native(), "{} values do not make rows of {}", size, cols);
  OutputFile file(path);
  if (file.ending() == ".npy") {
    file.write(npy_preamble("b1", size / cols, cols, false));
    file.write({reinterpret_cast<const char*>(marks.data()), marks.size()});
  } else {
    file.write_items(size, [&](std::int64_t k, std::string& text) { text += marks[k] != 0 ? "1\n" : "0\n"; });
  }
  file.commit();
}

void check_writable(const std::filesystem::path& path) {
  check_not_archive(path);
  std::error_code ignored;
  // Opening and closing a pipe would end it for its reader.
  if (!std::filesystem::is_other(path, ignored)) const OutputFile trial(path);
}

}  // namespace roost::io
