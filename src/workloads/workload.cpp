#include "workloads/workload.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <string>

#include "workloads/numbering.hpp"

namespace roost::workloads {

namespace {

struct Traits {
  std::string_view name;
  int dimensions, full_side;
  int directions;  // how many of the directions below link a cell to a neighbour on either side
};

constexpr std::array<Traits, all_kinds.size()> traits_by_kind{
    {{"heat3d", 3, 216, 3}, {"heat2d", 2, 3163, 2}, {"mesh3d", 3, 171, 7}, {"flow3d", 3, 216, 3}}};

// The axes, then the diagonals that cut a cube into six tetrahedra.
constexpr std::array<std::array<int, 3>, 7> directions{
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}}};

constexpr double ball_contrast = 100;

const Traits& traits(Kind kind) { return traits_by_kind.at(static_cast<std::size_t>(kind)); }

[[noreturn]] void refuse_side(Kind kind, int side, const std::string& problem) {
  throw std::invalid_argument("the side of " + std::string(name(kind)) + " is " + std::to_string(side) + ", " +
                              problem);
}

}  // namespace

std::string_view name(Kind kind) { return traits(kind).name; }
int dimensions(Kind kind) { return traits(kind).dimensions; }
int full_side(Kind kind) { return traits(kind).full_side; }
int side_for(Kind kind, double rows) { return static_cast<int>(std::lround(std::pow(rows, 1.0 / dimensions(kind)))); }

int all_rows(Kind kind, int side) {
  const double rows = std::pow(side, dimensions(kind));
  if (side < 1) refuse_side(kind, side, "but must be at least 1");
  if (rows > max_matrix_size) refuse_side(kind, side, "which gives more than 2^31 rows; choose a smaller side");
  return static_cast<int>(std::lround(rows));
}

struct Workload::Ball {
  std::array<double, 3> centre;
  double radius;
};

struct Workload::Row {
  std::array<int, 2 * directions.size() + 1> column;
  std::array<double, 2 * directions.size() + 1> value;
  int size = 0;

  void insert(int new_column, double new_value) {
    int slot = size++;
    for (; slot > 0 && column[slot - 1] > new_column; --slot) {
      column[slot] = column[slot - 1];
      value[slot] = value[slot - 1];
    }
    column[slot] = new_column;
    value[slot] = new_value;
  }
};

Workload::Workload(Kind kind, int side, Numbering numbering, std::optional<Range> stretch)
    : kind_(kind), extent_{side, side, dimensions(kind) == 3 ? side : 1} {
  const int cells = all_rows(kind, side);
  const Range own = stretch.value_or(Range{0, cells});
  const auto pairs = [&](Cell d) { return 1.0 * (extent_[0] - d[0]) * (extent_[1] - d[1]) * (extent_[2] - d[2]); };
  double entries = pairs({0, 0, 0});
  for (const Cell& d : std::span(directions).first(traits(kind).directions)) {
    links_.push_back({-d[0], -d[1], -d[2]});
    links_.push_back(d);
    entries += 2 * pairs(d);
  }
  if (entries * static_cast<double>(own.length) / cells > max_matrix_size) {
    refuse_side(kind, side, "which gives more than 2^31 entries; choose a smaller side");
  }

  first_row_ = static_cast<int>(own.first);
  rhs_.resize(own.length);
  if (numbering == Numbering::random) {
    cell_of_row_ = random_order(cells);
  } else {
    const std::int64_t reach = cells / side + side + 1 + shuffle_window;
    const auto bound = [&](std::int64_t row) {
      return static_cast<int>(std::clamp<std::int64_t>(row / shuffle_window * shuffle_window, 0, cells));
    };
    base_ = bound(own.first - reach);
    const int end = bound(own.first + own.length + reach + shuffle_window);
    cell_of_row_ = kind == Kind::mesh3d ? locally_shuffled_order(base_, end) : natural_order(base_, end);
  }
  fill_cells();
  fill_pattern();
}

