// Spectra of power-of-two lengths on a GPU. Each thread holds 16 samples of a frame in registers, and the frame's
// threads trade them through shared memory between passes of radix 16.
#include "compare/butterflies.hpp"
#include "compare/fused_spectra.cuh"

namespace roost::detail::gpu {

namespace {

constexpr int held = 16;

template <class T, int N>
struct Shape {
  static constexpr int frame_threads = N / held, threads = frame_threads > block_size ? frame_threads : block_size;
  static constexpr int frames = threads / frame_threads;
  static constexpr int frame_room = N + N / held;
  static constexpr int shared_bytes = frames * frame_room * sizeof(Sample<T>);
  // As many on a multiprocessor as leave enough registers.
  static constexpr int blocks = threads > block_size ? 1 : sizeof(T) == 4 ? 3 : 2;
};

/// A gap after every 16 samples keeps the first pass's stores in different banks.
__device__ __forceinline__ int padded(unsigned index) { return index + index / held; }

/// From sequences at stride S to the transform. On entry and on return, v[r] is item t + r N / 16.
template <int N, int S, class T>
__device__ __forceinline__ void transform(Complex<T> (&v)[held], unsigned t, Sample<T>* shared,
                                          const Sample<T>* roots) {
  constexpr int length = N / S;
  if constexpr (length <= held) {
    ROOST_UNROLL
    for (int j = 0; j < held / length; ++j) butterfly<length, held / length>(v + j);
  } else {
    const unsigned q = t % S, first = t - q;
    const Twiddles<held, T> twiddles(roots, first);
    butterfly<held>(v);
    __syncthreads();
    Sample<T>* to = shared + padded(q + held * first);
    to[0] = {v[0]};
    ROOST_UNROLL
    for (int r = 1; r < held; ++r) to[padded(S * r)] = {v[r] * twiddles.power[r]};
    __syncthreads();
    ROOST_UNROLL
    for (int r = 0; r < held; ++r) v[r] = Sample<T>(shared[padded(t) + padded(r * (N / held))]);
    transform<N, S * held>(v, t, shared, roots);
  }
}

template <class T, int N, bool Real>
__global__ void __launch_bounds__(Shape<T, N>::threads, resident_blocks(Shape<T, N>::blocks)) fused_kernel(Job<T> job) {
  using Own = Shape<T, N>;
  constexpr int stride = Own::frame_threads;
  extern __shared__ __align__(16) char memory[];
  const unsigned t = threadIdx.x % stride, slot = threadIdx.x / stride;
  Sample<T>* shared = reinterpret_cast<Sample<T>*>(memory) + slot * Own::frame_room;
  // Threads past the last frame repeat it, as they must reach the barriers.
  const int frame = smaller<int>(blockIdx.x * Own::frames + slot, job.frames - 1);
  std::uint8_t* out = job.out + frame * (Real ? N + 1 : N) + t;

  const char* later = reinterpret_cast<const char*>(job.b + frame * N + t * held);
  for (int line = 0; line < held * sizeof(Sample<T>); line += 128)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(later + line));

  T of_a[held + 1];
  // Both signals take the very same instructions, so equal frames give equal magnitudes.
#pragma unroll 1
  for (int side = 0; side < 2; ++side) {
    const Sample<T>* samples = (side == 0 ? job.a : job.b) + frame * N + t;
    Complex<T> v[held];
    ROOST_UNROLL
    for (int r = 0; r < held; ++r) v[r] = Sample<T>(samples[r * stride]);
    if (job.window) {
      ROOST_UNROLL
      for (int r = 0; r < held; ++r) v[r] = windowed(v[r], job.window, t + r * stride, Real);
    }
    transform<N, 1>(v, t, shared, job.roots);

    const auto settle = [&](int r, T size) {
      if (side == 1) out[r * stride] = job.stronger(of_a[r], size);
      of_a[r] = size;
    };
    if constexpr (Real) {
      __syncthreads();
      ROOST_UNROLL
      for (int r = 0; r < held; ++r) shared[t + r * stride] = {v[r]};
      if (t == 0) {
        shared[N] = {v[0]};
        settle(held, std::abs(v[0].re - v[0].im));
      }
      __syncthreads();
    }
    ROOST_UNROLL
    for (int r = 0; r < held; ++r) {
      const int k = t + r * stride;
      if constexpr (Real) v[r] = real_bin<T>(v[r], Sample<T>(shared[N - k]), Sample<T>(job.real_roots[k]));
      settle(r, magnitude(v[r]));
    }
  }
}

template <class T, int N = 128>
Variant<T> variant_for(int length, bool real) {
  using Own = Shape<T, N>;
  if (length == N)
    return {real ? fused_kernel<T, N, true> : fused_kernel<T, N, false>, Own::threads, Own::frames, Own::shared_bytes};
  if constexpr (N * sizeof(T) < 32768) return variant_for<T, 2 * N>(length, real);
  return {};
}

}  // namespace

template <class T>
Variant<T> register_variant(const Framing& framing) {
  return variant_for<T>(framing.transform_length(), framing.real);
}
template Variant<float> register_variant(const Framing&);
template Variant<double> register_variant(const Framing&);

}  // namespace roost::detail::gpu
