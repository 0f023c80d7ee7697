#include "io/csr_search.hpp"
#include "io/entries.hpp"

namespace roost::io {

Summary summarize(const MatrixData& data, const Device& device) {
  // In the real form, an entry's real part is at the top left of its block, and its imaginary part below that.
  const HostCsr matrix = to_matrix(data, device).to_csr();
  const int scale = data.is_complex() ? 2 : 1;
  const auto value = [&](int row, std::size_t k) {
    const int row_length = matrix.row_start[row + 1] - matrix.row_start[row];
    return Complex(matrix.value[k], data.is_complex() ? matrix.value[k + row_length] : 0);
  };

  Summary summary;
  std::vector<Symmetry> possible;
  if (data.rows == data.cols) possible = {Symmetry::symmetric, Symmetry::hermitian, Symmetry::skew_symmetric};
  for (int i = 0; i < matrix.rows; i += scale) {
    for (int k = matrix.row_start[i]; k < matrix.row_start[i + 1]; k += scale) {
      const Complex here = value(i, k);
      ++summary.entries;
      summary.sum_real += here.real();
      summary.sum_abs += std::abs(here);
      if (possible.empty()) continue;
      const auto found = find_entry(matrix, matrix.column[k], i);
      const Complex across = found ? value(matrix.column[k], *found) : 0;
      std::erase_if(possible, [&](Symmetry symmetry) { return mirror(here, symmetry) != across; });
    }
  }
  if (!possible.empty()) summary.symmetry = possible.front();
  return summary;
}

}  // namespace roost::io
