// The same jobs as they are done by hand, with Thrust. Every array is on the GPU, and scratch memory comes from a pool.
#pragma once

#include <cstdint>
#include <span>

namespace roost::bench {

void sort_by_thrust(std::span<int> keys);
void search_by_thrust(std::span<const int> keys, std::span<const int> queries, std::span<int> out);
/// A prefix sum into `sums`, then a binary search for each draw.
void draw_by_thrust(std::span<const double> weights, std::span<double> sums, std::span<int> out);
void set_by_thrust(std::span<double> weights, std::span<const int> items, std::span<const double> values);
/// Sorts `items` by exponential clocks (Efraimidis and Spirakis, 2006), so that they start with the distinct draws.
void shuffle_by_thrust(std::span<const double> weights, std::span<float> clocks, std::span<int> items);

}  // namespace roost::bench
