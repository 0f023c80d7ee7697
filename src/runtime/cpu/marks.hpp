// The `mark` primitive on the CPU: tests go to bytes, a stretch at a time, and from there to the sink's form.
#pragma once

#include <functional>

#include "runtime/cpu/primitives.hpp"
#include "runtime/marks.hpp"

namespace roost::detail::cpu {

/// Has test(first, count, bytes) give 1 or 0 for stretches of n items, whose inputs have this size, and fills the sink.
void mark_stretches(int n, int input_bytes, const MarkSink& sink,
                    const std::function<void(int, int, std::uint8_t*)>& test);

// As ROOST_SIMD, but with the part of AVX-512 that turns a comparison into bytes, which can halve the time.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define ROOST_BYTE_SIMD __attribute__((target_clones("arch=x86-64-v4", "avx2", "default"), flatten))
#else
#define ROOST_BYTE_SIMD
#endif

template <class F, class... T>
ROOST_BYTE_SIMD void test_range(F test, int n, std::uint8_t* out, const T*... arrays) {
  ROOST_INDEPENDENT
  for (int i = 0; i < n; ++i) out[i] = test(arrays[i]...);
}

/// Puts test(arrays[i]...), which is 1 or 0, into the sink for i below n. The sink may be one of the arrays.
template <class F, class... T>
void mark(Context& /*context*/, int n, MarkSink sink, F test, const T*... arrays) {
  mark_stretches(n, (sizeof(T) + ...), sink,
                 [=](int first, int count, std::uint8_t* bytes) { test_range(test, count, bytes, arrays + first...); });
}

}  // namespace roost::detail::cpu
