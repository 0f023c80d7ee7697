// Functions with a bit for each point.
#pragma once

#include <optional>
#include <vector>

#include "logic/cube_bits.hpp"
#include "logic/deadline.hpp"

namespace roost::detail::logic {

/// The slots that a bit's place in a word of a truth table stands for. The others number the words.
inline constexpr int word_slots = 6;
/// With more inputs, the cubes of the other slots could not be numbered by an int.
inline constexpr int most_table_inputs = 25;

/// The places in a word at which this slot is 1.
ROOST_INLINE constexpr Word places_of(int slot) {
  constexpr Word all = ~Word{0};
  const Word zeros = slot < 3    ? (0x0f3355 >> 8 * slot & 0xff) * (all / 0xff)
                     : slot == 3 ? all / 0x101
                     : slot == 4 ? all / 0x10001
                                 : all >> 32;
  return ~zeros;
}

/// Word k of output o is at k · outputs + o. With fewer than six inputs the bits repeat.
struct TruthTable {
  int inputs, outputs;
  std::vector<Word> words;
};

/// The points at which a cover may differ from `value`.
TruthTable points_not(const LogicFunction& function, bool value);

/// Takes, again and again, the prime with the most points that are still open. This is far quicker than making the
/// chart if the primes are small. Nothing if the table is too large or the time runs out.
std::optional<Cubes> greedy_cover(const LogicFunction& function, const Cubes& primes, Deadline deadline);

}  // namespace roost::detail::logic
