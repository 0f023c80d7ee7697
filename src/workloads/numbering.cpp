#include "workloads/numbering.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace roost::workloads {

std::vector<int> natural_order(int first, int end) {
  std::vector<int> order(end - first);
  std::iota(order.begin(), order.end(), first);
  return order;
}

std::vector<int> locally_shuffled_order(int first, int end) {
  std::vector<int> order(end - first);
#pragma omp parallel for
  for (int start = first; start < end; start += shuffle_window) {
    std::vector<std::pair<double, int>> keyed(std::min(shuffle_window, end - start));
    for (int cell = start; auto& item : keyed) {
      item = {noise(Noise::shuffle, cell), cell};
      ++cell;
    }
    std::ranges::sort(keyed);
    std::ranges::transform(keyed, order.begin() + (start - first), &std::pair<double, int>::second);
  }
  return order;
}

// A Feistel network with cycle walking (Black and Rogaway 2002) places each row without looking at any other.
std::vector<int> random_order(int cells) {
  const int half_bits = (static_cast<int>(std::bit_width(static_cast<unsigned>(cells))) + 1) / 2;
  const std::uint64_t half_range = std::uint64_t{1} << half_bits;
  const auto scramble = [=](std::uint64_t index) {
    std::uint64_t high = index >> half_bits;
    std::uint64_t low = index & (half_range - 1);
    for (std::uint64_t round = 0; round < 6; ++round) {
      const double key = noise(Noise::permutation, (round << 32) + low) * static_cast<double>(half_range);
      high = std::exchange(low, high ^ static_cast<std::uint64_t>(key));
    }
    return (high << half_bits) + low;
  };
  std::vector<int> order(cells);
#pragma omp parallel for
  for (int row = 0; row < cells; ++row) {
    std::uint64_t cell = scramble(row);
    while (cell >= order.size()) cell = scramble(cell);
    order[row] = static_cast<int>(cell);
  }
  return order;
}

}  // namespace roost::workloads
