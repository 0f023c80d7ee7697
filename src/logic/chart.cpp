#include "logic/chart.hpp"

#include <algorithm>
#include <numeric>

namespace roost::detail::logic {

namespace {
std::uint64_t digest_bit(int item) { return std::uint64_t{1} << (static_cast<std::uint32_t>(item) * 0x9e3779b1 >> 26); }
}  // namespace

Lines Lines::transposed(int crossing) const {
  Lines result{std::vector<int>(crossing + 2), std::vector<int>(item.size())};
  for (const int other : item) ++result.start[other + 2];
  std::partial_sum(result.start.begin(), result.start.end(), result.start.begin());
  for (int line = 0; line < count(); ++line) {
    for (const int other : (*this)[line]) result.item[result.start[other + 1]++] = line;
  }
  result.start.pop_back();
  return result;
}

Reduction::Reduction(const Chart& chart) : state_{{{&chart.rows}, {&chart.columns}}} {
  for (State& state : state_) {
    const int count = state.lines->count();
    state.size.resize(count);
    state.digest.resize(count);
    state.waits.resize(count);
    for (int line = 0; line < count; ++line) {
      state.size[line] = state.lines->length(line);
      for (const int item : (*state.lines)[line]) state.digest[line] |= digest_bit(item);
    }
  }
}

void Reduction::review_all() {
  for (State& state : state_) {
    state.waiting.resize(state.size.size());
    std::iota(state.waiting.rbegin(), state.waiting.rend(), 0);
    state.waits.assign(state.size.size(), true);
  }
  for (const int line : state_[row].waiting) {
    if (state_[row].size[line] <= 1) short_rows_.push_back(line);
  }
}

void Reduction::remove(Kind kind, int line) {
  State& own = state_[kind];
  State& other = state_[1 - kind];
  if (own.size[line] < 0) return;
  own.size[line] = -1;
  for (const int item : (*own.lines)[line]) {
    if (other.size[item] < 0) continue;
    if (--other.size[item] <= 1 && kind == column) short_rows_.push_back(item);
    if (!other.waits[item]) other.waiting.push_back(item);
    other.waits[item] = true;
  }
}

void Reduction::take(int chosen) {
  taken_.push_back(chosen);
  for (const int line : (*state_[column].lines)[chosen]) remove(row, line);
  remove(column, chosen);
}

void Reduction::drop(int dropped) { remove(column, dropped); }

/// Long lines fill their digests, and merging two of them is slow. Most fail a probe, and the others are counted.
bool Reduction::holds_all_left(std::span<const int> line) {
  if (line.size() < 32) return std::ranges::includes(line, left_);
  for (const int probe : {left_.back(), left_[left_.size() / 2], left_.front()}) {
    if (!std::ranges::binary_search(line, probe)) return false;
  }
  is_left_.resize(std::max(state_[row].size.size(), state_[column].size.size()));
  for (const int item : left_) is_left_[item] = 1;
  std::size_t shared = 0;
  for (const int item : line) shared += is_left_[item];
  for (const int item : left_) is_left_[item] = 0;
  return shared == left_.size();
}

/// Looks for the lines that hold all of this one. They all cross the shortest line that this one crosses.
void Reduction::review(Kind kind, int line) {
  State& own = state_[kind];
  const State& other = state_[1 - kind];
  if (own.size[line] <= 0) return remove(kind, line);
  std::uint64_t digest = 0;
  const std::span<const int> items = (*own.lines)[line];
  left_.resize(own.size[line] + 1);
  std::size_t count = 0;
  for (const int item : items) {
    left_[count] = item;
    count += other.size[item] >= 0 ? 1 : 0;
  }
  left_.pop_back();
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const int item : left_) {
    digest |= digest_bit(item);
    least = std::min(least, std::int64_t{other.size[item]} << 32 | item);
  }
  const auto shortest = static_cast<int>(least & std::numeric_limits<int>::max());
  own.digest[line] = digest;
  for (const int rival : (*other.lines)[shortest]) {
    if ((digest & ~own.digest[rival]) != 0 || rival == line || own.size[rival] < own.size[line]) continue;
    if (!holds_all_left((*own.lines)[rival])) continue;
    if (kind == column) return remove(column, line);
    remove(row, rival);
  }
}

bool Reduction::follow_up(Deadline deadline) {
  Kind kind = row;
  for (std::size_t step = 1;; ++step) {
    while (!short_rows_.empty()) {
      const int line = short_rows_.back();
      short_rows_.pop_back();
      if (state_[row].size[line] == 0) return false;
      if (state_[row].size[line] < 0) continue;
      take(*std::ranges::find_if((*state_[row].lines)[line], [&](int item) { return state_[column].size[item] >= 0; }));
    }
    if (state_[kind].waiting.empty()) kind = kind == row ? column : row;
    State& state = state_[kind];
    if (state.waiting.empty() || (step % 1024 == 0 && deadline.passed())) return true;
    const int line = state.waiting.back();
    state.waiting.pop_back();
    state.waits[line] = false;
    review(kind, line);
  }
}

/// For each row that is left, the number of its piece.
std::vector<int> Reduction::label_pieces(int& pieces) const {
  const auto& [rows, columns] = state_;
  std::vector<int> parent(rows.size.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int line) {
    while (parent[line] != line) line = parent[line] = parent[parent[line]];
    return line;
  };
  for (int line = 0; line < columns.lines->count(); ++line) {
    if (columns.size[line] < 2) continue;
    int first = -1;
    for (const int item : (*columns.lines)[line]) {
      if (rows.size[item] < 0) continue;
      const int own = root(item);
      if (first >= 0) parent[std::max(first, own)] = std::min(first, own);
      first = first < 0 ? own : std::min(first, own);
    }
  }
  // A parent comes before its children, so it has its piece's number by then.
  pieces = 0;
  for (int line = 0; line < rows.lines->count(); ++line) {
    if (rows.size[line] >= 0) parent[line] = parent[line] == line ? pieces++ : parent[parent[line]];
  }
  return parent;
}

std::vector<Chart> Reduction::rest(bool apart) const {
  const auto& [rows, columns] = state_;
  int pieces = std::ranges::any_of(rows.size, [](int size) { return size >= 0; }) ? 1 : 0;
  const std::vector<int> piece = apart ? label_pieces(pieces) : std::vector<int>(rows.size.size());
  std::vector<Chart> charts(pieces);
  std::vector<int> renumbered(rows.size.size(), -1);
  for (int line = 0; line < rows.lines->count(); ++line) {
    if (rows.size[line] < 0) continue;
    std::vector<int>& origin = charts[piece[line]].row_origin;
    renumbered[line] = static_cast<int>(origin.size());
    origin.push_back(line);
  }
  for (int line = 0; line < columns.lines->count(); ++line) {
    if (columns.size[line] <= 0) continue;
    Chart* chart = nullptr;
    for (const int item : (*columns.lines)[line]) {
      if (renumbered[item] < 0) continue;
      if (chart == nullptr) chart = &charts[piece[item]];
      chart->columns.item.push_back(renumbered[item]);
    }
    chart->columns.close();
    chart->column_origin.push_back(line);
  }
  for (Chart& chart : charts) chart.rows = chart.columns.transposed(static_cast<int>(chart.row_origin.size()));
  return charts;
}

}  // namespace roost::detail::logic
