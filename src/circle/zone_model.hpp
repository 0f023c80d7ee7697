// A linear model of how the farthest and the nearest of a few points change as a centre moves, and its best move.
#pragma once

#include "circle/points.hpp"

namespace roost::detail::circle {

/// The points that have been the farthest from some centre, or the nearest to one.
class Contacts {
 public:
  static constexpr int room = 10;

  /// False if the point is known. When there is no room, the one that has gone longest without mattering gives way.
  ROOST_KERNEL bool add(const Vector<2>& point, int time) {
    int place = size_ < room ? size_ : 0;
    for (int k = 0; k < size_; ++k) {
      if (point[0] == point_[k][0] && point[1] == point_[k][1]) return false;
      if (size_ == room && mattered_[k] < mattered_[place]) place = k;
    }
    size_ = larger(size_, place + 1);
    point_[place] = point;
    mattered_[place] = time;
    return true;
  }
  /// The three that are nearest to a centre, anticlockwise.
  ROOST_KERNEL void nearest_three(const Vector<2>& center, Vector<2> (&three)[3]) const {
    double square[3] = {huge, huge, huge};
    for (Vector<2>& point : three) point = point_[0];
    for (int k = 0; k < size_; ++k) {
      const int farthest = square[0] >= larger(square[1], square[2]) ? 0 : square[1] >= square[2] ? 1 : 2;
      const double own = dot(point_[k] - center, point_[k] - center);
      if (own >= square[farthest]) continue;
      square[farthest] = own;
      three[farthest] = point_[k];
    }
    const Vector<2> second = three[1], a = second - three[0], b = three[2] - three[0];
    if (a[0] * b[1] >= a[1] * b[0]) return;
    three[1] = three[2];
    three[2] = second;
  }
  ROOST_KERNEL void note_use(int k, int time) { mattered_[k] = time; }
  [[nodiscard]] ROOST_KERNEL int size() const { return size_; }
  ROOST_KERNEL const Vector<2>& operator[](int k) const { return point_[k]; }

 private:
  Vector<2> point_[room];
  int mattered_[room] = {};
  int size_ = 0;
};

struct Move {
  Vector<2> step;
  double width;  ///< the farthest distance less the nearest, as the model predicts it
};

/// Minimises the width over steps of at most `reach` along each axis, by the dual simplex method. With no outer
/// contacts the farthest distance counts as zero. The unknowns are the step and the changes to both distances, in units
/// of `reach`.
ROOST_KERNEL inline Move best_move(Contacts (&contacts)[2], const Vector<2>& center, double reach, int time) {
  // Each demands dot(full(), x) >= least. The four bounds on the step come first, then the contacts of each side.
  struct Row {
    Vector<2> slope;
    double least;
    int side;
    [[nodiscard]] ROOST_KERNEL Vector<4> full() const {
      return {slope[0], slope[1], side == 0 ? 1.0 : 0, side == 1 ? 1.0 : 0};
    }
  } row[4 + 2 * Contacts::room];
  int rows = 0, basis[4];
  for (; rows < 4; ++rows)
    row[rows] = {Vector<2>::each([&](int axis) { return axis == rows / 2 ? 1 - rows % 2 * 2 : 0; }), -1, -1};
  int first_of[2];
  double width = 0;
  ROOST_UNROLL
  for (int side = 0; side < 2; ++side) {
    const double sign = side == 0 ? 1 : -1;
    first_of[side] = basis[2 + side] = rows;
    for (int k = 0; k < contacts[side].size(); ++k, ++rows) {
      const Vector<2> ray = contacts[side][k] - center;
      const double length = std::sqrt(dot(ray, ray));
      row[rows] = {(length > 0 ? sign * inverse(length) : 0) * ray, sign * length, side};
      if (row[rows].least > row[basis[2 + side]].least) basis[2 + side] = rows;
    }
    if (rows == first_of[side]) row[rows++] = {{}, 0, side};
    const double extreme = row[basis[2 + side]].least, unit = inverse(reach);
    for (int k = first_of[side]; k < rows; ++k) row[k].least = (row[k].least - extreme) * unit;
    width += extreme;
  }

  // Start from the extreme contacts and the corner that they pull towards. `column` is the inverse of the basis's rows.
  Vector<4> column[4] = {{}, {}, {0, 0, 1, 0}, {0, 0, 0, 1}};
  ROOST_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const double outer = row[basis[2]].slope[axis], inner = row[basis[3]].slope[axis],
                 sign = outer + inner > 0 ? -1 : 1;
    basis[axis] = 2 * axis + (sign < 0 ? 1 : 0);
    column[axis] = {0, 0, -sign * outer, -sign * inner};
    column[axis][axis] = sign;
  }
  Vector<4> x{};
  for (int pivots = 0; pivots < 60; ++pivots) {
    x = {};
    ROOST_UNROLL
    for (int j = 0; j < 4; ++j) x += row[basis[j]].least * column[j];
    int entering = -1, leaving = -1;
    double worst = 1e-14, least_ratio = huge;
    for (int k = 0; k < rows; ++k) {
      const double violation = row[k].least - dot(row[k].full(), x);
      if (violation <= worst || k == basis[0] || k == basis[1] || k == basis[2] || k == basis[3]) continue;
      worst = violation;
      entering = k;
    }
    if (entering < 0) break;
    const Vector<4> share = Vector<4>::each([&](int j) { return dot(row[entering].full(), column[j]); });
    Vector<4> pivot{};
    ROOST_UNROLL
    for (int j = 0; j < 4; ++j) {
      const double multiplier = larger(column[j][2] + column[j][3], 1e-15);
      if (share[j] <= 1e-13 || multiplier >= least_ratio * share[j]) continue;
      least_ratio = multiplier * inverse(share[j]);
      pivot = inverse(share[j]) * column[j];
      leaving = j;
    }
    if (leaving < 0) break;
    ROOST_UNROLL
    for (int j = 0; j < 4; ++j) {
      column[j] = j == leaving ? pivot : column[j] - share[j] * pivot;
      basis[j] = j == leaving ? entering : basis[j];
    }
  }
  ROOST_UNROLL
  for (const int k : basis) {
    if (const int side = row[k].side; side >= 0)
      contacts[side].note_use(k - (side == 0 ? first_of[0] : first_of[1]), time);
  }
  return {{reach * x[0], reach * x[1]}, width + reach * (x[2] + x[3])};
}

}  // namespace roost::detail::circle
