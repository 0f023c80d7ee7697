// The order is that of 62-bit times, but only about as many bits are sorted as there are in an item's number: a sample
// of the times spreads them evenly over that many slots, and the few items that share a slot are then ranked among
// themselves. The sample also says which times are too late to matter. It decides the cost, and never the result.
#include "sample/clocks.hpp"

#include <algorithm>

#include "sample/random.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

using Time = std::uint64_t;
constexpr int time_bits = 62, mantissa_bits = 50, binades = 1 << (time_bits - mantissa_bits), slot_bits = 31;
constexpr Time never = (Time{1} << time_bits) - 1;

/// When each item rings. Two neighbours share one call of the generator.
struct Clocks {
  const double* weight;
  std::uint64_t seed, first_pair;

  [[nodiscard]] ROOST_KERNEL RandomBits bits_of(int pair) const {
    return random_bits(seed, Purpose::draws, first_pair + pair);
  }
  /// Rises with an exponential variate over the weight. That may be past the range of a double, so the exponent has 12
  /// bits.
  [[nodiscard]] ROOST_KERNEL Time time(int item, std::uint64_t bits) const {
    const double variate = -portable_log(unit_interval(bits | 1 << 12));
    const auto weight_bits = same_bits<std::int64_t>(weight[item]);
    const std::int64_t shift = weight_bits < same_bits<std::int64_t>(1.0) ? 1024 : 0;
    const auto ratio = same_bits<Time>(variate / (weight[item] * same_bits<double>((shift + 511) << 52)));
    return (ratio + (shift << 52)) >> 2 | only_if(weight_bits == 0, never);
  }
  ROOST_KERNEL Time operator[](int item) const {
    const RandomBits bits = bits_of(item / 2);
    return time(item, item % 2 == 0 ? bits.first : bits.second);
  }
};

/// Gives each time before the limit a slot that never falls as the time rises, and all others the last slot.
struct Dial {
  Time limit;
  const unsigned* first_slot;  ///< of each stretch of times, which is a binade or else all of them
  int stretch_bits;

  [[nodiscard]] ROOST_KERNEL unsigned slot(Time time) const {
    const int stretch = static_cast<int>(time >> stretch_bits);
    const auto fraction = static_cast<std::uint32_t>(time >> (stretch_bits - 32));
    const unsigned first = first_slot[stretch], slots = first_slot[stretch + 1] - first;
    const auto early = static_cast<unsigned>(first + (std::uint64_t{slots} * fraction >> 32));
    return time < limit ? early : INT_MAX;
  }
};

std::vector<Time> sample_of(Context& context, Clocks clocks, int size) {
  return tabulate<Time>(context, 1024,
                        [=] ROOST_KERNEL(int k) {
                          return clocks[static_cast<int>(below(random_bits(k, Purpose::draws, size).first, size))];
                        })
      .to_host();
}

/// A time before which this share of the clocks ring, in all but one case in tens of thousands.
Time limit_for(double share, std::vector<Time>& sample) {
  const double expected = share * static_cast<double>(sample.size());
  const auto rank = static_cast<std::ptrdiff_t>(expected + 4 * std::sqrt(expected) + 6);
  if (rank >= std::ssize(sample)) return never;
  std::ranges::nth_element(sample, sample.begin() + rank);
  return sample[rank];
}

/// Most slots follow the sample. The rest are for the binades that it missed, chiefly those among its own.
std::vector<unsigned> first_slots(const std::vector<Time>& sample, Time limit) {
  std::vector<unsigned> first(binades + 1);
  int counted = 1, low = binades, high = 0;
  for (const Time time : sample) {
    if (time == never || time >> mantissa_bits > limit >> mantissa_bits) continue;
    const auto binade = static_cast<int>(time >> mantissa_bits);
    ++first[binade];
    ++counted;
    low = smaller(low, binade - 4);
    high = larger(high, binade + 2);
  }
  constexpr unsigned sixteenth = 1U << (slot_bits - 4);
  const unsigned per_time = 11 * sixteenth / counted, per_near_binade = 3 * sixteenth / larger(high - low, 1);
  unsigned sum = 0;
  for (int binade = 0; binade <= binades; ++binade) {
    const unsigned times = std::exchange(first[binade], sum);
    sum += times * per_time + sixteenth / binades;
    if (binade >= low && binade < high) sum += per_near_binade;
  }
  return first;
}

/// The items of a race. A key holds the top bits of a slot, and a value the rest of them above the item's number.
struct Runners {
  Buffer<int> keys, values;
  int bits;

  [[nodiscard]] int late_key() const { return INT_MAX >> (slot_bits - bits); }
};

/// Enters all items, of which there is an even number, and counts those before the dial's limit.
int enter(Context& context, Clocks clocks, Dial dial, const Runners& runners) {
  const int bits = runners.bits, rest = slot_bits - bits;
  const auto of_pair = [=, key = runners.keys.data(), value = runners.values.data()] ROOST_KERNEL(int pair) {
    const auto put = [&](int item, std::uint64_t random) {
      const unsigned slot = dial.slot(clocks.time(item, random));
      key[item] = static_cast<int>(slot >> rest);
      value[item] = static_cast<int>((slot << bits & INT_MAX) | item);
      return static_cast<int>(slot != INT_MAX);
    };
    const RandomBits random = clocks.bits_of(pair);
    return Sums<1>{static_cast<double>(put(2 * pair, random.first) + put(2 * pair + 1, random.second))};
  };
  return static_cast<int>(total<1>(context, static_cast<int>(runners.keys.size() / 2), of_pair)[0]);
}

