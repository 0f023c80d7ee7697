// The steps of a minimisation, and their shares of the time.
#include <algorithm>
#include <numeric>

#include "logic/cover.hpp"
#include "logic/parts.hpp"
#include "logic/prime_chart.hpp"
#include "logic/primes.hpp"
#include "logic/reshape.hpp"
#include "logic/truth_table.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace {

using namespace detail::logic;

constexpr double primes_share = 0.4;

Cubes picked(const Cubes& cubes, const std::vector<int>& indices) {
  Cubes some(cubes.inputs(), cubes.outputs());
  some.resize(indices.size());
  for (std::size_t k = 0; k < indices.size(); ++k) std::copy_n(cubes[indices[k]], cubes.words(), some[k]);
  return some;
}

/// In the order of their text, with - before 0 before 1.
Cubes sorted(const Cubes& cubes) {
  const Layout layout(cubes);
  std::vector<int> order(cubes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](int a, int b) {
    int w = layout.words - 1;
    while (w > 0 && ((cubes[a][w] ^ cubes[b][w]) & layout.input_bits[w]) == 0) --w;
    return std::pair(cubes[a][w] & layout.input_bits[w], a) < std::pair(cubes[b][w] & layout.input_bits[w], b);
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
  return picked(primes, alone);
}

void cover_by_chart(const Chart& chart, Minimized& result, Deadline deadline) {
  const Cubes& primes = *result.primes;
  const Layout layout(primes);
  // The steps after the search take time in proportion to the chart.
  constexpr double seconds_per_entry = 4e-8;
  deadline.seconds -= seconds_per_entry * static_cast<double>(chart.entries());
  Cover cover = smallest_cover(chart, deadline);
  deadline.clock->rethrow();
  cheapen(chart, cover.columns, [&](int prime) { return layout.literals(primes[prime]); });
  result.cover = picked(primes, cover.columns);
  result.lower_bound = cover.lower_bound;
  result.essential = essential_primes(chart, primes);
}

/// Whether the function lists a cover of itself that is quickly reshaped.
bool is_short_list(const Specification& specification) {
  for (int output = 0; output < specification.layout().outputs; ++output) {
    if (!specification.ones(output).within[0]) return false;
  }
  return term_count(specification.function()) <= 2048;
}

/// If the primes are not soon found, the given terms may turn out to be all that is needed. Gives primes or a cover.
Minimized quick_try(const Specification& specification, const MinimizeOptions& options, Deadline for_primes,
                    Deadline for_cover) {
  const LogicFunction& function = specification.function();
  const PrimeLimits soon{.words = 1 << 22, .nodes = std::clamp<std::size_t>(plain_nodes(function), 1 << 18, 1 << 23)};
  Minimized result{.primes = find_primes(function, options, soon, for_primes)};
  if (result.primes) return result;
  result.cover = first_cover(specification, for_cover);
  const int patience = 2 + 1024 / static_cast<int>(result.cover.size() + 1);
  result.lower_bound = improve(specification, result.cover, patience, for_cover);
  return result;
}

/// Takes this share of the time that is left. Throws OutOfTime if all of it goes by without any cover.
Minimized minimize_part(const Specification& specification, const MinimizeOptions& options, Deadline deadline,
                        double share) {
  const LogicFunction& function = specification.function();
  const double start = deadline.clock->seconds();
  const auto by = [&](double step) { return deadline.share(step * share, start); };
  Minimized result;
  if (options.method == PrimeMethod::automatic && is_wide(function) && is_short_list(specification)) {
    result = quick_try(specification, options, by(primes_share), by(0.1));
    if (!result.primes && result.proved()) {
      make_sparse(specification, result.cover, true, by(0.99));
      return result;
    }
  }
  if (!result.primes) result.primes = find_primes(function, options, {.words = 1 << 26}, by(primes_share));
  if (const auto chart = result.primes ? chart_of(specification, *result.primes, by(0.5)) : std::nullopt) {
    cover_by_chart(*chart, result, by(0.95));
    if (function.outputs() == 1) return result;
  } else {
    constexpr int patience = 2000;
    result.cover = first_cover(specification, deadline);
    const auto greedy = result.primes ? greedy_cover(function, *result.primes, by(0.95)) : std::nullopt;
    if (greedy && greedy->size() < result.cover.size()) result.cover = *greedy;
    result.lower_bound = improve(specification, result.cover, patience, by(0.95));
  }
  make_sparse(specification, result.cover, result.proved(), by(0.99));
  return result;
}

std::vector<Subfunction> parts_worth_having(const Specification& specification, Deadline deadline) {
  // Few inputs cannot make many primes.
  if (specification.layout().inputs <= 8 || specification.layout().outputs == 1) return {};
  try {
    return parts_of(specification, deadline);
  } catch (const OutOfTime&) {
    return {};
  }
}

Minimized minimize_by_parts(const Specification& specification, const MinimizeOptions& options, Deadline deadline) {
  const std::vector<Subfunction> parts = parts_worth_having(specification, deadline.share(0.1, 0));
  if (parts.empty()) return minimize_part(specification, options, deadline, 1);

  // Small parts go first, and leave to the others the time that they do not use.
  const auto size = [&](std::size_t part) { return term_count(parts[part].function) * parts[part].function.inputs(); };
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, size);
  std::vector<Minimized> results(parts.size());
  // A part that ran out of its share tries again if the others have left most of the time.
  for (const bool again : {false, true}) {
    std::vector<std::size_t> hurried;
    for (std::size_t left = order.size(); const std::size_t part : order) {
      const double share = 1 / static_cast<double>(left--);
      const Deadline for_primes = deadline.share(primes_share * share, deadline.clock->seconds());
      Minimized result = minimize_part(Specification(parts[part].function), options, deadline, share);
      if (!result.proved() && for_primes.passed()) hurried.push_back(part);
      if (!again || result.cover.size() <= results[part].cover.size()) results[part] = std::move(result);
    }
    if (deadline.clock->seconds() > deadline.seconds / 2) break;
    order = std::move(hurried);
  }
  // The cover did not need the primes of the whole, so only a list that is soon written is made.
  constexpr std::size_t most_product_words = 1 << 20;
  return joined(specification.layout(), parts, results, most_product_words, {deadline.clock});
}

}  // namespace

Minimized minimize(const LogicFunction& function, const MinimizeOptions& options) {
  if (!(options.time_limit > 0)) {
    throw InputError(detail::text("time_limit is ", options.time_limit, ", but must be a positive number of seconds"));
  }
  Clock clock(options.poll);
  check_shape(function);
  const Specification specification(function);
  specification.check_consistent({&clock});
  try {
    Minimized result = minimize_by_parts(specification, options, {&clock, options.time_limit});
    clock.rethrow();
    result.cover = sorted(result.cover);
    if (result.essential) result.essential = sorted(*result.essential);
    specification.verify(result.cover, {&clock});
    return result;
  } catch (const OutOfTime&) {
    throw Error(detail::text("no cover was found in ", options.time_limit, " s; allow more time"));
  }
}

}  // namespace roost
