// The steps of a minimisation, and their shares of the time.
#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "logic/cover.hpp"
#include "logic/primes.hpp"
#include "logic/reshape.hpp"
#include "logic/truth_table.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace {

using namespace detail::logic;

constexpr std::size_t most_prime_words = 1 << 26, most_columns = 1 << 24, most_entries = 1 << 28;

/// Which primes can cover what. Each row is the set of primes of some point. The intersection of a row's primes holds
/// only points whose primes include that row, so the walk may skip it (McGeer, Sanghavi, Brayton and
/// Sangiovanni-Vincentelli, "Espresso-Signature", 1993). Nothing if the chart takes too much time or memory.
std::optional<Chart> chart_of(const Specification& specification, const Cubes& primes, Deadline deadline) {
  if (primes.size() > most_columns) return std::nullopt;
  const Layout& layout = specification.layout();
  Chart chart;
  std::deque<Cube> signatures;
  Cube signature(layout.words);
  const Walk::RowSink add_row = [&](Terms columns) -> const Word* {
    std::vector<int>& item = chart.rows.item;
    if (item.size() > most_entries) throw OutOfTime();
    if (columns.empty()) throw Error("a point is in no prime; this is a fault in Roost");
    std::ranges::fill(signature, 0);
    for (const Word* prime : columns) {
      item.push_back(static_cast<int>(static_cast<unsigned>(prime - primes[0]) / layout.words));
      for (int w = 0; w < layout.words; ++w) signature[w] |= prime[w];
    }
    std::sort(item.begin() + chart.rows.start.back(), item.end());
    chart.rows.close();
    const bool is_point =
        layout.literals(signature.data()) == layout.inputs && layout.outputs_served(signature.data()) == 1;
    return is_point ? nullptr : signatures.emplace_back(signature).data();
  };

  Walk walk(layout, deadline);
  try {
    // A sketch finds most of the small rows, which then spare the full walk the larger ones. Minterms need none.
    const Cubes& on = specification.function().on;
    const bool by_minterms =
        specification.ones(0).within[0] && std::cmp_equal(on.literals(), on.size() * layout.inputs);
    for (int pass = by_minterms ? 1 : 0; pass < 2; ++pass) {
      for (int output = 0; output < layout.outputs; ++output) {
        TermList columns, settled;
        layout.select(primes, output, columns);
        for (const Cube& cube : signatures) {
          if (layout.serves(cube.data(), output)) settled.push_back(cube.data());
        }
        walk.rows(specification.ones(output), columns, std::move(settled), add_row, pass == 0);
      }
    }
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
  chart.columns = chart.rows.transposed(static_cast<int>(primes.size()));
  return chart;
}

Cubes picked(const Cubes& cubes, const std::vector<int>& indices) {
  Cubes some(cubes.inputs(), cubes.outputs());
  for (const int index : indices) some.add_packed(cubes[index]);
  return some;
}

/// In the order of their text, with - before 0 before 1.
Cubes sorted(const Cubes& cubes) {
  const Layout layout(cubes);
  std::vector<int> order(cubes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int a, int b) {
    int w = layout.words - 1;
    while (w > 0 && ((cubes[a][w] ^ cubes[b][w]) & layout.input_bits[w]) == 0) --w;
    return (cubes[a][w] & layout.input_bits[w]) < (cubes[b][w] & layout.input_bits[w]);
  });
  return picked(cubes, order);
}

Cubes essential_primes(const Chart& chart, const Cubes& primes) {
  std::vector<int> alone;
  for (int row = 0; row < chart.rows.count(); ++row) {
    if (chart.rows.length(row) == 1) alone.push_back(chart.rows[row][0]);
  }
  std::ranges::sort(alone);
  alone.erase(std::unique(alone.begin(), alone.end()), alone.end());
  return sorted(picked(primes, alone));
}

}  // namespace

Minimized minimize(const LogicFunction& function, const MinimizeOptions& options) {
  if (!(options.time_limit > 0)) {
    throw InputError(detail::text("time_limit is ", options.time_limit, ", but must be a positive number of seconds"));
  }
  Clock clock(options.poll);
  const auto by = [&](double share) { return Deadline{&clock, share * options.time_limit}; };
  check_shape(function);
  check_consistent(function, {&clock});
  const Specification specification(function);
  const Layout& layout = specification.layout();

  Minimized result{.primes = find_primes(function, options, most_prime_words, by(0.4))};
  if (const auto chart = result.primes ? chart_of(specification, *result.primes, by(0.5)) : std::nullopt) {
    const Cubes& primes = *result.primes;
    // The steps after the search take time in proportion to the chart.
    constexpr double seconds_per_entry = 4e-8;
    Deadline search = by(0.95);
    search.seconds -= seconds_per_entry * static_cast<double>(chart->entries());
    Cover cover = smallest_cover(*chart, search);
    clock.rethrow();
    cheapen(*chart, cover.columns, [&](int prime) { return layout.literals(primes[prime]); });
    result.cover = picked(primes, cover.columns);
    result.lower_bound = cover.lower_bound;
    result.essential = essential_primes(*chart, primes);
  } else {
    try {
      result.cover = first_cover(specification, by(1));
    } catch (const OutOfTime&) {
      throw Error(detail::text("no cover was found in ", options.time_limit, " s; allow more time"));
    }
    const auto greedy = result.primes ? greedy_cover(function, *result.primes, by(0.95)) : std::nullopt;
    if (greedy && greedy->size() < result.cover.size()) result.cover = *greedy;
    result.lower_bound = improve(specification, result.cover, by(0.95));
  }
  if (layout.outputs > 1 || !result.essential) make_sparse(specification, result.cover, by(0.99));
  clock.rethrow();
  result.cover = sorted(result.cover);
  specification.verify(result.cover, {&clock});
  return result;
}

}  // namespace roost