Runners without_late(Context& context, const Runners& all, int early) {
  constexpr int run = on_gpu ? 4 : 64;
  const int size = static_cast<int>(all.keys.size()), late = all.late_key();
  const int *key = all.keys.data(), *value = all.values.data();
  const Buffer<int> starts = group_starts(context, divide_up(size, run), [=] ROOST_KERNEL(int r) {
    int count = 0;
    for (int k = r * run; k < smaller((r + 1) * run, size); ++k) count += key[k] != late;
    return count;
  });
  Runners kept{Buffer<int>(context, early), Buffer<int>(context, early), all.bits};
  for_each(context, divide_up(size, run),
           [=, start = starts.data(), to_key = kept.keys.data(), to_value = kept.values.data()] ROOST_KERNEL(int r) {
             // Each is written, and a late one then written over, so that there is no branch to foresee.
             for (int k = r * run, to = start[r], end = start[r + 1]; to < end; ++k) {
               to_key[to] = key[k];
               to_value[to] = value[k];
               to += key[k] != late;
             }
           });
  return kept;
}

/// Puts sorted runner k in its place among those with the same key.
struct Placing {
  Clocks clocks;
  const int *key, *value;
  int bits, early, count;
  IndexWriter out;

  [[nodiscard]] ROOST_KERNEL int item(int k) const { return value[k] & INT_MAX >> (slot_bits - bits); }
  ROOST_KERNEL void operator()(int k) const {
    const int own = key[k], rest = value[k] >> bits;
    if (!on_gpu && k > 0 && k + 1 < count && key[k - 1] != own && key[k + 1] != own) return out.put(k, item(k));
    int place = k, ties = 0;
    const auto meet = [&](int j, int step) {
      const int inside = smaller(larger(j, 0), early - 1), other = value[inside] >> bits;
      const bool shares_key = (inside == j) & (key[inside] == own);
      place += step * (shares_key & (step < 0 ? other > rest : other < rest));
      ties += shares_key & (other == rest);
      return shares_key;
    };
    // Two on each side a turn, with no branch between their loads; that is most often all.
    for (int far = 2; true; far += 2) {
      meet(k - far + 1, -1);
      meet(k + far - 1, 1);
      const bool before = meet(k - far, -1), after = meet(k + far, 1);
      if (!before && !after) break;
    }
    if (ties > 0) place += moves_among_ties(k);
    if (place < count) out.put(place, item(k));
  }
  /// Runners with the very same slot go by their times, and then by their items.
  [[nodiscard]] ROOST_KERNEL int moves_among_ties(int k) const {
    const Time own = clocks[item(k)];
    int moves = 0;
    for (int step = -1; step <= 1; step += 2) {
      for (int j = k + step; j >= 0 && j < early && key[j] == key[k]; j += step) {
        if (value[j] >> bits != value[k] >> bits) continue;
        const Time other = clocks[item(j)];
        if (step < 0 ? other > own : other < own) moves += step;
      }
    }
    return moves;
  }
};

}  // namespace

int by_clocks(Context& context, const SumTree& tree, int count, Sequence& sequence, IndexWriter out) {
  const int size = tree.size() + tree.size() % 2;  // the leaves are filled up with zeros
  const Clocks clocks{tree.levels().leaf, sequence.seed, (sequence.next + 1) / 2};
  const bool is_small = size <= 1 << 13;
  constexpr int digit_bits = on_gpu ? 8 : 11;  // that one pass of the sort takes
  constexpr int spare_bits = on_gpu ? 0 : 2;   // as a CPU cannot foresee which items share a key
  const int passes = divide_up(std::bit_width(static_cast<unsigned>(size)) + spare_bits, digit_bits);
  Runners runners{Buffer<int>(context, size), Buffer<int>(context, size),
                  is_small ? 24 : smaller(passes * digit_bits, int{slot_bits})};

  std::vector<Time> sample = is_small ? std::vector<Time>() : sample_of(context, clocks, size);
  const auto enter_until = [&](Time limit) {
    const Buffer<unsigned> slots(context, is_small ? std::vector{0U, 1U << slot_bits} : first_slots(sample, limit));
    return enter(context, clocks, {limit, slots.data(), is_small ? time_bits : mantissa_bits}, runners);
  };
  const Time limit = limit_for(static_cast<double>(count) / size, sample);
  int early = enter_until(limit);
  if (early < count && limit != never) early = enter_until(never);
  if (early < count) return early;

  if (!is_small && early < size / 4 * 3) runners = without_late(context, runners, early);
  sort_pairs(context, runners.keys, runners.values, runners.late_key());
  for_each(context, early,
           Placing{clocks, runners.keys.data(), runners.values.data(), runners.bits, early, count, out});
  sequence.next = 2 * clocks.first_pair + size;
  return count;
}

}  // namespace roost::detail::ROOST_BACKEND