Workload::Cell Workload::cell_at(int index) const {
  const int line = index / extent_[0];
  return {index % extent_[0], line % extent_[1], line / extent_[1]};
}

// -1 outside the box.
int Workload::index_of(Cell cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] < 0 || cell[axis] >= extent_[axis]) return -1;
  }
  return (cell[2] * extent_[1] + cell[1]) * extent_[0] + cell[0];
}

double Workload::centre(Cell cell, int axis) const { return (cell[axis] + 0.5) / extent_[axis]; }

Workload::Ball Workload::ball_at(int step) const {
  const double angle = 0.7 * step;
  const double radius = dimensions(kind_) == 2 ? 0.04 : 0.106;
  return {{0.3 * std::cos(angle), 0.3 * std::sin(angle), 0}, step > 0 ? radius : 0};  // from the middle of the box
}

bool Workload::covers(const Ball& ball, Cell cell) const {
  double squared_distance = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double offset = centre(cell, axis) - 0.5 - ball.centre[axis];
    squared_distance += offset * offset;
  }
  return squared_distance < ball.radius * ball.radius;
}

void Workload::fill_cells() {
  using std::numbers::pi;
  std::vector<std::array<double, 3>> wave(extent_[0]);
  for (int i = 0; i < extent_[0]; ++i) {
    const Cell cell{i, i, i};
    wave[i] = {std::sin(4 * pi * centre(cell, 0)), std::sin(6 * pi * centre(cell, 1)),
               std::cos(4 * pi * centre(cell, 2))};
  }
  row_of_cell_.resize(cell_of_row_.size());
  conductivity_.resize(cell_of_row_.size());
#pragma omp parallel for
  for (int row = 0; row < rows(); ++row) rhs_[row] = noise(Noise::source, cell_of_own(row));
#pragma omp parallel for
  for (int i = 0; i < static_cast<int>(cell_of_row_.size()); ++i) {
    row_of_cell_[cell_of_row_[i] - base_] = base_ + i;
    const Cell cell = cell_at(base_ + i);
    const double smooth = wave[cell[0]][0] * wave[cell[1]][1] * wave[cell[2]][2];
    conductivity_[i] = std::pow(10.0, smooth + 0.5 * (noise(Noise::conductivity, base_ + i) - 0.5));
  }
}

void Workload::fill_pattern() {
  row_start_.resize(rhs_.size() + 1);
#pragma omp parallel for
  for (int row = 0; row < rows(); ++row) {
    const Cell cell = cell_at(cell_of_own(row));
    const auto inside = [&](Cell d) { return index_of({cell[0] + d[0], cell[1] + d[1], cell[2] + d[2]}) >= 0; };
    row_start_[row + 1] = 1 + static_cast<int>(std::ranges::count_if(links_, inside));
  }
  std::inclusive_scan(row_start_.begin(), row_start_.end(), row_start_.begin());
  column_.resize(row_start_.back());
  const Ball none = ball_at(0);
#pragma omp parallel for
  for (int row = 0; row < rows(); ++row) {
    const Row entries = assemble(row, none);
    std::copy_n(entries.column.begin(), entries.size, column_.begin() + row_start_[row]);
  }
}

// Two cells are joined by the harmonic mean of their conductivities. The walls, half a cell away, are held at zero.
Workload::Row Workload::assemble(int row, const Ball& ball) const {
  const Cell cell = cell_at(cell_of_own(row));
  const auto conductivity = [&](Cell where, int index) {
    return conductivity_[index - base_] * (ball.radius > 0 && covers(ball, where) ? ball_contrast : 1);
  };
  const double own = conductivity(cell, cell_of_own(row));
  const std::array<double, 3> velocity{-4 * (centre(cell, 1) - 0.5), 4 * (centre(cell, 0) - 0.5), 1};

  Row entries;
  double diagonal = 0;
  for (const Cell& d : links_) {
    const Cell next{cell[0] + d[0], cell[1] + d[1], cell[2] + d[2]};
    const int neighbour = index_of(next);
    double weight = 2 * own;
    if (neighbour >= 0) {
      const double other = conductivity(next, neighbour);
      weight = weight * other / (own + other);
    }
    weight /= std::abs(d[0]) + std::abs(d[1]) + std::abs(d[2]);
    if (kind_ == Kind::flow3d) weight += std::max(0.0, -std::inner_product(d.begin(), d.end(), velocity.begin(), 0.0));
    diagonal += weight;
    if (neighbour >= 0) entries.insert(row_of_cell_[neighbour - base_], -weight);
  }
  entries.insert(first_row_ + row, diagonal);
  return entries;
}

