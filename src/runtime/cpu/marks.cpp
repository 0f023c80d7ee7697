#include "runtime/cpu/marks.hpp"

namespace roost::detail::cpu {

namespace {

constexpr int stretch = 1 << 14;

template <class Word>
Word masked(Word yes, std::uint8_t byte) {
  return yes & -static_cast<Word>(byte);
}
template <class Half>
TwoHalves<Half> masked(TwoHalves<Half> yes, std::uint8_t byte) {
  return {masked(yes.low, byte), masked(yes.high, byte)};
}

/// `bytes` is padded with zeros to a multiple of 8.
ROOST_SIMD void pour(const std::uint8_t* bytes, int n, MarkSink sink) {
  auto* out = static_cast<std::uint8_t*>(sink.data);
  for (int i = 0; sink.item_bytes == 0 && i < n; i += 8) {
    std::uint64_t eight = 0;
    memcpy(&eight, bytes + i, 8);
    out[i / 8] = packed(eight);
  }
  with_yes(sink, [=]<class Item>(Item yes) {
    ROOST_INDEPENDENT
    for (int i = 0; i < n; ++i) reinterpret_cast<Item*>(out)[i] = masked(yes, bytes[i]);
  });
}

}  // namespace

void mark_stretches(int n, int input_bytes, const MarkSink& sink,
                    const std::function<void(int, int, std::uint8_t*)>& test) {
  // Waking the threads takes about as long as reading a few megabytes.
  const int megabyte = (1 << 20) / input_bytes;
  for_each_block(n, n <= 3 * megabyte ? 3 * megabyte : megabyte, [&](int, int begin, int end) {
    if (sink.item_bytes == 1) return test(begin, end - begin, static_cast<std::uint8_t*>(sink.data) + begin);
    alignas(64) std::array<std::uint8_t, stretch + 8> bytes;
    for (; begin < end; begin += stretch) {
      const int count = smaller(stretch, end - begin);
      test(begin, count, bytes.data());
      std::fill_n(bytes.begin() + count, 8, 0);
      pour(bytes.data(), count, sink.from(begin));
    }
  });
}

}  // namespace roost::detail::cpu
