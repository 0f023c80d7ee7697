// Generated systems for the demo, the tests and the benchmarks: finite volumes on the unit square or cube, whose
// conductivity varies smoothly over a factor of 100, with noise on top. From step 1 on, a ball 100 times as conductive
// jumps around the box, which changes about 1% of the values.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "roost/matrix.hpp"
#include "workloads/box.hpp"

namespace roost::workloads {

enum class Kind : std::uint8_t {
  heat3d,  ///< 7-point diffusion
  heat2d,  ///< 5-point diffusion
  mesh3d,  ///< 15-point diffusion, with the numbering shuffled locally
  flow3d,  ///< upwind convection and diffusion, which is not symmetric
};

inline constexpr std::array all_kinds{Kind::heat3d, Kind::heat2d, Kind::mesh3d, Kind::flow3d};

std::string_view name(Kind kind);
int dimensions(Kind kind);
/// The cells along each side at the size that the benchmarks use.
int full_side(Kind kind);
/// The side that gives about so many rows.
int side_for(Kind kind, double rows);
/// Throws std::invalid_argument if `side` is not positive, or if the rows would not fit 32-bit indices.
int all_rows(Kind kind, int side);

enum class Numbering : std::uint8_t {
  standard,
  random,  ///< a wholly random permutation, the same in every run
};

struct Changes {
  std::vector<int> positions;
  std::vector<double> values;
};

/// One system in CSR form, with sorted rows, or the rows of one part with the whole system's columns. The parts are
/// boxes, which are numbered one after another.
class Workload {
 public:
  /// Throws std::invalid_argument if `side` is not positive, or if the entries would not fit 32-bit indices.
  Workload(Kind kind, int side, Numbering numbering = Numbering::standard, Part part = {});

  [[nodiscard]] int rows() const { return static_cast<int>(rhs_.size()); }
  [[nodiscard]] const std::vector<int>& row_start() const { return row_start_; }
  [[nodiscard]] const std::vector<int>& column() const { return column_; }
  [[nodiscard]] const std::vector<double>& rhs() const { return rhs_; }

  [[nodiscard]] std::vector<double> values(int step) const;
  /// The values that differ between `step - 1` and `step`, by rising position. The cost follows the ball's size.
  [[nodiscard]] Changes changes(int step) const;
  /// ‖b - A x‖ / ‖b‖ for the matrix with these values. `x` has the whole system's unknowns.
  [[nodiscard]] double residual(std::span<const double> values, std::span<const double> x) const;

 private:
  struct Ball;
  struct Row;

  [[nodiscard]] Cell cell_of(int row) const { return own_.cell_at(cell_of_row_[row]); }
  [[nodiscard]] double centre(Cell cell, int axis) const;
  [[nodiscard]] bool covers(const Ball& ball, Cell cell) const;
  [[nodiscard]] Ball ball_at(int step) const;
  [[nodiscard]] Row assemble(int row, const Ball& ball) const;
  [[nodiscard]] std::vector<int> rows_near(const Ball& ball) const;
  void number_cells(const Box& box, Numbering numbering);
  void fill_cells();
  void fill_pattern();

  Kind kind_;
  Box grid_, own_, reach_;            // `reach_` is the part with the cells that it is linked to
  std::vector<Cell> links_;           // the offsets of a cell's neighbours
  std::vector<int> cell_of_row_;      // within `own_`
  std::vector<int> row_of_cell_;      // for each cell of `reach_`
  std::vector<double> conductivity_;  // the same, without the ball
  std::vector<int> row_start_, column_;
  std::vector<double> rhs_;
};

}  // namespace roost::workloads
