// Makes the truth table, and chooses between the two ways to the primes.
#include "logic/primes.hpp"

#include <array>
#include <cmath>

#include "logic/specification.hpp"
#include "logic/table_primes.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

namespace detail::logic {

namespace {

/// The places in a word that agree with the literals of three slots.
std::array<Word, 64> places_by_literals(int first_slot) {
  std::array<Word, 64> places{};
  for (int literals = 0; literals < 64; ++literals) {
    places[literals] = ~Word{0};
    for (int bit = 0; bit < 6; ++bit) {
      const Word ones = places_of(first_slot + bit / 2);
      if ((literals >> bit & 1) != 0) places[literals] &= bit % 2 == 1 ? ones : ~ones;
    }
  }
  return places;
}

/// Sets one output's points of the cubes to `value`.
void paint(TruthTable& truth, const Cubes& cubes, int output, bool value) {
  const std::array<Word, 64> low = places_by_literals(0), high = places_by_literals(3);
  const Word input_bits = (Word{1} << 2 * truth.inputs) - 1;
  const unsigned slots = (1U << truth.inputs) - 1;
  for (const Word *cube = cubes[0], *end = cubes[cubes.size()]; cube != end; cube += cubes.words()) {
    if (has_bit(cube, 2 * truth.inputs + output)) continue;
    const Word literals = cube[0] & input_bits;
    const Word places = low[literals & 63] & high[literals >> 6 & 63];
    const std::size_t first = slots_of(literals >> 1) >> word_slots;
    const unsigned free = (slots & ~slots_of(literals | literals >> 1)) >> word_slots;
    unsigned subset = 0;
    do {
      Word& word = truth.words[(first | subset) * truth.outputs + output];
      word = value ? word | places : word & ~places;
      subset = (subset - free) & free;
    } while (subset != 0);
  }
}

TruthTable truth_table(const LogicFunction& function) {
  TruthTable truth{function.inputs(), function.outputs()};
  truth.words.resize(std::size_t{1} * truth.outputs << std::max(truth.inputs - word_slots, 0));
  for (int output = 0; output < truth.outputs; ++output) {
    const Side zeros = side(function, output, false);
    if (zeros.within != nullptr) {
      for (std::size_t k = output; k < truth.words.size(); k += truth.outputs) truth.words[k] = ~Word{0};
      paint(truth, *zeros.within, output, false);
    }
    for (const Cubes* cubes : zeros.except) paint(truth, *cubes, output, true);
  }
  return truth;
}

double table_words(const LogicFunction& function) {
  return function.outputs() * std::pow(3., std::max(function.inputs() - word_slots, 0));
}

bool table_fits(const LogicFunction& function) {
  return function.inputs() <= most_table_inputs && table_words(function) < 0x1p31;
}

std::optional<Cubes> from_table(const LogicFunction& function, const MinimizeOptions& options, std::size_t most,
                                Deadline deadline) {
  // Starting CUDA takes longer than the CPU needs for a table of this size.
  constexpr double worth_a_gpu = 3e7;
  const Device device = options.device                        ? *options.device
                        : table_words(function) > worth_a_gpu ? Device::best()
                                                              : Device::cpu();
  const TruthTable truth = truth_table(function);
  Context& context = *device.context();
  const Call call(context);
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

  // The table's cost is its size. The diagrams' grows, roughly, with the square of the terms.
  const auto terms = static_cast<double>(function.on.size() + function.off.size() + function.dont_care.size());
  const bool table_first = table_words(function) <= 8 * terms * terms;
  if (!table_first) {
    if (std::optional<Cubes> found = diagram_primes(function, most, deadline)) return found;
  }
  try {
    return from_table(function, options, most, deadline);
  } catch (const MemoryError&) {
    return table_first ? diagram_primes(function, most, deadline) : std::nullopt;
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
  check_consistent(function, {&clock});
  std::optional<Cubes> found = find_primes(function, options, std::size_t{1} << 28, {&clock});
  clock.rethrow();
  if (!found) throw MemoryError("the function has too many primes to list; `minimize` can do without them");
  return std::move(*found);
}

}  // namespace roost
