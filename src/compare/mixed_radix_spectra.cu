// Spectra of lengths with small prime factors on a GPU. A block takes some frames through one pass after another,
// between two arrays in shared memory.
#include "compare/butterflies.hpp"
#include "compare/fused_spectra.cuh"

namespace roost::detail::gpu {

namespace {

constexpr int radix_bits = 4;

/// Divides numbers below a million, in a fraction of the time that integers take.
struct Divider {
  float inverse;

  __device__ explicit Divider(int divisor) : inverse(quick_reciprocal(static_cast<float>(divisor))) {}
  __device__ int operator()(int number) const { return static_cast<int>((number + 0.5F) * inverse); }
};

/// One signal's frames in a block, from its samples to its results.
template <class T>
struct Part {
  const Job<T>& job;
  int first, frames;  ///< of all frames
  int bins;
  T* of_a;
  bool is_b;

  [[nodiscard]] __device__ bool in_pairs() const { return job.real_roots != nullptr; }

  /// Samples k, k + step, ... of the frame that starts at `start`.
  template <int R>
  __device__ __forceinline__ void load(Complex<T> (&v)[R], int start, int k, int step) const {
    const Sample<T>* signal = is_b ? job.b : job.a;
    const int at = first * job.length + start + k;
    if (job.real && !in_pairs()) {
      ROOST_UNROLL
      for (int r = 0; r < R; ++r) v[r] = {reinterpret_cast<const T*>(signal)[at + r * step], 0};
    } else {
      ROOST_UNROLL
      for (int r = 0; r < R; ++r) v[r] = Sample<T>(signal[at + r * step]);
    }
    if (job.window == nullptr) return;
    ROOST_UNROLL
    for (int r = 0; r < R; ++r) v[r] = windowed(v[r], job.window, k + r * step, in_pairs());
  }

