// Searches the input space by splitting it on one input after another. Outputs play no part: callers pick the terms.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>

#include "logic/cube_bits.hpp"
#include "logic/deadline.hpp"

namespace roost::detail::logic {

/// The points that lie in a term of each list that `within` has, and in no term of `except`.
struct Points {
  std::array<std::optional<Terms>, 2> within;
  std::array<Terms, 2> except;
};

class Walk {
 public:
  /// Its searches throw OutOfTime.
  Walk(const Layout& layout, Deadline deadline);

  /// A cube of such points inside `region`, or null if there is none. It serves no output, and lasts until the next
  /// call.
  const Word* find(const Word* region, const Points& points);

  /// Is given the columns that hold some point. Returns a cube whose points need no more rows, or null.
  using RowSink = std::function<const Word*(Terms columns)>;
  /// Reports rows such that each point's columns include a whole row, unless the point lies in a `settled` cube.
  /// With `sketch`, it reports just one small row for each term of `points.within`.
  void rows(const Points& points, Terms columns, TermList settled, const RowSink& sink, bool sketch);

  /// The terms that were looked at so far.
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  /// The terms that meet a region without holding all of it. A list of `within` is gone once one of its terms does.
  struct View {
    Points points;
    Terms columns, settled;
    std::size_t settled_seen = 0;  ///< later items of settled_ are not in `settled` yet
  };
  struct Level {
    Cube region, against;  ///< `against` has the literals that contradict the region
    std::array<TermList, 2> within;
    TermList except, columns, settled;
  };

  // These return true if the search is over.
  bool start(const Word* region, const View& view);
  bool visit(std::size_t depth, const View& from);
  bool descend(std::size_t depth, const Word* literals, const View& view);
  bool descend_to(std::size_t depth, int literal, const View& view);
  bool divide(std::size_t depth, const View& view, int list);
  bool settle(std::size_t depth, const View& view);

  Level& level(std::size_t depth);
  template <class Holds>
  bool keep(const Level& at, Terms from, TermList& to, std::size_t& size, Holds holds);
  int weigh(const Level& at, Terms terms, float scale);

  const Layout& layout_;
  Deadline deadline_;
  std::deque<Level> levels_;
  std::vector<float> weight_;  ///< by literal
  Cube literals_, seen_;
  TermList holding_, settled_;
  const RowSink* sink_ = nullptr;
  bool sketch_ = false;
  const Word* found_ = nullptr;
  std::int64_t work_ = 0, next_check_;
};

}  // namespace roost::detail::logic
