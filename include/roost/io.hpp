// Matrices and vectors in files. Link with roost::io.
//
// Readers tell the format from the content, and take gzip as well. They throw InputError, naming the file and the line
// or entry. Writers choose the format by the name's ending, and compress if that is ".gz". A file that they write
// appears whole or not at all.
//
// Functions that take `ranks` are called by all of them together. Each then holds only the rows of Ranks::share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "roost/circle.hpp"
#include "roost/matrix.hpp"
#include "roost/ranks.hpp"

namespace roost::io {

enum class Field : std::uint8_t { real, complex, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

/// As Matrix Market spells it.
std::string_view name(Field field);
std::string_view name(Symmetry symmetry);

struct MatrixHeader {
  std::string source;  ///< what error messages call it
  std::int64_t rows = 0, cols = 0;
  Field field = Field::real;
  /// Unless this is `general`, each entry off the diagonal stands for its mirror too.
  Symmetry symmetry = Symmetry::general;

  [[nodiscard]] bool is_complex() const { return field == Field::complex; }
};

/// Entries in the order of their file, counted from 0, with repeats kept.
struct MatrixData : MatrixHeader {
  std::vector<int> row, column;
  std::vector<double> real;  ///< ones for a pattern
  std::vector<double> imag;  ///< empty unless complex
};

/// Dense columns, one after another.
struct Vectors {
  std::int64_t rows = 0, cols = 0;
  std::vector<double> real;
  std::vector<double> imag;  ///< empty unless complex
};

/// Reads Matrix Market, SciPy's .npz or a dense .npy. The sizes and indices are the whole matrix's on every rank.
MatrixData read_matrix(const std::filesystem::path& path, const Ranks& ranks = {});
/// Reads columns of `rows` values from Matrix Market, .npy or plain text. A single row of that length is one column.
Vectors read_vectors(const std::filesystem::path& path, std::int64_t rows, const Ranks& ranks = {});

/// Writes Matrix Market.
void write_matrix(const std::filesystem::path& path, const MatrixData& matrix);
/// Writes ".npy", ".txt" or ".csv" if the name says so, and otherwise Matrix Market. Values read back bit for bit.
void write_vectors(const std::filesystem::path& path, const Vectors& vectors, const Ranks& ranks = {});
/// Writes bytes of 1 or 0: as a ".npy" of `bool` in rows of `cols` if the name says so, and otherwise one to a line.
void write_marks(const std::filesystem::path& path, std::span<const std::uint8_t> marks, std::int64_t cols = 1);
/// Throws now what writing to this path would throw after long work. Changes nothing.
void check_writable(const std::filesystem::path& path);

struct History {
  std::string label;
  std::vector<double> residuals;  ///< as in Report::history
};

/// Draws residuals against iterations as SVG.
void write_history_plot(const std::filesystem::path& path, std::string_view title, std::span<const History> histories);

struct FittedPoints {
  std::string label;
  int dimensions = 2;
  std::span<const double> coordinates;  ///< point by point
  CircleFit fit;
  std::span<const std::uint8_t> outliers;  ///< empty, or 1 for each point to draw as left out
};

/// Draws each set of points with its circle, and their distances against the angle, as SVG. A long set is thinned.
void write_circle_plot(const std::filesystem::path& path, std::string_view title, std::span<const FittedPoints> sets);

/// The matrix on a device. A complex one becomes its real form, with [[Re, -Im], [Im, Re]] for each entry.
Matrix to_matrix(const MatrixData& data, const Device& device = Device::best(), const Ranks& ranks = {});

/// Sets the entries that `changes` lists, in the matrix that to_matrix made from data with the header `stored`.
/// Both halves change if either has a symmetry. Of an entry listed twice, the last value counts. An entry outside the
/// pattern, or at odds with its mirror, is an InputError that counts from 1, and nothing is changed.
void apply_changes(Matrix& matrix, const MatrixHeader& stored, const MatrixData& changes, const Ranks& ranks = {});

/// Carries right-hand sides to the real system that to_matrix gives, and its solutions back. With a complex matrix
/// the two parts of each unknown lie side by side. With a real one, a complex column becomes two columns.
class RealForm {
 public:
  /// `transpose` says that the solves are with Aᵀ, as SolveOptions::transpose asks.
  RealForm(const MatrixHeader& matrix, const Vectors& b, bool transpose = false);

  [[nodiscard]] const std::vector<double>& rhs() const { return rhs_; }
  /// `x` holds the results of any number of solves with rhs(), one after another.
  [[nodiscard]] Vectors solutions(std::span<const double> x) const;

 private:
  [[nodiscard]] std::size_t place(std::size_t index, int part) const;

  std::int64_t rows_;
  bool interleaved_, complex_;
  double imag_sign_;
  std::vector<double> rhs_;
};

/// Facts about a matrix with its repeats summed and both halves present.
struct Summary {
  std::int64_t entries = 0;
  double sum_real = 0, sum_abs = 0;
  Symmetry symmetry = Symmetry::general;  ///< that which the values have exactly, whatever the file declares
};

Summary summarize(const MatrixData& data, const Device& device = Device::best());

}  // namespace roost::io
