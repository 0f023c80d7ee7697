// Fits a search index to the spread of its keys, from a sample of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "roost/search.cuh"

namespace roost::detail {

/// The sample holds the first key, the last, and those that cut them into this many parts of equal count.
inline constexpr int sample_parts = 256;

/// The steps that a query would take with this many segments, each step of a bisection among keys counted as one.
template <class T>
double cost_with(int segments, const std::vector<T>& sample, double buckets) {
  const int parts = sample_parts / segments;
  double crowding = 0;
  double widest = 0;
  for (int part = 0; part < sample_parts; ++part) {
    const int first = part / parts * parts;
    const double width = distance_up(sample[first], sample[first + parts]);
    const double share = width > 0 && std::isfinite(width) ? distance_up(sample[part], sample[part + 1]) / width : 0;
    crowding += share * parts >= 1 ? 0 : std::min(-std::log2(share * parts), 20.0);
    widest = std::max(widest, share);
  }
  // One team fills in a run of empty buckets.
  const double longest_run = widest * buckets / segments;
  return 0.25 * std::log2(segments) + crowding / sample_parts + longest_run / (1 << 18);
}

/// Segments within each of which the keys are spread about evenly.
template <class T>
std::vector<typename SearchView<T>::Segment> fit_segments(const std::vector<T>& sample, int buckets) {
  int best = 1;
  double least = std::numeric_limits<double>::infinity();
  for (int segments = 1; segments <= std::min(sample_parts, buckets) && 0.25 * std::log2(segments) < least;
       segments *= 2) {
    const double cost = cost_with(segments, sample, buckets);
    if (cost < least) std::tie(best, least) = std::pair(segments, cost);
  }
  std::vector<typename SearchView<T>::Segment> segments(best);
  const int parts = sample_parts / best;
  const int each = buckets / best;
  for (int s = 0; s < best; ++s) {
    const double density = each / distance_up(sample[s * parts], sample[(s + 1) * parts]);
    segments[s] = {sample[s * parts], std::isfinite(density) ? density : 0};
  }
  return segments;
}

}  // namespace roost::detail
