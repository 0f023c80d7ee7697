// The caller's values, and the sorted, summed and mirrored matrix that they make.
#pragma once

#include "roost/matrix.hpp"
#include "sparse/csr.hpp"

namespace roost::detail::ROOST_BACKEND {

struct StructureView {
  CsrView A;
  double* given;  ///< by position
  /// Null if positions are entries. Otherwise, entry e is the sum of the positions source[source_start[e] ...].
  const int *entry_of, *source_start, *source;
  bool triangle;

  [[nodiscard]] ROOST_INLINE int first_source(int entry) const { return source ? source_start[entry] : entry; }
  [[nodiscard]] ROOST_INLINE int position_at(int k) const { return source ? source[k] : k; }
  /// The position that takes the value when an entry is set.
  [[nodiscard]] ROOST_INLINE int position_of(int entry) const { return position_at(first_source(entry)); }
  [[nodiscard]] ROOST_INLINE int entry_at(int position) const { return source ? entry_of[position] : position; }

  [[nodiscard]] ROOST_INLINE double sum_of_sources(int entry) const {
    double sum = given[source[source_start[entry]]];
    for (int k = source_start[entry] + 1; k < source_start[entry + 1]; ++k) sum += given[source[k]];
    return sum;
  }
};

struct Structure {
  Csr matrix;
  int positions = 0;
  bool triangle = false;
  /// Empty where the caller's arrays were a clean CSR matrix, whose values then stand once, in `matrix`.
  Buffer<double> given;
  Buffer<int> entry_of, source_start, source;

  [[nodiscard]] bool is_mapped() const { return !source.empty(); }
  [[nodiscard]] StructureView view() const {
    return {matrix.view(),   is_mapped() ? given.data() : matrix.value.data(),
            entry_of.data(), source_start.data(),
            source.data(),   triangle};
  }
};

/// Copies and checks the caller's arrays. Throws InputError.
Structure make_structure(Context& context, const SparseArrays& arrays);

/// The structure of entries whose indices are known to be in range.
Structure assemble(Context& context, int rows, int cols, Buffer<int> row, Buffer<int> column, Buffer<double> value,
                   bool triangle);

}  // namespace roost::detail::ROOST_BACKEND
