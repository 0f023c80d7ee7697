// Counts and lists the bits that are set.
#include "compare/kernels.hpp"
#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

ROOST_INLINE int ones(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

/// Bytes of any length and alignment, 64 bits at a time.
struct BitWords {
  const std::uint8_t* data;
  int bytes;

  [[nodiscard]] int size() const { return divide_up(bytes, 8); }
  ROOST_INLINE std::uint64_t operator[](int k) const {
    const std::uint8_t* first = data + 8 * k;
    const int count = smaller(bytes - 8 * k, 8);
    std::uint64_t word = 0;
    if (count == 8 && reinterpret_cast<std::uintptr_t>(data) % 8 == 0) {
      memcpy(&word, __builtin_assume_aligned(first, 8), 8);
      return word;
    }
    for (int j = 0; j < count; ++j) word |= std::uint64_t{first[j]} << 8 * j;
    return word;
  }
};

}  // namespace

int count_set(Context& context, const std::uint8_t* bits, int bytes) {
  const BitWords words{bits, bytes};
  const auto of_word = [=] ROOST_KERNEL(int k) { return Sums<1>{static_cast<double>(ones(words[k]))}; };
  return static_cast<int>(total<1>(context, words.size(), of_word)[0]);
}

void list_set(Context& context, const std::uint8_t* bits, int bytes, std::int64_t first, std::int64_t* out) {
  const BitWords words{bits, bytes};
  const Buffer<int> starts = group_starts(context, words.size(), [=] ROOST_KERNEL(int k) { return ones(words[k]); });
  const int* start = starts.data();
  constexpr int team_threads = 8;
  for_each_row(context, Items{words.size()}, {.team_size = team_threads}, [=] ROOST_KERNEL(const Team& team, int k) {
    const std::uint64_t word = words[k];
    const std::uint64_t own_bits = team.size == team_threads ? 0x0101010101010101ULL << team.lane : ~0ULL;
    std::int64_t* own = out + start[k];
    int done = 0;
    for (std::uint64_t rest = word & own_bits; rest != 0; rest &= rest - 1) {
      const std::uint64_t before = ~rest & (rest - 1);
      own[team.size == 1 ? done++ : ones(word & before)] = first + 64 * k + ones(before);
    }
  });
}

}  // namespace roost::detail::ROOST_BACKEND
