// Owns a matrix in the format of runtime/diagonals.hpp.
#pragma once

#include <vector>

#include "ranks/own_rows.hpp"
#include "runtime/diagonals.hpp"
#include "sparse/csr.hpp"

namespace roost::detail::ROOST_BACKEND {

struct DiagonalWriter {
  int count = 0;  ///< of the stored diagonals
  int offset[most_diagonals] = {};
  std::size_t stride = 0;
  std::uint16_t* rounded = nullptr;
  float* precise = nullptr;

  /// Passes over an entry that is on no stored diagonal.
  ROOST_INLINE void put(int i, int j, float entry) const {
    int d = 0;
    while (d < count && offset[d] != j - i) ++d;
    if (d == count) return;
    rounded[d * stride + i] = to_bfloat16(entry);
    precise[d * stride + i] = entry;
  }
};

struct DiagonalMatrix {
  int rows = 0;
  std::vector<int> offsets;  ///< rising, without 0; empty if the matrix is not in this format
  bool mirrored = false;     ///< only the diagonals above the main one are stored
  std::size_t margin = 0;    ///< zeros before each diagonal, which its mirror reads in the first rows
  std::size_t stride = 0;
  Buffer<std::uint16_t> rounded;
  Buffer<float> precise;

  [[nodiscard]] bool empty() const { return offsets.empty(); }
  [[nodiscard]] int count() const { return static_cast<int>(offsets.size()); }
  [[nodiscard]] int first_stored() const { return mirrored ? count() / 2 : 0; }

  [[nodiscard]] DiagonalWriter writer() const {
    if (empty()) return {};
    DiagonalWriter result{count() - first_stored(), {}, stride, rounded.data() + margin, precise.data() + margin};
    std::copy(offsets.begin() + first_stored(), offsets.end(), result.offset);
    return result;
  }

  template <class T>
  [[nodiscard]] DiagonalsView<T> view(const Buffer<T>& values, const float* row_sum) const {
    DiagonalsView<T> result{rows, count(), row_sum};
    for (int d = 0; d < count(); ++d) {
      const bool is_mirror = d < first_stored();
      result.offset[d] = offsets[d];
      result.value[d] = values.data() + margin + ((is_mirror ? count() - 1 - d : d) - first_stored()) * stride +
                        (is_mirror ? offsets[d] : 0);
    }
    return result;
  }
};

/// A matrix of zeros with A's pattern, or an empty one unless that fills a few diagonals well. A's pattern must be
/// symmetric and hold the main diagonal. Only a rank's inner rows need fit, as the others' products are replaced.
DiagonalMatrix lay_out_diagonals(Context& context, CsrView A, OwnRows own, bool mirrored);

}  // namespace roost::detail::ROOST_BACKEND
