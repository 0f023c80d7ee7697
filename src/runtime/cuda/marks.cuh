// The `mark` primitive on a GPU. A thread takes 8 items, in loads and stores as wide as their alignment allows.
#pragma once

#include "runtime/cuda/launch.cuh"
#include "runtime/marks.hpp"

namespace roost::detail::gpu {

template <class T>
struct alignas(sizeof(T) == 1 ? 8 : 16) Eight {
  T item[8];

  __device__ static bool fits(const T* place, int count) {
    return count == 8 && reinterpret_cast<std::uintptr_t>(place) % alignof(Eight) == 0;
  }
  __device__ static Eight load(const T* from, int count) {
    if (fits(from, count)) return *reinterpret_cast<const Eight*>(from);
    Eight items;
    ROOST_UNROLL
    for (int k = 0; k < 8; ++k) items.item[k] = from[smaller(k, count - 1)];
    return items;
  }
  __device__ void store(T* to, int count) const {
    if (fits(to, count)) {
      *reinterpret_cast<Eight*>(to) = *this;
      return;
    }
    ROOST_UNROLL
    for (int k = 0; k < 8; ++k) {
      if (k < count) to[k] = item[k];
    }
  }
};

template <class F, class... T>
__device__ Eight<std::uint8_t> test_eight(const F& test, const Eight<T>&... items) {
  Eight<std::uint8_t> marks;
  ROOST_UNROLL
  for (int k = 0; k < 8; ++k) marks.item[k] = test(items.item[k]...);
  return marks;
}

template <class F, class... T>
__global__ void __launch_bounds__(block_size) mark_kernel(int n, MarkSink sink, F test, const T*... arrays) {
  await_turn();
  const int first = 8 * (blockIdx.x * block_size + threadIdx.x);
  const int count = smaller(n - first, 8);
  if (count <= 0) return;
  const Eight<std::uint8_t> marks = test_eight(test, Eight<T>::load(arrays + first, count)...);
  if (sink.item_bytes == 1) return marks.store(static_cast<std::uint8_t*>(sink.data) + first, count);
  const unsigned bits = packed(same_bits<std::uint64_t>(marks)) & (0xff >> (8 - count));
  if (sink.item_bytes == 0) static_cast<std::uint8_t*>(sink.data)[first / 8] = bits;
  with_yes(sink, [&](auto yes) {
    using Item = decltype(yes);
    Eight<Item> items;
    ROOST_UNROLL
    for (int k = 0; k < 8; ++k) items.item[k] = bits >> k & 1 ? yes : Item{};
    items.store(static_cast<Item*>(sink.data) + first, count);
  });
}

template <class F, class... T>
void mark(Context& context, int n, MarkSink sink, F test, const T*... arrays) {
  if (n > 0) launch(context, mark_kernel<F, T...>, divide_up(n, 8 * block_size), block_size, n, sink, test, arrays...);
}

}  // namespace roost::detail::gpu
