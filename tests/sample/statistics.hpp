// Compares counts with exact probabilities.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <vector>

namespace roost::test {

/// Pearson's test at a level of about 1e-6, with outcomes that are expected under 10 times pooled. An outcome that
/// cannot happen fails it at once.
template <class Outcome>
testing::AssertionResult follows(const std::map<Outcome, double>& counts, const std::map<Outcome, double>& weights) {
  double trials = 0;
  for (const auto& [outcome, count] : counts) {
    if (!weights.contains(outcome) || weights.at(outcome) == 0) {
      return testing::AssertionFailure() << testing::PrintToString(outcome) << " cannot happen";
    }
    trials += count;
  }
  long double total = 0;
  for (const auto& [outcome, weight] : weights) total += weight;
  double chi_square = 0;
  double freedom = 0;
  double rare_seen = 0;
  double rare_expected = 0;
  for (const auto& [outcome, weight] : weights) {
    const auto expected = static_cast<double>(weight / total * trials);
    const double seen = counts.contains(outcome) ? counts.at(outcome) : 0;
    if (expected < 10) {
      rare_seen += seen;
      rare_expected += expected;
    } else {
      chi_square += (seen - expected) * (seen - expected) / expected;
      ++freedom;
    }
  }
  chi_square += (rare_seen - rare_expected) * (rare_seen - rare_expected) / std::max(rare_expected, 1.0);
  // Wilson and Hilferty's normal approximation.
  const double variance = 2 / (9 * freedom);
  if (chi_square <= freedom * std::pow(1 - variance + 4.75 * std::sqrt(variance), 3))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "chi-square is " << chi_square << " with " << freedom << " outcomes";
}

template <class Weight>
testing::AssertionResult follows(const std::vector<int>& draws, const std::vector<Weight>& weights) {
  std::vector<int> tally(weights.size());
  for (const int item : draws) ++tally.at(item);
  std::map<int, double> counts;
  std::map<int, double> by_item;
  for (int item = 0; item < std::ssize(weights); ++item) {
    if (tally[item] > 0) counts[item] = tally[item];
    if (weights[item] > 0) by_item[item] = static_cast<double>(weights[item]);
  }
  return follows(counts, by_item);
}

}  // namespace roost::test
