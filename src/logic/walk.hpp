// Searches the input space by splitting it on one input after another. Outputs play no part: callers pick the terms.
#pragma once

#include <array>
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
  const Word* find(const Word* region, const Points& points) { return search(region, points, false); }
  /// The same without turning back, so null proves nothing.
  const Word* guess(const Word* region, const Points& points) { return search(region, points, true); }

  /// Is given the columns that hold some point. Returns a cube whose points need no more rows, or null.
  using RowSink = std::function<const Word*(Terms columns)>;
  /// Reports rows such that each point's columns include a whole row, unless the point lies in a `settled` cube.
  /// With `sketch`, it reports just one small row for each term of `points.within`.
  void rows(const Points& points, Terms columns, Terms settled, const RowSink& sink, bool sketch);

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
    Cube region;
    TermList kept;  ///< room for the lists of its view
  };

  const Word* search(const Word* region, const Points& points, bool sketch);

  // These return true if the search is over.
  bool start(const Word* region, const View& view);
  bool visit(std::size_t depth, const View& from);
  bool descend(std::size_t depth, const Word* literals, const View& view);
  bool descend_to(std::size_t depth, int literal, const View& view);
  bool divide(std::size_t depth, const View& view, int list);
  bool settle(std::size_t depth, const View& view);

  Word* region_at(std::size_t depth);
  template <class Holds>
  bool keep(const Word* region, Terms from, const Word**& to, Holds holds);
  void survey(const Word* region, Terms terms);
  void weigh(const Word* region, Terms terms, float scale);

  const Layout& layout_;
  int words_;  ///< those that hold inputs
  Deadline deadline_;
  std::vector<Level> levels_;
  std::vector<float> weight_;  ///< by literal
  Cube literals_, seen_;
  Cube against_;  ///< the literals that contradict the region being visited
  TermList holding_, settled_;
  const RowSink* sink_ = nullptr;
  bool sketch_ = false;
  const Word* found_ = nullptr;
  std::int64_t work_ = 0, next_check_;
};

}  // namespace roost::detail::logic
