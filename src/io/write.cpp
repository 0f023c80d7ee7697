// Writes matrices and vectors. Numbers take the fewest digits that read back exactly.
#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <optional>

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

void write_npy_values(OutputFile& file, const Vectors& vectors) {
  if (vectors.imag.empty()) {
    return file.write({reinterpret_cast<const char*>(vectors.real.data()), vectors.real.size() * sizeof(double)});
  }
  file.write_items(std::ssize(vectors.real), [&](std::int64_t k, std::string& bytes) {
    const Complex value = value_at(vectors, k);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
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

bool is_table(const std::string& ending) { return ending == ".txt" || ending == ".csv"; }

void write_header(OutputFile& file, std::int64_t rows, std::int64_t cols, bool is_complex) {
  if (file.ending() == ".npy") {
    file.write(npy_preamble(is_complex ? "c16" : "f8", rows, cols, true));
  } else if (!is_table(file.ending())) {
    file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                           name(is_complex ? Field::complex : Field::real), rows, cols));
  }
}

void write_values(OutputFile& file, const Vectors& vectors) {
  if (file.ending() == ".npy") return write_npy_values(file, vectors);
  if (is_table(file.ending())) return write_table(file, vectors, file.ending() == ".csv" ? ", " : " ");
  file.write_items(std::ssize(vectors.real),
                   [&](std::int64_t k, std::string& text) { append_market_value(text, vectors, k); });
}

/// Rank 0 writes, and takes one rank's rows at a time: of all columns for a table, and otherwise of one.
void write_in_turn(const std::filesystem::path& path, const Vectors& own, const Ranks& ranks) {
  const auto of_each = [&](std::int64_t count) { return ranks.gather(std::array{static_cast<double>(count)}); };
  const std::vector<double> rows_of_each = of_each(own.rows);
  const auto rows = static_cast<std::int64_t>(std::reduce(rows_of_each.begin(), rows_of_each.end()));
  // A rank with no rows may know neither of these.
  const auto cols = static_cast<std::int64_t>(std::ranges::max(of_each(own.rows > 0 ? own.cols : 1)));
  const bool is_complex = std::ranges::max(of_each(std::ssize(own.imag))) > 0;
  std::optional<OutputFile> file;
  if (ranks.rank() == 0) write_header(file.emplace(path), rows, cols, is_complex);
  const std::int64_t width = is_table(format_ending(path)) ? cols : 1;
  for (std::int64_t j = 0; j < cols; j += width) {
    for (int rank = 0; rank < ranks.size(); ++rank) {
      const auto fetch = [&](std::span<const double> values) {
        const bool gives = rank == ranks.rank() && !values.empty();
        return ranks.gather_on_first(gives ? values.subspan(j * own.rows, width * own.rows) : values.first(0));
      };
      Vectors piece{0, width, fetch(own.real), fetch(own.imag)};
      piece.rows = std::ssize(piece.real) / width;
      if (file) write_values(*file, piece);
    }
  }
  if (file) file->commit();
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

void write_vectors(const std::filesystem::path& path, const Vectors& vectors, const Ranks& ranks) {
  ranks.together([&] {
    check_not_archive(path);
    check_lengths(vectors);
    if (ranks.size() > 1) return write_in_turn(path, vectors, ranks);
    OutputFile file(path);
    write_header(file, vectors.rows, vectors.cols, !vectors.imag.empty());
    write_values(file, vectors);
    file.commit();
  });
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
