#include "logic/truth_table.hpp"

#include <array>

#include "logic/specification.hpp"

namespace roost::detail::logic {

namespace {

/// The places in a word that agree with the literals of three slots.
constexpr std::array<Word, 64> places_by_literals(int first_slot) {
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

/// f(word, places) for the cube's points in each of its outputs from `first_output` up to `last_output`.
template <class F>
void for_each_word(TruthTable& truth, const Word* cube, int first_output, int last_output, F f) {
  static constexpr std::array<Word, 64> low = places_by_literals(0), high = places_by_literals(3);
  const Word literals = cube[0] & ((Word{1} << 2 * truth.inputs) - 1);
  const Word places = low[literals & 63] & high[literals >> 6 & 63];
  const std::size_t first = slots_of(literals >> 1) >> word_slots;
  const unsigned free = (((1U << truth.inputs) - 1) & ~slots_of(literals | literals >> 1)) >> word_slots;
  for (int output = first_output; output < last_output; ++output) {
    if (has_bit(cube, 2 * truth.inputs + output)) continue;
    unsigned subset = 0;
    do {
      f(truth.words[(first | subset) * truth.outputs + output], places);
      subset = (subset - free) & free;
    } while (subset != 0);
  }
}

void paint(TruthTable& truth, const Cubes& cubes, int output, bool value) {
  for (const Word *cube = cubes[0], *end = cubes[cubes.size()]; cube != end; cube += cubes.words()) {
    for_each_word(truth, cube, output, output + 1,
                  [=](Word& word, Word places) { word = value ? word | places : word & ~places; });
  }
}

}  // namespace

TruthTable points_not(const LogicFunction& function, bool value) {
  TruthTable truth{function.inputs(), function.outputs()};
  truth.words.resize(std::size_t{1} * truth.outputs << std::max(truth.inputs - word_slots, 0));
  for (int output = 0; output < truth.outputs; ++output) {
    const Side given = side(function, output, value);
    if (given.inside) {
      for (std::size_t k = output; k < truth.words.size(); k += truth.outputs) truth.words[k] = ~Word{0};
    }
    paint(truth, *given.list, output, !given.inside);
    paint(truth, function.dont_care, output, true);
  }
  return truth;
}

std::optional<Cubes> greedy_cover(const LogicFunction& function, const Cubes& primes, Deadline deadline) {
  if (function.inputs() > most_table_inputs || std::int64_t{function.outputs()} << function.inputs() > 1 << 30)
    return std::nullopt;
  TruthTable done = points_not(function, true);
  std::size_t words_seen = 0;
  // Gains only fall. They are ranked in steps of about a fifth, and a prime is filed again if its turn comes too early.
  const auto rank_of = [&](std::size_t prime) {
    Word gain = 0;
    for_each_word(done, primes[prime], 0, done.outputs, [&](Word word, Word places) {
      if ((places & ~word) != 0) gain += std::popcount(places & ~word);
      ++words_seen;
    });
    const int shift = std::max(static_cast<int>(std::bit_width(gain)) - 3, 0);
    return std::size_t{4} * shift + (gain >> shift);
  };
  std::vector<std::vector<unsigned>> by_rank(128);
  const auto is_late = [&] { return words_seen > 1 << 20 && (words_seen = 0, deadline.passed()); };
  for (std::size_t prime = 0, count = primes.size(); prime < count; ++prime) {
    if (is_late()) return std::nullopt;
    by_rank[rank_of(prime)].push_back(prime);
  }
  Cubes cover(done.inputs, done.outputs);
  for (; by_rank.size() > 1; by_rank.pop_back()) {
    for (const unsigned prime : by_rank.back()) {
      if (is_late()) return std::nullopt;
      const std::size_t rank = rank_of(prime);
      if (rank + 1 == by_rank.size()) {
        cover.add_packed(primes[prime]);
        for_each_word(done, primes[prime], 0, done.outputs, [](Word& word, Word places) { word |= places; });
      } else if (rank > 0) {
        by_rank[rank].push_back(prime);
      }
    }
  }
  return cover;
}

}  // namespace roost::detail::logic
