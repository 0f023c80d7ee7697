#include "logic/cover.hpp"

#include <algorithm>
#include <list>

#include "logic/branch_and_bound.hpp"
#include "logic/local_search.hpp"
#include "roost/kernel.hpp"

namespace roost::detail::logic {

namespace {

/// A part of the chart that shares nothing with the others. One search lowers its cover, and one raises its bound.
struct Piece {
  Chart chart;
  LocalSearch local{chart};
  BranchAndBound exact{chart};
  std::vector<int> best = local.best();

  explicit Piece(Chart own) : chart(std::move(own)) {}
  [[nodiscard]] std::size_t bound() const { return exact.lower_bound(best.size()); }
};

void search(std::vector<Piece*> open, Deadline deadline) {
  constexpr std::int64_t worth_threads = 1 << 20, longest_round = 1 << 23;
  for (std::int64_t work = 1 << 12; !open.empty(); work = std::min(work + work / 2, longest_round)) {
    std::vector<std::size_t> bounds;
    bounds.reserve(open.size());
    for (const Piece* piece : open) bounds.push_back(piece->bound());
    const std::size_t tasks = 2 * open.size();
    const bool in_parallel = work * std::ssize(open) >= worth_threads;
    in_blocks(tasks, in_parallel ? 1 : tasks, [&](std::size_t task, std::size_t end) {
      for (; task < end && !deadline.passed(); ++task) {
        Piece& piece = *open[task / 2];
        if (task % 2 == 0) {
          piece.local.advance(work, bounds[task / 2]);
        } else {
          piece.exact.advance(work, piece.best, deadline);
        }
      }
    });
    for (Piece* piece : open) {
      if (piece->local.best().size() < piece->best.size()) piece->best = piece->local.best();
    }
    std::erase_if(open, [](const Piece* piece) { return piece->bound() == piece->best.size(); });
    if (deadline.passed()) return;
  }
}

}  // namespace

Cover smallest_cover(const Chart& chart, Deadline deadline) {
  Cover cover;
  std::list<Piece> pieces;
  std::vector<Piece*> open;
  {
    Reduction reduction(chart);
    reduction.review_all();
    reduction.follow_up(deadline.share(0.25, deadline.clock->seconds()));
    cover = {reduction.taken(), reduction.taken().size()};
    for (Chart& rest : reduction.rest(true)) open.push_back(&pieces.emplace_back(std::move(rest)));
  }
  search(open, deadline);
  for (const Piece& piece : pieces) {
    for (const int column : piece.best) cover.columns.push_back(piece.chart.column_origin[column]);
    cover.lower_bound += piece.bound();
  }
  return cover;
}

void cheapen(const Chart& chart, std::vector<int>& cover, const std::function<int(int)>& cost) {
  std::vector<int> times_covered(chart.rows.count());
  const auto count = [&](int column, int change) {
    for (const int row : chart.columns[column]) times_covered[row] += change;
  };
  for (const int column : cover) count(column, 1);
  std::vector<int> own;
  for (int& column : cover) {
    count(column, -1);
    own.clear();
    std::ranges::copy_if(chart.columns[column], std::back_inserter(own),
                         [&](int row) { return times_covered[row] == 0; });
    if (own.empty()) {
      column = -1;
      continue;
    }
    int least = cost(column);
    for (const int rival : chart.rows[std::ranges::min(own, {}, [&](int row) { return chart.rows.length(row); })]) {
      if (cost(rival) >= least || !std::ranges::includes(chart.columns[rival], own)) continue;
      least = cost(column = rival);
    }
    count(column, 1);
  }
  std::erase(cover, -1);
}

}  // namespace roost::detail::logic
