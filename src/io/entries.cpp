#include "io/entries.hpp"

#include <algorithm>

#include "io/refuse.hpp"

namespace roost::io {

void check_lengths(const MatrixData& data) {
  const std::size_t size = data.real.size();
  if (data.row.size() != size || data.column.size() != size || data.imag.size() != (data.is_complex() ? size : 0)) {
    refuse("MatrixData", "row, column, real and imag have {}, {}, {} and {} items, which does not fit a {} matrix",
           data.row.size(), data.column.size(), size, data.imag.size(), name(data.field));
  }
}

void check_lengths(const Vectors& vectors) {
  if (vectors.rows < 0 || std::ssize(vectors.real) != vectors.rows * vectors.cols ||
      (!vectors.imag.empty() && vectors.imag.size() != vectors.real.size())) {
    refuse("Vectors", "real and imag have {} and {} items, which does not fit {} by {}", vectors.real.size(),
           vectors.imag.size(), vectors.rows, vectors.cols);
  }
}

void add_entry(MatrixData& data, int row, int column, Complex value) {
  data.row.push_back(row);
  data.column.push_back(column);
  data.real.push_back(value.real());
  if (data.is_complex()) data.imag.push_back(value.imag());
}

std::string entry_name(std::int64_t row, std::int64_t column) { return fmt::format("({}, {})", row + 1, column + 1); }

Complex mirror(Complex value, Symmetry symmetry) {
  if (symmetry == Symmetry::skew_symmetric) return -value;
  return symmetry == Symmetry::hermitian ? std::conj(value) : value;
}

MatrixData both_halves(const MatrixData& data) {
  MatrixData whole{MatrixHeader(data)};
  whole.symmetry = Symmetry::general;
  for (std::size_t k = 0; k < data.row.size(); ++k) {
    add_entry(whole, data.row[k], data.column[k], value_at(data, k));
    if (data.symmetry == Symmetry::general || data.row[k] == data.column[k]) continue;
    add_entry(whole, data.column[k], data.row[k], mirror(value_at(data, k), data.symmetry));
  }
  return whole;
}

void settle_triangle(MatrixData& data) {
  if (data.symmetry == Symmetry::general) return;
  if (std::ranges::equal(data.row, data.column, std::greater_equal()) ||
      std::ranges::equal(data.row, data.column, std::less_equal())) {
    return;
  }
  std::vector<std::int64_t> lower;
  for (std::size_t k = 0; k < data.row.size(); ++k) {
    if (data.row[k] > data.column[k]) lower.push_back(entry_key(data.row[k], data.column[k]));
  }
  std::ranges::sort(lower);
  for (std::size_t k = 0; k < data.row.size(); ++k) {
    if (data.row[k] >= data.column[k]) continue;
    std::swap(data.row[k], data.column[k]);
    if (std::ranges::binary_search(lower, entry_key(data.row[k], data.column[k]))) {
      refuse(data.source, "it is declared {} but lists both {} and {}; list one triangle, or declare it general",
             name(data.symmetry), entry_name(data.row[k], data.column[k]), entry_name(data.column[k], data.row[k]));
    }
    const Complex value = mirror(value_at(data, k), data.symmetry);
    data.real[k] = value.real();
    if (data.is_complex()) data.imag[k] = value.imag();
  }
}

void check_dense_size(const MatrixHeader& header) {
  if (header.rows * header.cols > max_matrix_size) {
    refuse(header.source, "a dense array of {} by {} is past the limit of {} values", header.rows, header.cols,
           max_matrix_size);
  }
}

void number_dense_values(MatrixData& data) {
  data.row.reserve(data.real.size());
  data.column.reserve(data.real.size());
  const int below_diagonal = data.symmetry == Symmetry::skew_symmetric ? 1 : 0;
  for (int j = 0; data.row.size() < data.real.size(); ++j) {
    for (int i = data.symmetry == Symmetry::general ? 0 : j + below_diagonal; i < data.rows; ++i) {
      data.row.push_back(i);
      data.column.push_back(j);
    }
  }
}

Vectors to_dense(const MatrixData& data) {
  if (data.symmetry != Symmetry::general) return to_dense(both_halves(data));
  check_dense_size(data);
  const std::size_t size = data.rows * data.cols;
  Vectors dense{data.rows, data.cols, std::vector<double>(size), std::vector<double>(data.is_complex() ? size : 0)};
  for (std::size_t k = 0; k < data.row.size(); ++k) {
    const std::size_t place = data.column[k] * data.rows + data.row[k];
    dense.real[place] += data.real[k];
    if (data.is_complex()) dense.imag[place] += data.imag[k];
  }
  return dense;
}

}  // namespace roost::io
