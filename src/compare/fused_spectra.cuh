// The GPU's kernels that go from samples to results, with no spectrum ever in memory.
#pragma once

#include "compare/kernels.hpp"
#include "runtime/cuda/launch.cuh"

namespace roost::detail::gpu {

template <class T>
struct alignas(2 * sizeof(T)) Sample : Complex<T> {};

/// Powers 1 to R - 1 of roots[first], for R up to 16. Only the powers of two are loaded.
template <int R, class T>
struct Twiddles {
  Complex<T> power[R];

  __device__ __forceinline__ Twiddles(const Sample<T>* roots, unsigned first) {
    ROOST_UNROLL
    for (int r = 1; r < R; ++r) {
      const int high = r >= 8 ? 8 : r >= 4 ? 4 : r >= 2 ? 2 : 1;
      power[r] = r == high ? Complex<T>(Sample<T>(roots[first * r])) : power[high] * power[r - high];
    }
  }
};

/// Sample k times its weight or, if it is a pair of real samples, their weights.
template <class T>
__device__ __forceinline__ Complex<T> windowed(Complex<T> sample, const T* window, int k, bool is_pair) {
  const Sample<T> weight = is_pair ? reinterpret_cast<const Sample<T>*>(window)[k] : Sample<T>{{window[k], window[k]}};
  return {sample.re * weight.re, sample.im * weight.im};
}

template <class T>
struct Job {
  const Sample<T>*a, *b;
  const T* window;              // or null
  const Sample<T>* roots;       // of the transform's length
  const Sample<T>* real_roots;  // of twice that, or null unless pairs of real samples are taken as complex ones
  int frames;
  int length, block_frames;  // of the transform, and the frames that a block takes
  bool real;
  std::uint64_t radices;
  Stronger<T> stronger;
  std::uint8_t* out;
};

/// A kernel and how to launch it. There is no kernel if the framing does not suit.
template <class T>
struct Variant {
  void (*kernel)(Job<T>) = nullptr;
  int threads = 0, frames = 0, shared_bytes = 0;
  std::uint64_t radices = 0;  ///< of the passes, if the kernel has no fixed ones
};

/// For powers of two.
template <class T>
Variant<T> register_variant(const Framing& framing);
/// For lengths with small prime factors.
template <class T>
Variant<T> mixed_radix_variant(const Framing& framing);

}  // namespace roost::detail::gpu
