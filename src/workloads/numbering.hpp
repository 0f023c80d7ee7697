// The noise of the workloads, and the orders in which they number their cells.
#pragma once

#include <cstdint>
#include <vector>

namespace roost::workloads {

enum class Noise : std::uint8_t { conductivity = 1, source, shuffle, permutation };

/// A number in [0, 1) that depends only on its arguments: SplitMix64 (Steele, Lea and Flood 2014) at that index.
inline double noise(Noise stream, std::uint64_t index) {
  const auto fold = [](std::uint64_t bits, int shift) { return bits ^ (bits >> shift); };
  const std::uint64_t state = ((static_cast<std::uint64_t>(stream) << 40) + index + 1) * 0x9e3779b97f4a7c15;
  const std::uint64_t bits = fold(fold(fold(state, 30) * 0xbf58476d1ce4e5b9, 27) * 0x94d049bb133111eb, 31);
  return static_cast<double>(bits >> 11) / static_cast<double>(std::uint64_t{1} << 53);
}

/// Cells are shuffled within stretches of this length.
inline constexpr int shuffle_window = 4096;

/// Each of these gives the cell of every row from `first` up to `end`, which must be the bounds of such stretches.
std::vector<int> natural_order(int first, int end);
std::vector<int> locally_shuffled_order(int first, int end);
std::vector<int> random_order(int cells);

}  // namespace roost::workloads
