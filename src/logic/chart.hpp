// The covering problem: choose the fewest columns such that each row has one of them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "logic/deadline.hpp"

namespace roost::detail::logic {

/// Rows as lists of columns, or columns as lists of rows. Each list rises.
struct Lines {
  std::vector<int> start{0}, item;

  [[nodiscard]] int count() const { return static_cast<int>(start.size()) - 1; }
  [[nodiscard]] int length(int line) const { return start[line + 1] - start[line]; }
  std::span<const int> operator[](int line) const { return {item.data() + start[line], item.data() + start[line + 1]}; }
  /// Ends the line that the items since the last call make.
  void close() { start.push_back(static_cast<int>(item.size())); }
  [[nodiscard]] Lines transposed(int crossing) const;
};

struct Chart {
  Lines rows, columns;
  std::vector<int> row_origin, column_origin;  ///< their numbers in the chart that this one was cut from

  [[nodiscard]] std::int64_t entries() const { return std::ssize(rows.item); }
};

/// Takes decisions about columns, and follows them up: a row's last column is taken, a row that holds all of another
/// goes, and so does a column whose rows another has too. Some smallest cover always remains.
class Reduction {
 public:
  explicit Reduction(const Chart& chart);

  /// For a chart that has not been reduced before.
  void review_all();
  void take(int chosen);
  void drop(int dropped);
  /// False if a row has no column left. At the deadline it leaves the rest undone.
  bool follow_up(Deadline deadline);

  [[nodiscard]] const std::vector<int>& taken() const { return taken_; }
  /// What is left, as no chart or one, or with `apart` as charts that share no row or column.
  [[nodiscard]] std::vector<Chart> rest(bool apart) const;

 private:
  enum Kind : std::uint8_t { row, column };
  struct State {
    const Lines* lines;
    std::vector<int> size;              ///< of what is left of each line, or -1 once it is gone
    std::vector<std::uint64_t> digest;  ///< has a bit for each item that is left, and maybe more
    std::vector<bool> waits;
    std::vector<int> waiting;  ///< lines that have shrunk
  };

  void remove(Kind kind, int line);
  bool holds_all_left(std::span<const int> line);
  void review(Kind kind, int line);
  [[nodiscard]] std::vector<int> label_pieces(int& pieces) const;

  std::array<State, 2> state_;
  std::vector<int> taken_, short_rows_;
  std::vector<int> left_;  ///< of the line under review
  std::vector<std::uint8_t> is_left_;
};

}  // namespace roost::detail::logic
