// Chooses between the two ways to the primes.
#include "logic/primes.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "logic/specification.hpp"
#include "logic/table_primes.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace detail::logic {

namespace {

double table_words(const LogicFunction& function) {
  return function.outputs() * std::pow(3., std::max(function.inputs() - word_slots, 0));
}

bool table_fits(const LogicFunction& function) {
  return function.inputs() <= most_table_inputs && table_words(function) < 0x1p31;
}

/// A small table takes many short steps, which are not worth waking threads for.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads) { omp_set_num_threads(threads); }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

std::optional<Cubes> from_table(const LogicFunction& function, const MinimizeOptions& options, std::size_t most,
                                Deadline deadline) {
  // Starting CUDA takes longer than the CPU needs for a table of this size.
  constexpr double worth_a_gpu = 3e7;
  const Device device = options.device                        ? *options.device
                        : table_words(function) > worth_a_gpu ? Device::best()
                                                              : Device::cpu();
  const TruthTable truth = points_not(function, false);
  Context& context = *device.context();
  const Call call(context);
  const ThreadLimit limit(table_words(function) < 2e4 ? 1 : omp_get_max_threads());
  return ROOST_DISPATCH(context, table_primes(context, truth, most, deadline));
}

std::optional<Cubes> by_best_method(const LogicFunction& function, const MinimizeOptions& options, std::size_t most,
                                    Deadline deadline) {
  if (options.method == PrimeMethod::table) {
    if (table_fits(function)) return from_table(function, options, most, deadline);
    throw InputError(text("the truth table of ", function.inputs(), " inputs and ", function.outputs(),
                          " outputs is too large for the method 'table'; use 'automatic'"));
  }
  if (options.method == PrimeMethod::cubes || !table_fits(function)) return diagram_primes(function, most, deadline);

  // The table's cost is its size. The diagrams' grows with the terms, each costing as much as hundreds of words.
  // A tiny function is done before a device has begun.
  const auto terms = static_cast<double>(function.on.size() + function.off.size() + function.dont_care.size());
  const bool is_tiny = terms * function.outputs() * function.inputs() <= 500;
  if (table_words(function) > terms * std::min(terms, 500.) || is_tiny) {
    const auto as_dear_as_the_table = static_cast<std::size_t>(std::clamp(table_words(function) / 16, 0x1p14, 0x1p23));
    if (std::optional<Cubes> found = diagram_primes(function, most, deadline, as_dear_as_the_table)) return found;
  }
  try {
    return from_table(function, options, most, deadline);
  } catch (const MemoryError&) {
    return diagram_primes(function, most, deadline);
  }
}

}  // namespace

std::optional<Cubes> find_primes(const LogicFunction& function, const MinimizeOptions& options, std::size_t most_words,
                                 Deadline deadline) {
  try {
    return by_best_method(function, options, most_words / function.on.words(), deadline);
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
  std::optional<Cubes> found = find_primes(function, options, std::size_t{1} << 28, {&clock});
  clock.rethrow();
  if (!found) throw MemoryError("the function has too many primes to list; `minimize` can do without them");
  return std::move(*found);
}

}  // namespace roost
