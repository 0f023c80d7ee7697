// Boxes of a grid's cells, and how a grid is cut into them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace roost::workloads {

using Cell = std::array<int, 3>;

/// One of so many parts.
struct Part {
  int index = 0, count = 1;
};

/// Its cells are counted along the first axis, then the second, then the third.
struct Box {
  Cell low{}, extent{};
  int before = 0;  ///< the cells of the earlier parts

  [[nodiscard]] int size() const { return extent[0] * extent[1] * extent[2]; }

  [[nodiscard]] Cell cell_at(int index) const {
    const int line = index / extent[0];
    return {low[0] + index % extent[0], low[1] + line % extent[1], low[2] + line / extent[1]};
  }

  /// -1 outside.
  [[nodiscard]] int index_of(Cell cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] -= low[axis];
      if (cell[axis] < 0 || cell[axis] >= extent[axis]) return -1;
    }
    return (cell[2] * extent[1] + cell[1]) * extent[0] + cell[0];
  }

  /// Its cells that lie within `margin` cells of the other box.
  [[nodiscard]] Box near(const Box& other, int margin = 0) const {
    Box both;
    for (int axis = 0; axis < 3; ++axis) {
      both.low[axis] = std::max(low[axis], other.low[axis] - margin);
      const int end = std::min(low[axis] + extent[axis], other.low[axis] + other.extent[axis] + margin);
      both.extent[axis] = std::max(end - both.low[axis], 0);
    }
    return both;
  }

  /// Halving the longest side keeps parts compact, so a part's border does not grow with their number.
  [[nodiscard]] Box part(Part wanted) const {
    if (wanted.count == 1) return *this;
    const auto axis = extent.rend() - std::max_element(extent.rbegin(), extent.rend()) - 1;
    const int half = wanted.count / 2;
    Box lower = *this;
    lower.extent[axis] = static_cast<int>(std::int64_t{extent[axis]} * half / wanted.count);
    if (wanted.index < half) return lower.part({wanted.index, half});
    Box upper = *this;
    upper.low[axis] += lower.extent[axis];
    upper.extent[axis] -= lower.extent[axis];
    upper.before += lower.size();
    return upper.part({wanted.index - half, wanted.count - half});
  }
};

}  // namespace roost::workloads
