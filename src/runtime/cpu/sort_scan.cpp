#include <omp.h>

#include <numeric>
#include <vector>

#include "runtime/backend.hpp"

namespace roost::detail::cpu {

void exclusive_scan(Context& /*context*/, int* counts, int n) {
  constexpr int block_size = 1 << 16;
  std::vector<int> before(divide_up(n, block_size) + 1);
  for_each_block(n, block_size,
                 [&](int block, int begin, int end) { before[block] = std::reduce(counts + begin, counts + end); });
  std::exclusive_scan(before.begin(), before.end(), before.begin(), 0);
  for_each_block(n, block_size, [&](int block, int begin, int end) {
    for (int i = begin, sum = before[block]; i < end; ++i) sum += std::exchange(counts[i], sum);
  });
  counts[n] = before.back();
}

// A radix sort, least significant digit first.
void sort_pairs(Context& context, Buffer<int>& keys, Buffer<int>& values, int largest_key) {
  const int n = static_cast<int>(keys.size());
  const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(largest_key)));
  if (n < 2 || bits == 0) return;
  const int digit_bits = divide_up(bits, divide_up(bits, n < 4096 ? 8 : 11));
  const int digits = 1 << digit_bits;
  const int block_size = std::max(1 << 15, divide_up(n, omp_get_max_threads()));
  const int blocks = divide_up(n, block_size);
  Buffer<int> sorted_keys(context, n);
  Buffer<int> sorted_values(context, n);
  std::vector<std::vector<int>> place(blocks, std::vector<int>(digits));

  for (int shift = 0; shift < bits; shift += digit_bits) {
    const int* key = keys.data();
    const auto digit = [=](int i) { return (key[i] >> shift) & (digits - 1); };
    for_each_block(n, block_size, [&](int block, int begin, int end) {
      std::ranges::fill(place[block], 0);
      for (int i = begin; i < end; ++i) ++place[block][digit(i)];
    });
    for (int d = 0, sum = 0; d < digits; ++d) {
      for (std::vector<int>& of_block : place) sum += std::exchange(of_block[d], sum);
    }
    for_each_block(n, block_size, [&](int block, int begin, int end) {
      for (int i = begin; i < end; ++i) {
        const int to = place[block][digit(i)]++;
        sorted_keys.data()[to] = key[i];
        sorted_values.data()[to] = values.data()[i];
      }
    });
    keys.swap(sorted_keys);
    values.swap(sorted_values);
  }
}

}  // namespace roost::detail::cpu
