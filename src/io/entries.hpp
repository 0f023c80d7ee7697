// Lists of entries: their mirrors, and the way to and from dense columns.
#pragma once

#include <complex>
#include <cstdint>
#include <string>

#include "roost/io.hpp"

namespace roost::io {

using Complex = std::complex<double>;

/// Item k of MatrixData or Vectors.
template <class Data>
Complex value_at(const Data& data, std::size_t k) {
  return {data.real[k], data.imag.empty() ? 0 : data.imag[k]};
}

/// These refuse a caller's arrays whose lengths disagree.
void check_lengths(const MatrixData& data);
void check_lengths(const Vectors& vectors);

inline bool contains(Range range, std::int64_t index) {
  return index >= range.first && index < range.first + range.length;
}

inline void add_entry(MatrixData& data, int row, int column, Complex value) {
  data.row.push_back(row);
  data.column.push_back(column);
  data.real.push_back(value.real());
  if (data.is_complex()) data.imag.push_back(value.imag());
}

/// Takes a file's entries, and keeps those in one rank's rows. Of a square matrix it keeps those in its columns too, as
/// the matrix, or the one that they are to change, may have a symmetry.
class OwnEntries {
 public:
  OwnEntries(const MatrixHeader& header, const Ranks& ranks);

  [[nodiscard]] bool keeps(int row, int column) const {
    // A single row may stand for a column.
    return data.rows == 1 ? owns(column) : owns(row) || (data.rows == data.cols && owns(column));
  }
  void add(int row, int column, Complex value) {
    if (keeps(row, column)) add_entry(data, row, column, value);
  }
  /// Empties the batch.
  void take(MatrixData& batch);
  /// Makes room for this rank's share of so many.
  void expect(std::int64_t entries);

  MatrixData data;

 private:
  [[nodiscard]] bool owns(int row) const { return contains(own_, row); }

  Range own_;
  int ranks_;
};

/// A number that sorts by row, then column.
inline std::int64_t entry_key(std::int64_t row, std::int64_t column) { return (row << 32) + column; }
/// "(row, column)", counted from 1.
std::string entry_name(std::int64_t row, std::int64_t column);

/// The value that this symmetry puts across the diagonal.
Complex mirror(Complex value, Symmetry symmetry);
/// The entries in these rows, with no symmetry declared. Each mirror follows its entry.
MatrixData rows_of(const MatrixData& data, Range rows);
/// The same for every entry, even one that lies outside the matrix.
inline MatrixData both_halves(const MatrixData& data) { return rows_of(data, {INT32_MIN, std::int64_t{1} << 32}); }
/// Puts the entries of a matrix with a symmetry on one side of the diagonal. Refuses an entry whose mirror is listed.
void settle_triangle(MatrixData& data);

/// Refuses a dense array with more values than a matrix may have.
void check_dense_size(const MatrixHeader& header);
/// These rows, as dense columns.
Vectors to_dense(const MatrixData& data, Range rows);

}  // namespace roost::io
