// Chooses between the two ways to the primes.
#include "logic/primes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "logic/specification.hpp"
#include "logic/table_primes.hpp"
#include "roost/error.hpp"
#include "runtime/cpu/threads.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace detail::logic {

namespace {

double table_words(const LogicFunction& function) {
  return function.outputs() * std::pow(3., std::max(function.inputs() - word_slots, 0));
}

std::optional<Cubes> from_table(const LogicFunction& function, const MinimizeOptions& options, PrimeLimits limits,
                                Deadline deadline) {
  // Starting CUDA takes longer than the CPU needs for a table of this size.
  constexpr double worth_a_gpu = 3e7;
  const Device device = options.device                        ? *options.device
                        : table_words(function) > worth_a_gpu ? Device::best()
                                                              : Device::cpu();
  const TruthTable truth = points_not(function, false);
  Context& context = *device.context();
  const Call call(context);
  // A small table takes many short steps, which are not worth waking threads for.
  const cpu::ThreadLimit limit(table_words(function) < 2e4 ? 1 : cpu::ThreadLimit::none);
  return ROOST_DISPATCH(context, table_primes(context, truth, limits.words / function.on.words(), deadline));
}

std::optional<Cubes> from_terms(const LogicFunction& function, PrimeLimits limits, Deadline deadline) {
  if (function.inputs() > 12 && suits_consensus(function)) {
    // Consensus compares all pairs of terms, so a long list first goes to the diagrams for as long as they stay small.
    const auto terms = static_cast<std::int64_t>(term_count(function));
    const PrimeLimits small{limits.words, std::min(limits.nodes, plain_nodes(function))};
    std::optional<Cubes> found = terms > 2048 ? diagram_primes(function, small, deadline) : std::nullopt;
    if (!found) found = consensus_primes(function, 128 * std::min<std::int64_t>(terms * terms, 1 << 26), deadline);
    if (found) return found;
  }
  return diagram_primes(function, limits, deadline);
}

std::optional<Cubes> by_best_method(const LogicFunction& function, const MinimizeOptions& options, PrimeLimits limits,
                                    Deadline deadline) {
  if (options.method == PrimeMethod::table) {
    if (!is_wide(function)) return from_table(function, options, limits, deadline);
    throw InputError(text("the truth table of ", function.inputs(), " inputs and ", function.outputs(),
                          " outputs is too large for the method 'table'; use 'automatic'"));
  }
  if (options.method == PrimeMethod::cubes || is_wide(function)) return from_terms(function, limits, deadline);

  // The table's cost is its size. The diagrams' grows with the terms, each costing as much as hundreds of words.
  // A tiny function is done before a device has begun.
  const auto terms = static_cast<double>(term_count(function));
  if (table_words(function) > terms * std::min(terms, 500.) || terms * function.outputs() * function.inputs() <= 500) {
    const auto as_dear_as_the_table = static_cast<std::size_t>(std::clamp(table_words(function) / 16, 0x1p14, 0x1p23));
    if (std::optional<Cubes> found = from_terms(function, {limits.words, as_dear_as_the_table}, deadline)) return found;
  }
  try {
    return from_table(function, options, limits, deadline);
  } catch (const MemoryError&) {
    return from_terms(function, limits, deadline);
  }
}

}  // namespace

std::size_t plain_nodes(const LogicFunction& function) {
  return 6 * (function.on.literals() + function.off.literals() + function.dont_care.literals());
}

bool is_wide(const LogicFunction& function) {
  return function.inputs() > most_table_inputs || table_words(function) >= 0x1p31;
}

std::optional<Cubes> find_primes(const LogicFunction& function, const MinimizeOptions& options, PrimeLimits limits,
                                 Deadline deadline) {
  try {
    return by_best_method(function, options, limits, deadline);
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
}

}  // namespace detail::logic

std::string_view name(PrimeMethod method) {
  return std::array{"automatic", "table", "cubes"}.at(static_cast<std::size_t>(method));
}

Cubes primes(const LogicFunction& function, const MinimizeOptions& options) {
  using namespace detail::logic;
  Clock clock(options.poll);
  check_shape(function);
  if (!function.off.empty()) Specification(function).check_consistent({&clock});
  std::optional<Cubes> found = find_primes(function, options, {.words = 1 << 28}, {&clock});
  clock.rethrow();
  if (!found) throw MemoryError("the function has too many primes to list; `minimize` can do without them");
  return std::move(*found);
}

}  // namespace roost
