#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "roost/arrays.hpp"
#include "roost/device.hpp"

namespace roost {

namespace detail {
class Distribution;
class MatrixCore;
}  // namespace detail

class Ranks;

/// The most rows, columns or entries that a matrix may have. Both halves of a stored triangle count.
inline constexpr std::int64_t max_matrix_size = std::numeric_limits<std::int32_t>::max() - 65536;

enum class Format : std::uint8_t { csr, csc, coo };

struct Layout {
  /// The number of columns, if the matrix is not square.
  std::int64_t cols = -1;
  /// 1 if these index arrays count from 1. Positions and coordinates in later calls always count from 0.
  int base = 0;
  /// The arrays hold one triangle of a symmetric matrix: each entry off the diagonal stands for its mirror too.
  bool triangle = false;
};

/// A sparse matrix in the caller's arrays. Entries may come in any order; repeats are summed.
struct SparseArrays {
  Format format = Format::csr;
  std::int64_t rows = 0;
  Indices row;     ///< the row starts for CSR, otherwise each entry's row
  Indices column;  ///< the column starts for CSC, otherwise each entry's column
  Values value;
  Layout layout;
};

inline SparseArrays csr(std::int64_t rows, Indices row_start, Indices column, Values value, Layout layout = {}) {
  return {Format::csr, rows, row_start, column, value, layout};
}
inline SparseArrays csc(std::int64_t rows, Indices column_start, Indices row, Values value, Layout layout = {}) {
  return {Format::csc, rows, row, column_start, value, layout};
}
inline SparseArrays coo(std::int64_t rows, Indices row, Indices column, Values value, Layout layout = {}) {
  return {Format::coo, rows, row, column, value, layout};
}

/// The positions first, first + 1, ..., first + length - 1.
struct Range {
  std::int64_t first = 0, length = 0;
};

/// `count` runs of `length` positions each, which start at first, first + stride, first + 2 stride, ...
struct Runs {
  std::int64_t first = 0, length = 0, stride = 0, count = 0;
};

/// A batch of dense blocks of `height` × `width`. Block k covers the rows `rows[k * height ...]` and the columns
/// `cols[k * width ...]`; its values follow those of block k - 1, row by row. On a stored triangle, a block that holds
/// both an entry and its mirror (as an element matrix does) must be symmetric, and the pair counts once.
struct Blocks {
  Indices rows, cols;
  int height = 0, width = 0;
};

/// Values for the caller's own kernels to write, in the device's memory. See Matrix::device_view.
struct DeviceView {
  double* value = nullptr;  ///< by position
  std::int64_t size = 0;
};

/// A matrix in host memory, with sorted rows, repeats summed and both triangles present.
struct HostCsr {
  std::int64_t rows = 0, cols = 0;
  std::vector<int> row_start, column;
  std::vector<double> value;
};

struct Norms {
  double l1 = 0, l2 = 0, max = 0;
};

/// A sparse matrix that stays on a device while its values change.
///
/// A *position* is an index into the value array that the matrix was made from. Every call copies what it needs, so
/// the caller may reuse its arrays at once. A call that throws (InputError, MemoryError) changes nothing. Where a call
/// names an entry twice, `set` keeps the last value and `add` sums them in order.
///
/// Copies of a Matrix are handles to the same data, and a Solver keeps it alive.
class Matrix {
 public:
  explicit Matrix(const SparseArrays& arrays, const Device& device = Device::best());
  /// A square matrix across ranks, which all call this together. Each gives the next rows, as CSR or COO, and may have
  /// none. Rows and columns are then always named by their global numbers, while positions and vectors are a rank's
  /// own. Updates are local calls; `multiply`, `residual_norms` and a solver's calls are made by all ranks together.
  Matrix(const SparseArrays& own_rows, const Ranks& ranks);
  Matrix(const SparseArrays& own_rows, const Ranks& ranks, const Device& device);

  /// Across ranks: the number of this rank's first row. Otherwise 0.
  [[nodiscard]] std::int64_t first_row() const;
  /// Across ranks, it counts this rank's, as `size` and `entries` do.
  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::int64_t cols() const;
  /// The length of x in `multiply`: across ranks, this rank's rows.
  [[nodiscard]] std::int64_t own_cols() const { return distribution_ ? rows() : cols(); }
  /// The number of positions.
  [[nodiscard]] std::int64_t size() const;
  /// The number of distinct entries, both triangles counted.
  [[nodiscard]] std::int64_t entries() const;
  [[nodiscard]] const Device& device() const { return device_; }

  /// By position.
  void set(Indices positions, Values values);
  void add(Indices positions, Values values);
  /// By position, with the values taken from `whole[position]`. Only those values travel.
  void set_from(Values whole, Indices positions);
  void add_from(Values whole, Indices positions);

  /// By ranges or runs of positions. `values` holds them one after another.
  void set(Range range, Values values) { set(std::span(&range, 1), values); }
  void add(Range range, Values values) { add(std::span(&range, 1), values); }
  void set(std::span<const Range> ranges, Values values);
  void add(std::span<const Range> ranges, Values values);
  void set(Runs runs, Values values);
  void add(Runs runs, Values values);

  /// By coordinate. The entries must be in the pattern. Where an entry has repeats, `set` sets their sum: the first
  /// takes the value and the others become zero.
  void set(Indices rows, Indices cols, Values values);
  void add(Indices rows, Indices cols, Values values);
  void set(const Blocks& blocks, Values values);
  void add(const Blocks& blocks, Values values);
  /// The position of each entry (of its first repeat), to reuse in `set` and `add`.
  [[nodiscard]] std::vector<int> locate(Indices rows, Indices cols) const;

  /// Replaces every value. Only those that differ count as changed.
  void assign(Values whole);
  /// Replaces the matrix by one of the same shape, matched by coordinate. Absent entries become zero. New entries get
  /// positions after the present ones, and make solvers rebuild.
  void assign(const SparseArrays& arrays);

  /// A copy of the values in the device's memory, which every update keeps current. Write to it, then name the rows
  /// written to with `touch`. It stays valid until the matrix gains entries.
  [[nodiscard]] DeviceView device_view();
  /// Takes over these rows' values from the device view. If one is not finite, the view's rows are put back.
  void touch(Indices rows);

  /// Marks the present values as the ones that `restore` returns to.
  void checkpoint();
  /// Undoes every change since the last checkpoint, bit for bit. The checkpoint stays.
  void restore();

  /// Reads every value, by position.
  void values(Output whole) const;
  [[nodiscard]] std::vector<double> values() const;
  /// Reads some values, by position or by coordinate. A coordinate outside the pattern reads as zero.
  [[nodiscard]] std::vector<double> get(Indices positions) const;
  [[nodiscard]] std::vector<double> get(Indices rows, Indices cols) const;
  [[nodiscard]] HostCsr to_csr() const;

  /// y = A x. `x` and `y` may be the same array.
  void multiply(Values x, Output y) const;
  [[nodiscard]] std::vector<double> operator*(Values x) const;
  /// The norms of b - A x, for each unknown of a node apart. An empty x stands for zero.
  [[nodiscard]] std::vector<Norms> residual_norms(Values b, Values x, int unknowns_per_node = 1) const;

 private:
  friend class Solver;
  template <class F>
  void change(F f);
  template <class Selection>
  void update(const Selection& where, Values values, bool adds);
  void update_from(Values whole, Indices positions, bool adds);

  Device device_;
  std::shared_ptr<detail::MatrixCore> core_;
  std::shared_ptr<detail::Distribution> distribution_;
};

}  // namespace roost