std::vector<double> Workload::values(int step) const {
  const Ball ball = ball_at(step);
  std::vector<double> result(column_.size());
#pragma omp parallel for
  for (int row = 0; row < rows(); ++row) {
    const Row entries = assemble(row, ball);
    std::copy_n(entries.value.begin(), entries.size, result.begin() + row_start_[row]);
  }
  return result;
}

// In rising order, the rows of the ball's cells and of their neighbours, with a few more.
std::vector<int> Workload::rows_near(const Ball& ball) const {
  std::vector<int> found;
  if (ball.radius == 0) return found;
  const Ball halo{ball.centre, ball.radius + 2.0 / extent_[0]};
  Cell low{};
  Cell high{};
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = 0.5 + halo.centre[axis];
    low[axis] = std::max(0, static_cast<int>((middle - halo.radius) * extent_[axis]));
    high[axis] = std::min(extent_[axis], static_cast<int>((middle + halo.radius) * extent_[axis]) + 1);
  }
  for (int z = low[2]; z < high[2]; ++z) {
    for (int y = low[1]; y < high[1]; ++y) {
      for (int x = low[0]; x < high[0]; ++x) {
        const int place = index_of({x, y, z}) - base_;
        if (place < 0 || place >= std::ssize(row_of_cell_) || !covers(halo, {x, y, z})) continue;
        const int row = row_of_cell_[place] - first_row_;
        if (row >= 0 && row < rows()) found.push_back(row);
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

Changes Workload::changes(int step) const {
  const Ball before = ball_at(step - 1);
  const Ball after = ball_at(step);
  std::vector<int> candidates;
  std::ranges::set_union(rows_near(before), rows_near(after), std::back_inserter(candidates));

  std::vector<Changes> parts(64);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t p = 0; p < parts.size(); ++p) {
    for (std::size_t i = candidates.size() * p / parts.size(); i < candidates.size() * (p + 1) / parts.size(); ++i) {
      const Row old_row = assemble(candidates[i], before);
      const Row new_row = assemble(candidates[i], after);
      for (int k = 0; k < new_row.size; ++k) {
        if (new_row.value[k] == old_row.value[k]) continue;
        parts[p].positions.push_back(row_start_[candidates[i]] + k);
        parts[p].values.push_back(new_row.value[k]);
      }
    }
  }
  Changes all;
  for (const Changes& part : parts) {
    all.positions.insert(all.positions.end(), part.positions.begin(), part.positions.end());
    all.values.insert(all.values.end(), part.values.begin(), part.values.end());
  }
  return all;
}

double Workload::residual(std::span<const double> values, std::span<const double> x) const {
  if (values.size() != column_.size() || std::ssize(x) != all_rows(kind_, extent_[0])) {
    throw std::invalid_argument("a residual takes one value for each entry, and one unknown for each row");
  }
  double r_squared = 0;
  double b_squared = 0;
#pragma omp parallel for reduction(+ : r_squared, b_squared)
  for (int row = 0; row < rows(); ++row) {
    double product = 0;
    for (int k = row_start_[row]; k < row_start_[row + 1]; ++k) product += values[k] * x[column_[k]];
    r_squared += (rhs_[row] - product) * (rhs_[row] - product);
    b_squared += rhs_[row] * rhs_[row];
  }
  return std::sqrt(r_squared / b_squared);
}

}  // namespace roost::workloads
