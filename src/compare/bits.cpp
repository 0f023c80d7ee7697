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

ROOST_INLINE int lowest_one(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __ffsll(word) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

/// The words that a team lists.
constexpr int run = 8;

/// Bytes of any length and alignment, 64 bits at a time. Words past the end are zero.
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
  [[nodiscard]] ROOST_INLINE Vec<std::uint64_t, run> of_run(int r) const {
    return Vec<std::uint64_t, run>::each([&](int k) { return (*this)[r * run + k]; });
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
  const int runs = divide_up(words.size(), run);
  const Buffer<int> starts(context, runs + 1);
  int* start = starts.data();
  stream(context, runs, [=] ROOST_KERNEL(int r) {
    const Vec<std::uint64_t, run> own = words.of_run(r);
    int set = 0;
    for (const std::uint64_t word : own.item) set += ones(word);
    start[r] = set;
  });
  exclusive_scan(context, start, runs);
  for_each_row(context, Items{runs}, {.team_size = 32}, [=] ROOST_KERNEL(const Team& team, int r) {
    std::int64_t* next = out + start[r];
    std::int64_t index = first + std::int64_t{64} * run * r;
    const Vec<std::uint64_t, run> own = words.of_run(r);
    ROOST_UNROLL
    for (const std::uint64_t word : own.item) {
      if (team.size == 1) {
        for (std::uint64_t rest = word; rest != 0; rest &= rest - 1) *next++ = index + lowest_one(rest);
      }
      for (int half = 0; team.size > 1 && word != 0 && half < 64; half += 32) {
        const auto part = static_cast<std::uint32_t>(word >> half);
        if ((part >> team.lane & 1) != 0) next[ones(part & ((1U << team.lane) - 1))] = index + half + team.lane;
        next += ones(part);
      }
      index += 64;
    }
  });
}

}  // namespace roost::detail::ROOST_BACKEND
