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

Workload::Workload(Kind kind, int side, Numbering numbering, Part part)
    : kind_(kind), grid_{.extent = {side, side, dimensions(kind) == 3 ? side : 1}} {
  all_rows(kind, side);  // which refuses a bad side
  own_ = grid_.part(part);
  reach_ = grid_.near(own_, 1);
  const auto pairs = [&](Cell d) {
    return 1.0 * (own_.extent[0] - d[0]) * (own_.extent[1] - d[1]) * (own_.extent[2] - d[2]);
  };
  double entries = pairs({0, 0, 0});
  for (const Cell& d : std::span(directions).first(traits(kind).directions)) {
    links_.push_back({-d[0], -d[1], -d[2]});
    links_.push_back(d);
    entries += 2 * pairs(d);
  }
  if (entries > max_matrix_size) refuse_side(kind, side, "which gives more than 2^31 entries; choose a smaller side");

  row_of_cell_.resize(reach_.size());
  for (int other = 0; other < part.count; ++other) number_cells(grid_.part({other, part.count}), numbering);
  fill_cells();
  fill_pattern();
}

void Workload::number_cells(const Box& box, Numbering numbering) {
  const Box wanted = box.near(reach_);
  if (wanted.size() == 0) return;
  const auto window = [&](int k) { return box.index_of(wanted.cell_at(k)) / shuffle_window * shuffle_window; };
  const int first = numbering == Numbering::random ? 0 : window(0);
  const int last = window(wanted.size() - 1);
  const int end = last + std::min(shuffle_window, box.size() - last);
  std::vector<int> order = numbering == Numbering::random ? random_order(box.size())
                           : kind_ == Kind::mesh3d        ? locally_shuffled_order(first, end)
                                                          : natural_order(first, end);
#pragma omp parallel for
  for (int k = 0; k < static_cast<int>(order.size()); ++k) {
    const int place = reach_.index_of(box.cell_at(order[k]));
    if (place >= 0) row_of_cell_[place] = box.before + first + k;
  }
  if (own_.index_of(box.low) == 0) cell_of_row_ = std::move(order);
}

double Workload::centre(Cell cell, int axis) const { return (cell[axis] + 0.5) / grid_.extent[axis]; }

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
  std::vector<std::array<double, 3>> wave(grid_.extent[0]);
  for (int i = 0; i < grid_.extent[0]; ++i) {
    const Cell cell{i, i, i};
    wave[i] = {std::sin(4 * pi * centre(cell, 0)), std::sin(6 * pi * centre(cell, 1)),
               std::cos(4 * pi * centre(cell, 2))};
  }
  rhs_.resize(own_.size());
  conductivity_.resize(reach_.size());
#pragma omp parallel for
  for (int row = 0; row < rows(); ++row) rhs_[row] = noise(Noise::source, grid_.index_of(cell_of(row)));
#pragma omp parallel for
  for (int i = 0; i < reach_.size(); ++i) {
    const Cell cell = reach_.cell_at(i);
    const double smooth = wave[cell[0]][0] * wave[cell[1]][1] * wave[cell[2]][2];
    conductivity_[i] = std::pow(10.0, smooth + 0.5 * (noise(Noise::conductivity, grid_.index_of(cell)) - 0.5));
  }
}

void Workload::fill_pattern() {
  row_start_.resize(rhs_.size() + 1);
#pragma omp parallel for
  for (int row = 0; row < rows(); ++row) {
    const Cell cell = cell_of(row);
    const auto inside = [&](Cell d) { return grid_.index_of({cell[0] + d[0], cell[1] + d[1], cell[2] + d[2]}) >= 0; };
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
  const Cell cell = cell_of(row);
  const auto conductivity = [&](Cell where, int index) {
    return conductivity_[index] * (ball.radius > 0 && covers(ball, where) ? ball_contrast : 1);
  };
  const double own = conductivity(cell, reach_.index_of(cell));
  const std::array<double, 3> velocity{-4 * (centre(cell, 1) - 0.5), 4 * (centre(cell, 0) - 0.5), 1};

  Row entries;
  double diagonal = 0;
  for (const Cell& d : links_) {
    const Cell next{cell[0] + d[0], cell[1] + d[1], cell[2] + d[2]};
    const int neighbour = reach_.index_of(next);
    double weight = 2 * own;
    if (neighbour >= 0) {
      const double other = conductivity(next, neighbour);
      weight = weight * other / (own + other);
    }
    weight /= std::abs(d[0]) + std::abs(d[1]) + std::abs(d[2]);
    if (kind_ == Kind::flow3d) weight += std::max(0.0, -std::inner_product(d.begin(), d.end(), velocity.begin(), 0.0));
    diagonal += weight;
    if (neighbour >= 0) entries.insert(row_of_cell_[neighbour], -weight);
  }
  entries.insert(own_.before + row, diagonal);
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
  const Ball halo{ball.centre, ball.radius + 2.0 / grid_.extent[0]};
  Box around;
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = 0.5 + halo.centre[axis];
    around.low[axis] = static_cast<int>((middle - halo.radius) * grid_.extent[axis]);
    around.extent[axis] = static_cast<int>((middle + halo.radius) * grid_.extent[axis]) + 1 - around.low[axis];
  }
  around = own_.near(around);
  for (int k = 0; k < around.size(); ++k) {
    const Cell cell = around.cell_at(k);
    if (covers(halo, cell)) found.push_back(row_of_cell_[reach_.index_of(cell)] - own_.before);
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
  if (values.size() != column_.size() || std::ssize(x) != grid_.size()) {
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
