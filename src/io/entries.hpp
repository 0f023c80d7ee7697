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

void add_entry(MatrixData& data, int row, int column, Complex value);
/// A number that sorts by row, then column.
inline std::int64_t entry_key(std::int64_t row, std::int64_t column) { return (row << 32) + column; }
/// "(row, column)", counted from 1.
std::string entry_name(std::int64_t row, std::int64_t column);

/// The value that this symmetry puts across the diagonal.
Complex mirror(Complex value, Symmetry symmetry);
/// The same matrix with no symmetry declared. Each mirror follows its entry.
MatrixData both_halves(const MatrixData& data);
/// Puts the entries of a matrix with a symmetry on one side of the diagonal. Refuses an entry whose mirror is listed.
void settle_triangle(MatrixData& data);

/// Refuses a dense array with more values than a matrix may have.
void check_dense_size(const MatrixHeader& header);
/// Gives rows and columns to values that run down the columns: of the lower triangle, if there is a symmetry.
void number_dense_values(MatrixData& data);
Vectors to_dense(const MatrixData& data);

}  // namespace roost::io
