#include "multigrid/diagonal_matrix.hpp"

#include <algorithm>

namespace roost::detail::ROOST_BACKEND {

DiagonalMatrix lay_out_diagonals(Context& context, CsrView A, OwnRows own, bool mirrored) {
  // The first row that is as long as the mean, and not much longer, proposes the diagonals.
  const int full = first_where(context, A.rows, [=] ROOST_KERNEL(int i) {
    const std::int64_t padded = std::int64_t{A.length(i)} * own.size();
    const std::int64_t entries = A.start[own.end] - A.start[own.first];
    return padded >= entries && 3 * padded <= 4 * entries && own.is_inner(A, i);
  });
  if (full < 0) return {};
  const std::vector<int> ends = to_host(context, A.start + full, 2);
  const int count = ends[1] - ends[0] - 1;
  if (count < fewest_diagonals || count > most_diagonals) return {};
  std::vector<int> offsets = to_host(context, A.column + ends[0], count + 1);
  for (int& offset : offsets) offset -= full;
  if (!std::equal(offsets.begin(), offsets.end(), offsets.rbegin(), [](int a, int b) { return a == -b; })) return {};

  const int* columns = A.column + ends[0];
  const int stray = first_where(context, A.rows, [=] ROOST_KERNEL(int i) {
    if (!own.is_inner(A, i)) return false;
    int d = 0;
    for (int p = A.start[i]; p < A.start[i + 1]; ++p, ++d) {
      while (d <= count && columns[d] - full != A.column[p] - i) ++d;
      if (d > count) return true;
    }
    return false;
  });
  if (stray >= 0) return {};

  std::erase(offsets, 0);
  const auto aligned = [](int items) { return static_cast<std::size_t>(divide_up(items, 128)) * 128; };
  const std::size_t margin = mirrored ? aligned(offsets.back()) : 0;
  const std::size_t stride = margin + aligned(A.rows);
  const std::size_t size = stride * (mirrored ? count / 2 : count);
  return {A.rows,
          std::move(offsets),
          mirrored,
          margin,
          stride,
          Buffer<std::uint16_t>::zeros(context, size),
          Buffer<float>::zeros(context, size)};
}

}  // namespace roost::detail::ROOST_BACKEND
