#include "io/entries.hpp"

#include <algorithm>

#include "io/refuse.hpp"
#include "runtime/huge_pages.hpp"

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

OwnEntries::OwnEntries(const MatrixHeader& header, const Ranks& ranks)
    : data{header}, own_(ranks.share(header.rows == 1 ? header.cols : header.rows)), ranks_(ranks.size()) {}

void OwnEntries::take(MatrixData& batch) {
  for (std::size_t k = 0; ranks_ > 1 && k < batch.row.size(); ++k)
    add(batch.row[k], batch.column[k], value_at(batch, k));
  const auto empty = [&](auto& from, auto& to) {
    if (ranks_ == 1) to.insert(to.end(), from.begin(), from.end());
    from.clear();
  };
  empty(batch.row, data.row);
  empty(batch.column, data.column);
  empty(batch.real, data.real);
  empty(batch.imag, data.imag);
}

void OwnEntries::expect(std::int64_t entries) {
  const std::size_t room = ranks_ == 1 ? entries : 2 * entries / ranks_;
  detail::reserve_huge(data.row, room);
  detail::reserve_huge(data.column, room);
  detail::reserve_huge(data.real, room);
  if (data.is_complex()) detail::reserve_huge(data.imag, room);
}

MatrixData rows_of(const MatrixData& data, Range rows) {
  MatrixData part{MatrixHeader(data)};
  part.symmetry = Symmetry::general;
  for (std::size_t k = 0; k < data.row.size(); ++k) {
    const int i = data.row[k];
    const int j = data.column[k];
    if (contains(rows, i)) add_entry(part, i, j, value_at(data, k));
    if (data.symmetry == Symmetry::general || i == j) continue;
    if (contains(rows, j)) add_entry(part, j, i, mirror(value_at(data, k), data.symmetry));
  }
  return part;
}

std::string entry_name(std::int64_t row, std::int64_t column) { return fmt::format("({}, {})", row + 1, column + 1); }

Complex mirror(Complex value, Symmetry symmetry) {
  if (symmetry == Symmetry::skew_symmetric) return -value;
  return symmetry == Symmetry::hermitian ? std::conj(value) : value;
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

Vectors to_dense(const MatrixData& data, Range rows) {
  if (data.symmetry != Symmetry::general) return to_dense(rows_of(data, rows), rows);
  check_dense_size(data);
  const std::size_t size = rows.length * data.cols;
  Vectors dense{rows.length, data.cols, std::vector<double>(size), std::vector<double>(data.is_complex() ? size : 0)};
  for (std::size_t k = 0; k < data.row.size(); ++k) {
    if (!contains(rows, data.row[k])) continue;
    const std::size_t place = data.column[k] * rows.length + data.row[k] - rows.first;
    dense.real[place] += data.real[k];
    if (data.is_complex()) dense.imag[place] += data.imag[k];
  }
  return dense;
}

}  // namespace roost::io
