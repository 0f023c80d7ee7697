#include "logic/local_search.hpp"

#include <algorithm>
#include <utility>

namespace roost::detail::logic {

void LocalSearch::Members::insert(int item) {
  place[item] = static_cast<int>(list.size());
  list.push_back(item);
}

void LocalSearch::Members::erase(int item) {
  place[list.back()] = place[item];
  list[place[item]] = list.back();
  list.pop_back();
  place[item] = -1;
}

LocalSearch::LocalSearch(const Chart& chart)
    : chart_(chart), rows_(chart.rows.count()), columns_(chart.columns.count()) {
  open_.place.resize(rows_.size());
  chosen_.place.assign(columns_.size(), -1);
  for (int row = 0; row < chart.rows.count(); ++row) open_.insert(row);
  // Worths only fall, so a column is filed again when its turn comes too early.
  std::vector<std::vector<int>> by_worth;
  for (int column = 0; column < chart.columns.count(); ++column) {
    const std::size_t worth = columns_[column].worth = chart.columns.length(column);
    if (by_worth.size() <= worth) by_worth.resize(worth + 1);
    by_worth[worth].push_back(column);
  }
  for (; by_worth.size() > 1; by_worth.pop_back()) {
    for (const int column : by_worth.back()) {
      const std::size_t worth = columns_[column].worth;
      if (worth + 1 == by_worth.size()) {
        add(column);
      } else if (worth > 0) {
        by_worth[worth].push_back(column);
      }
    }
  }
  for (const int column : std::vector(chosen_.list)) {
    if (columns_[column].worth == 0) remove(column);
  }
  best_ = chosen_.list;
}

void LocalSearch::add(int column) {
  chosen_.insert(column);
  weakened_.clear();
  const std::int64_t worth = columns_[column].worth;
  for (const int index : chart_.columns[column]) {
    Row& row = rows_[index];
    if (row.chosen == 0) {
      open_.erase(index);
      for (const int other : chart_.rows[index]) columns_[other].worth -= row.weight;
      work_ += chart_.rows.length(index);
    } else if (row.chosen == 1) {
      columns_[row.owners].worth -= row.weight;
      weakened_.push_back(row.owners);
    }
    ++row.chosen;
    row.owners ^= column;
  }
  columns_[column] = {worth, step_};
  work_ += 2 * chart_.columns.length(column);
}

void LocalSearch::remove(int column) {
  chosen_.erase(column);
  const std::int64_t worth = columns_[column].worth;
  for (const int index : chart_.columns[column]) {
    Row& row = rows_[index];
    --row.chosen;
    row.owners ^= column;
    if (row.chosen == 0) {
      open_.insert(index);
      for (const int other : chart_.rows[index]) columns_[other].worth += row.weight;
      work_ += chart_.rows.length(index);
    } else if (row.chosen == 1) {
      columns_[row.owners].worth += row.weight;
    }
  }
  columns_[column] = {worth, step_};
  work_ += 2 * chart_.columns.length(column);
}

/// The chosen column of least worth, the oldest among equals. Of many, it looks at a sample and at those that the last
/// addition weakened.
int LocalSearch::cheapest(int spared) {
  const std::vector<int>& chosen = chosen_.list;
  // One number that orders them, so that no branch is needed. Ages that wrap round only change the order of equals.
  constexpr int place_bits = 9, age_bits = 25;
  constexpr std::int64_t most_worth = (std::int64_t{1} << (63 - place_bits - age_bits)) - 1;
  const auto rank = [&](int column) {
    const auto [worth, moved] = columns_[column];
    return (std::min(worth, most_worth) << age_bits | (moved & ((1 << age_bits) - 1))) << place_bits;
  };
  const std::int64_t worth = spared < 0 ? 0 : std::exchange(columns_[spared].worth, most_worth);
  const auto count = static_cast<int>(chosen.size());
  const int sample = std::min(count, 256);
  const int first = sample == count ? 0 : static_cast<int>(random_() % count);
  const int unwrapped = std::min(sample, count - first);
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (int k = 0; k < unwrapped; ++k) least = std::min(least, rank(chosen[first + k]) | k);
  for (int k = unwrapped; k < sample; ++k) least = std::min(least, rank(chosen[k - unwrapped]) | k);
  int best = chosen[(first + least % (1 << place_bits)) % count];
  for (const int column : weakened_) {
    if (sample < count && chosen_.place[column] >= 0 && rank(column) < rank(best)) best = column;
  }
  if (spared >= 0) columns_[spared].worth = worth;
  work_ += sample;
  return best;
}

/// The row's column of most worth, the oldest among equals, but not one that has just left.
int LocalSearch::richest(int row) {
  const std::int64_t recently = step_ - 1 - static_cast<int>(random_() % 3);
  work_ += chart_.rows.length(row);
  return std::ranges::max(chart_.rows[row], {}, [&](int index) {
    const Column& column = columns_[index];
    return std::pair(column.moved < recently ? column.worth : 0, -column.moved);
  });
}

void LocalSearch::advance(std::int64_t work, std::size_t enough) {
  for (work_ = 0; work_ < work && best_.size() > std::max<std::size_t>(enough, 1); work_ += 32) {
    ++step_;
    if (open_.list.empty()) {
      if (chosen_.list.size() < best_.size()) best_ = chosen_.list;
      work_ += std::ssize(best_) / 16;
      remove(cheapest(-1));
      continue;
    }
    remove(cheapest(newest_));
    newest_ = richest(open_.list[random_() % open_.list.size()]);
    add(newest_);
    for (const int row : open_.list) {
      ++rows_[row].weight;
      for (const int column : chart_.rows[row]) ++columns_[column].worth;
      work_ += chart_.rows.length(row);
    }
  }
}

}  // namespace roost::detail::logic
