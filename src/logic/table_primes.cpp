// Quine and McCluskey's merging on bit masks, over a dense table of cubes as in Udovenko, "DenseQMC" (2023).
//
// A cell is a cube of the slots above the lowest six, numbered in base 3 with the digit 2 for "either". For each output
// it has a word: the function of the lowest six slots that is 1 where the whole cube is. Cubes of those six are not
// stored, but made by shifts, in the few cells that can hold a prime.
#include "logic/table_primes.hpp"

#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

using namespace logic;

ROOST_INLINE int lowest_bit(Word bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

ROOST_INLINE int count_bits(Word bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

/// The number with the same digits in base 3.
ROOST_INLINE std::int64_t in_base_3(unsigned bits) {
  std::int64_t number = 0;
  for (std::int64_t digit = 1; bits != 0; bits >>= 1, digit *= 3) number += (bits & 1) * digit;
  return number;
}

/// Sets the place of each minterm from which the cube with these free slots is all ones, if its free slots are 0.
ROOST_INLINE Word merged(Word word, unsigned free) {
  for (; free != 0; free &= free - 1) word &= word >> (free & -free);
  return word;
}

struct Cells {
  Word* word;
  int inputs, outputs, slots;

  [[nodiscard]] ROOST_INLINE const Word* at(int cell) const { return word + std::int64_t{cell} * outputs; }

  /// f(slot, value, cell beyond) for each slot that the cell fixes, until it returns false. Says whether it never did.
  template <class F>
  [[nodiscard]] ROOST_INLINE bool all_fixed(int cell, F f) const {
    unsigned rest = cell;
    for (int slot = 0, step = 1; slot < slots; ++slot, step *= 3, rest /= 3) {
      const int digit = static_cast<int>(rest % 3);
      if (digit != 2 && !f(word_slots + slot, digit, digit == 0 ? cell + step : cell - step)) return false;
    }
    return true;
  }

  /// Of the cubes at these places, those that would lose an output if they also took in the other cell.
  [[nodiscard]] ROOST_INLINE Word stopped_by(int cell, int other, unsigned free) const {
    Word stopped = 0;
    for (int o = 0; o < outputs; ++o) stopped |= merged(at(cell)[o], free) & ~merged(at(other)[o], free);
    return stopped;
  }

  [[nodiscard]] ROOST_INLINE bool is_empty(int cell) const {
    Word any = 0;
    for (int o = 0; o < outputs; ++o) any |= at(cell)[o];
    return any == 0;
  }

  /// f(free slots of the lowest six, places of the primes).
  template <class F>
  ROOST_INLINE void for_each_prime(int cell, F f) const {
    int beyond[most_table_inputs - word_slots];
    int fixed = 0;
    const bool may_hold_primes = all_fixed(cell, [&](int, int, int other) {
      beyond[fixed++] = other;
      return stopped_by(cell, other, 0) != 0;
    });
    // A set of free slots has a place in a word too, so places_of also finds its supersets.
    for (Word untried = may_hold_primes ? ~Word{0} : 0; untried != 0;) {
      const unsigned free = lowest_bit(untried);
      untried &= untried - 1;
      Vec<Word, word_slots> grows{}, stopped{};
      Word prime = 0;
      for (int o = 0; o < outputs; ++o) {
        const Word cubes = merged(at(cell)[o], free);
        prime |= cubes;
        ROOST_UNROLL
        for (int slot = 0; slot < word_slots; ++slot) {
          const Word pairs = cubes & cubes >> (1 << slot) & ~places_of(slot);
          grows[slot] |= pairs;
          stopped[slot] |= cubes & ~(pairs | pairs << (1 << slot));
        }
      }
      Word corners = ~Word{0}, supersets = ~Word{0};
      ROOST_UNROLL
      for (int slot = 0; slot < word_slots; ++slot) {
        const Word is_free = -Word{free >> slot & 1};
        corners &= ~(is_free & places_of(slot));
        supersets &= ~is_free | places_of(slot);
        prime &= is_free | stopped[slot];
      }
      ROOST_UNROLL
      for (int slot = 0; slot < word_slots; ++slot) {
        untried &= ~only_if((free >> slot & 1) == 0 && (grows[slot] & corners) == 0, supersets & places_of(slot));
      }
      prime &= corners;
      for (int k = 0; k < fixed && prime != 0; ++k) prime &= stopped_by(cell, beyond[k], free);
      if (prime != 0) f(free, prime);
    }
  }

  ROOST_INLINE void write_primes(int cell, int words, Word* out) const {
    Word upper = 0;
    static_cast<void>(all_fixed(cell, [&](int slot, int value, int) {
      upper |= Word{1} << (2 * slot + value);
      return true;
    }));
    for_each_prime(cell, [&](unsigned free, Word places) {
      const Word kept = 3 * (literals_of(free) & even_bits & 0xfff);
      for (; places != 0; places &= places - 1, out += words) {
        const int place = lowest_bit(places);
        out[0] = upper | (literals_of(place) & kept);
        for (int w = 1; w < words; ++w) out[w] = 0;
        for (int o = 0; o < outputs && outputs > 1; ++o) {
          if ((merged(at(cell)[o], free) >> place & 1) == 0) set_bit(out, 2 * inputs + o);
        }
      }
    });
  }
};

/// f(team, k) for n items that cost about this many words each, in stretches that are short enough to keep a deadline.
template <class F>
void for_each_in_time(Context& context, int n, std::int64_t cost, RowShape shape, Deadline deadline, F f) {
  const int stretch = context.is_gpu() ? n : divide_up(1 << 25, cost);
  for (int first = 0, count = 0; first < n; first += count) {
    if (first > 0) deadline.check();
    count = smaller(stretch, n - first);
    for_each_row(context, Items{count}, shape, [=] ROOST_KERNEL(const Team& team, int k) { f(team, first + k); });
  }
}

/// Fills the cells slot by slot: those that free this slot and no higher one come from two that fix it.
void merge_cells(Context& context, const TruthTable& truth, Cells cells, Deadline deadline) {
  const Buffer<Word> given(context, truth.words);
  const Word* from = given.data();
  for_each(context, 1 << cells.slots, [=] ROOST_KERNEL(int k) {
    Word* to = cells.word + in_base_3(k) * cells.outputs;
    for (int o = 0; o < cells.outputs; ++o) to[o] = from[std::int64_t{k} * cells.outputs + o];
  });
  std::int64_t run = cells.outputs;
  for (int slot = 0; slot < cells.slots; ++slot, run *= 3) {
    constexpr int piece = 512;
    const int pieces = divide_up(run, piece);
    const RowShape shape{.team_size = static_cast<int>(std::bit_floor(smaller<std::uint64_t>(run, 32)))};
    const int n = pieces << (cells.slots - 1 - slot);
    for_each_in_time(context, n, piece, shape, deadline, [=] ROOST_KERNEL(const Team& team, int k) {
      const std::int64_t first = std::int64_t{k % pieces} * piece;
      const Word* __restrict__ halves = cells.word + 3 * run * in_base_3(k / pieces) + first;
      Word* __restrict__ whole = const_cast<Word*>(halves) + 2 * run;
      const int length = static_cast<int>(smaller<std::int64_t>(piece, run - first));
      for (int i = team.lane; i < length; i += team.size) whole[i] = halves[i] & halves[run + i];
    });
  }
}

/// The cells that are not empty, in order.
Buffer<int> occupied(Context& context, Cells cells, int count) {
  const int groups = divide_up(count, 64);
  const Buffer<Word> masks(context, groups);
  Word* mask = masks.data();
  for_each_row(context, Items{groups}, {.team_size = 16}, [=] ROOST_KERNEL(const Team& team, int group) {
    Word bits = 0;
    const int length = smaller(64, count - 64 * group);
    for (int k = team.lane; k < length; k += team.size) bits |= Word{!cells.is_empty(64 * group + k)} << k;
    bits = team.sum(bits);
    if (team.leads()) mask[group] = bits;
  });
  const Buffer<int> starts = group_starts(context, groups, [=] ROOST_KERNEL(int g) { return count_bits(mask[g]); });
  Buffer<int> list(context, starts.read(groups));
  const int* start = starts.data();
  int* item = list.data();
  for_each(context, groups, [=] ROOST_KERNEL(int group) {
    int at = start[group];
    for (Word bits = mask[group]; bits != 0; bits &= bits - 1) item[at++] = 64 * group + lowest_bit(bits);
  });
  return list;
}

}  // namespace

std::optional<Cubes> table_primes(Context& context, const TruthTable& truth, std::size_t most, Deadline deadline) {
  const int slots = larger(truth.inputs - word_slots, 0);
  const auto count = static_cast<int>(in_base_3(1U << slots));
  const Buffer<Word> table(context, std::size_t{1} * count * truth.outputs);
  const Cells cells{table.data(), truth.inputs, truth.outputs, slots};
  merge_cells(context, truth, cells, deadline);

  const Buffer<int> list = occupied(context, cells, count);
  const int n = static_cast<int>(list.size());
  const int* cell = list.data();
  const Buffer<int> starts(context, n + 1);
  int* start = starts.data();
  const int cost = 128 * truth.outputs;
  for_each_in_time(context, n, cost, {}, deadline, [=] ROOST_KERNEL(const Team&, int k) {
    int found = 0;
    cells.for_each_prime(cell[k], [&](unsigned, Word places) { found += count_bits(places); });
    start[k] = found;
  });
  const double found = total<1>(context, n, [=] ROOST_KERNEL(int k) { return Sums<1>{{1.0 * start[k]}}; })[0];
  if (found > static_cast<double>(most)) return std::nullopt;
  exclusive_scan(context, start, n);

  Cubes primes(truth.inputs, truth.outputs);
  primes.resize(static_cast<std::size_t>(found));
  const int words = primes.words();
  const Buffer<Word> staged(context, context.is_gpu() ? primes.size() * words : 0);
  Word* out = staged.empty() ? primes[0] : staged.data();
  for_each_in_time(context, n, cost, {}, deadline, [=] ROOST_KERNEL(const Team&, int k) {
    if (start[k + 1] > start[k]) cells.write_primes(cell[k], words, out + std::int64_t{start[k]} * words);
  });
  context.copy(primes[0], out, staged.bytes());
  return primes;
}

}  // namespace roost::detail::ROOST_BACKEND
