// Primes from a truth table, on a device.
#pragma once

#include <optional>
#include <vector>

#include "logic/cube_bits.hpp"
#include "logic/deadline.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

namespace logic {

/// The slots that a bit's place in a word of a truth table stands for. The others number the words.
inline constexpr int word_slots = 6;
/// With more inputs, the cubes of the other slots could not be numbered by an int.
inline constexpr int most_table_inputs = 25;

/// The places in a word at which this slot is 1.
ROOST_INLINE Word places_of(int slot) {
  constexpr Word all = ~Word{0};
  const Word zeros = slot < 3    ? (0x0f3355 >> 8 * slot & 0xff) * (all / 0xff)
                     : slot == 3 ? all / 0x101
                     : slot == 4 ? all / 0x10001
                                 : all >> 32;
  return ~zeros;
}

/// Where a cover may be 1: word k of output o is at k · outputs + o. With fewer than six inputs the bits repeat.
struct TruthTable {
  int inputs, outputs;
  std::vector<Word> words;
};

}  // namespace logic

/// Nothing if there are more than `most`. Throws OutOfTime.
namespace cpu {
std::optional<Cubes> table_primes(Context& context, const logic::TruthTable& truth, std::size_t most,
                                  logic::Deadline deadline);
}
namespace gpu {
std::optional<Cubes> table_primes(Context& context, const logic::TruthTable& truth, std::size_t most,
                                  logic::Deadline deadline);
}

}  // namespace roost::detail