  /// Takes bin j of the block.
  __device__ __forceinline__ void settle(int j, Complex<T> bin) const {
    const T square = bin.re * bin.re + bin.im * bin.im;
    const T size = square > T{0x1p-100} && square < T{0x1p100} ? quick_sqrt(square) : far_magnitude(bin);
    if (is_b) {
      job.out[first * bins + j] = job.stronger(of_a[j], size);
    } else {
      of_a[j] = size;
    }
  }
  __device__ __noinline__ static T far_magnitude(Complex<T> bin) { return magnitude(bin); }
};

/// As butterflies.hpp describes it. The first pass reads the signal, and the last settles its bins if it can.
template <int R, class T>
__device__ __forceinline__ void pass(const Part<T>& part, const Sample<T>* x, Sample<T>* y, int s) {
  const int n = part.job.length, each = n / R;
  const Divider by_each(each), by_s(s);
  Complex<T> own_roots[R];
  ROOST_UNROLL
  for (int r = 0; r <= R / 2; ++r) {
    own_roots[r] = Sample<T>(part.job.roots[r * each]);
    own_roots[(R - r) % R] = own_roots[r].conjugate();
  }
#pragma unroll 1
  for (int j = threadIdx.x; j < part.frames * each; j += blockDim.x) {
    const int frame = by_each(j), t = j - frame * each, first = by_s(t) * s;
    Complex<T> v[R];
    if (s == 1) {
      part.load(v, frame * n, t, each);
    } else {
      ROOST_UNROLL
      for (int r = 0; r < R; ++r) v[r] = Sample<T>(x[frame * n + t + r * each]);
    }
    any_butterfly<R>(v, own_roots);
    if (s < each) {
      const Twiddles<R, T> twiddles(part.job.roots, first);
      ROOST_UNROLL
      for (int r = 1; r < R; ++r) v[r] = v[r] * twiddles.power[r];
    }
    if (s < each || part.in_pairs()) {
      ROOST_UNROLL
      for (int r = 0; r < R; ++r) y[frame * n + t + (R - 1) * first + r * s] = {v[r]};
    } else {
      ROOST_UNROLL
      for (int r = 0; r < R; ++r) {
        if (t + r * s < part.bins) part.settle(frame * part.bins + t + r * s, v[r]);
      }
    }
  }
}

/// Bins k and n - k of a real signal come from the same two of its pairs' transform.
template <class T>
__device__ __forceinline__ void settle_pairs(const Part<T>& part, const Sample<T>* x) {
  const int n = part.job.length, each = n / 2 + 1;
  const Divider by_each(each);
  for (int j = threadIdx.x; j < part.frames * each; j += blockDim.x) {
    const int frame = by_each(j), k = j - frame * each;
    const Sample<T> bin = x[frame * n + k], mirror = x[frame * n + (k == 0 ? 0 : n - k)], root = part.job.real_roots[k];
    part.settle(frame * part.bins + k, real_bin<T>(bin, mirror, root));
    if (2 * k < n) part.settle(frame * part.bins + n - k, real_bin<T>(mirror, bin, {-root.re, root.im}));
  }
}

template <class T>
constexpr int most_threads = sizeof(T) == 4 ? 1024 : 512;

template <class T>
__global__ void __launch_bounds__(most_threads<T>) mixed_radix_kernel(const __grid_constant__ Job<T> job) {
  extern __shared__ __align__(16) char memory[];
  const int n = job.length, first = blockIdx.x * job.block_frames;
  const int frames = smaller(job.block_frames, job.frames - first), samples = frames * n;
  auto* arrays = reinterpret_cast<Sample<T>*>(memory);
  Part<T> part{job, first, frames,
               job.real_roots ? n + 1
               : job.real     ? n / 2 + 1
                              : n,
               reinterpret_cast<T*>(arrays + 2 * samples)};

  const int sample_bytes = job.real && !job.real_roots ? sizeof(T) : sizeof(Sample<T>);
  const char* later = reinterpret_cast<const char*>(job.b) + std::int64_t{first} * n * sample_bytes;
  for (int at = 128 * threadIdx.x; at < samples * sample_bytes; at += 128 * blockDim.x)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(later + at));

  // Both signals take the very same instructions, so equal frames give equal magnitudes.
  int written = 0;
#pragma unroll 1
  for (int side = 0; side < 2; ++side) {
    part.is_b = side == 1;
    int s = 1;
    for (std::uint64_t radices = job.radices; radices != 0; radices >>= radix_bits) {
      const int radix = radices % (1 << radix_bits);
      Radices::with(radix,
                    [&](auto r) { pass<decltype(r)::value>(part, arrays + written, arrays + samples - written, s); });
      s *= radix;
      written = samples - written;
      __syncthreads();
    }
    if (part.in_pairs()) settle_pairs(part, arrays + written);
  }
}

}  // namespace

template <class T>
Variant<T> mixed_radix_variant(const Framing& framing) {
  const int n = framing.transform_length();
  if (n == 1 || n > 1 << 15 || !Radices::make_up(n)) return {};
  // The odd radices come first, as their stores fall in different banks of the shared memory.
  std::uint64_t radices = 0;
  int largest = 0;
  for (int left = n, radix = 0; left > 1; left /= radix) {
    radix = Radices::next(left);
    radices = radices << radix_bits | radix;
    largest = larger(largest, radix);
  }
  const int frames = larger<int>(8192 / sizeof(T) / n, 1);
  const int threads = smaller(divide_up(frames * n, larger(largest, 8) * warp_size) * warp_size, int{most_threads<T>});
  const auto bytes = static_cast<int>(frames * (2 * n * sizeof(Sample<T>) + framing.bins() * sizeof(T)));
  return {mixed_radix_kernel<T>, threads, frames, bytes, radices};
}
template Variant<float> mixed_radix_variant(const Framing&);
template Variant<double> mixed_radix_variant(const Framing&);

}  // namespace roost::detail::gpu
