// Complex systems as real ones: the K formulation of Day and Heroux (2001), which keeps the pattern in 2 × 2 blocks.
#include "io/real_form.hpp"

#include "io/entries.hpp"
#include "io/refuse.hpp"

namespace roost::io {

MatrixData real_form(const MatrixData& complex) {
  if (complex.symmetry != Symmetry::general) return real_form(both_halves(complex));
  MatrixData real{{complex.source, 2 * complex.rows, 2 * complex.cols}};
  if (std::max({real.rows, real.cols, 4 * std::ssize(complex.real)}) > max_matrix_size) {
    refuse(complex.source, "its real form would have more than {} rows, columns or entries", max_matrix_size);
  }
  for (std::size_t k = 0; k < complex.real.size(); ++k) {
    const int i = 2 * complex.row[k];
    const int j = 2 * complex.column[k];
    add_entry(real, i, j, complex.real[k]);
    add_entry(real, i, j + 1, -complex.imag[k]);
    add_entry(real, i + 1, j, complex.imag[k]);
    add_entry(real, i + 1, j + 1, complex.real[k]);
  }
  return real;
}

Matrix to_matrix(const MatrixData& data, const Device& device, const Ranks& ranks) {
  check_lengths(data);
  const auto make = [&](const MatrixData& real, std::int64_t rows) {
    const Layout layout{.cols = real.cols, .triangle = real.symmetry != Symmetry::general};
    try {
      return Matrix(coo(rows, real.row, real.column, real.real, layout), ranks, device);
    } catch (const InputError& error) {
      refuse(data.source, "{}", error.what());
    }
  };
  const Range own = ranks.share(data.rows);
  if (ranks.size() > 1) {
    const MatrixData part = rows_of(data, own);
    return data.is_complex() ? make(real_form(part), 2 * own.length) : make(part, own.length);
  }
  if (data.is_complex()) return make(real_form(data), 2 * data.rows);
  return data.symmetry == Symmetry::skew_symmetric ? make(both_halves(data), data.rows) : make(data, data.rows);
}

// The transposed real form stands for the conjugate transpose, so Aᵀ x = b is solved as Aᴴ x̄ = b̄.
RealForm::RealForm(const MatrixHeader& matrix, const Vectors& b, bool transpose)
    : rows_(b.rows),
      interleaved_(matrix.is_complex()),
      complex_(interleaved_ || !b.imag.empty()),
      imag_sign_(interleaved_ && transpose ? -1 : 1),
      rhs_(b.real.size() * (complex_ ? 2 : 1)) {
  check_lengths(b);
  for (std::size_t k = 0; k < b.real.size(); ++k) rhs_[place(k, 0)] = b.real[k];
  for (std::size_t k = 0; k < b.imag.size(); ++k) rhs_[place(k, 1)] = imag_sign_ * b.imag[k];
}

std::size_t RealForm::place(std::size_t index, int part) const {
  if (!complex_) return index;
  return interleaved_ ? 2 * index + part : index + (index / rows_ + part) * rows_;
}

Vectors RealForm::solutions(std::span<const double> x) const {
  if (!x.empty() && (rhs_.empty() || x.size() % rhs_.size() != 0)) {
    refuse("x", "it has {} values, but each solve gives {}", x.size(), rhs_.size());
  }
  const std::size_t size = x.size() / (complex_ ? 2 : 1);
  Vectors result{rows_, rows_ == 0 ? 1 : static_cast<std::int64_t>(size) / rows_, std::vector<double>(size),
                 std::vector<double>(complex_ ? size : 0)};
  for (std::size_t k = 0; k < result.real.size(); ++k) result.real[k] = x[place(k, 0)];
  for (std::size_t k = 0; k < result.imag.size(); ++k) result.imag[k] = imag_sign_ * x[place(k, 1)];
  return result;
}

}  // namespace roost::io
