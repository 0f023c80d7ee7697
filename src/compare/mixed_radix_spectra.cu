// Spectra of lengths with small prime factors on a GPU. A block takes some frames through one pass after another,
// between two arrays in shared memory.
#include "compare/butterflies.hpp"
#include "compare/fused_spectra.cuh"

namespace roost::detail::gpu {

namespace {

/// Divides numbers below a million, in a fraction of the time that integers take.
struct Divider {
  float inverse;

  __device__ explicit Divider(int divisor) : inverse(quick_reciprocal(static_cast<float>(divisor))) {}
  __device__ int operator()(int number) const { return static_cast<int>((number + 0.5F) * inverse); }
};

/// As butterflies.hpp describes it, for frames of length n.
template <int R, class T>
__device__ __forceinline__ void pass(const Sample<T>* x, Sample<T>* y, int frames, int n, int s,
                                     const Sample<T>* __restrict__ roots) {
  const int each = n / R;
  const Divider by_each(each), by_s(s);
  Complex<T> own_roots[R];
  ROOST_UNROLL
  for (int r = 0; r <= R / 2; ++r) {
    own_roots[r] = Sample<T>(roots[r * each]);
    own_roots[(R - r) % R] = own_roots[r].conjugate();
  }
#pragma unroll 1
  for (int j = threadIdx.x; j < frames * each; j += blockDim.x) {
    const int frame = by_each(j), t = j - frame * each, first = by_s(t) * s;
    Complex<T> v[R];
    ROOST_UNROLL
    for (int r = 0; r < R; ++r) v[r] = Sample<T>(x[frame * n + t + r * each]);
    any_butterfly<R>(v, own_roots);
    if (s < each) {
      const Twiddles<R, T> twiddles(roots, first);
      ROOST_UNROLL
      for (int r = 1; r < R; ++r) v[r] = v[r] * twiddles.power[r];
    }
    ROOST_UNROLL
    for (int r = 0; r < R; ++r) y[frame * n + t + (R - 1) * first + r * s] = {v[r]};
  }
}

template <class T>
__device__ __forceinline__ void load(const Job<T>& job, const Sample<T>* signal, int first, int samples,
                                     Sample<T>* to) {
  const Divider by_length(job.length);
  const bool pairs = job.real_roots != nullptr, lone = job.real && !pairs;
#pragma unroll 5
  for (int j = threadIdx.x; j < samples; j += blockDim.x) {
    to[j] = lone ? Sample<T>{{reinterpret_cast<const T*>(signal)[first + j], 0}} : signal[first + j];
  }
  for (int j = threadIdx.x; job.window && j < samples; j += blockDim.x) {
    const int k = j - by_length(j) * job.length;
    to[j] = {{to[j].re * job.window[pairs ? 2 * k : k], to[j].im * job.window[pairs ? 2 * k + 1 : k]}};
  }
}

template <class T>
__global__ void __launch_bounds__(sizeof(T) == 4 ? 1024 : 512) mixed_radix_kernel(const __grid_constant__ Job<T> job) {
  extern __shared__ __align__(16) char memory[];
  const int n = job.length, first = blockIdx.x * job.block_frames;
  const int frames = smaller(job.block_frames, job.frames - first);
  const int bins = job.real_roots ? n + 1 : job.real ? n / 2 + 1 : n;
  Sample<T>*x = reinterpret_cast<Sample<T>*>(memory), *y = x + frames * n;
  T* of_a = reinterpret_cast<T*>(y + frames * n);

  const int sample_bytes = job.real && !job.real_roots ? sizeof(T) : sizeof(Sample<T>);
  const char* later = reinterpret_cast<const char*>(job.b) + std::int64_t{first} * n * sample_bytes;
  for (int at = 128 * threadIdx.x; at < frames * n * sample_bytes; at += 128 * blockDim.x)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(later + at));

  // Both signals take the very same instructions, so equal frames give equal magnitudes.
#pragma unroll 1
  for (int side = 0; side < 2; ++side) {
    load(job, side == 0 ? job.a : job.b, first * n, frames * n, y);
    for (int s = 1, left = n; true;) {
      __syncthreads();
      Sample<T>* written = y;
      y = x;
      x = written;
      if (left == 1) break;
      Radices::with(Radices::next(left), [&](auto radix) {
        constexpr int R = decltype(radix)::value;
        pass<R>(x, y, frames, n, s, job.roots);
        s *= R;
        left /= R;
      });
    }
    const Divider by_bins(bins);
    for (int j = threadIdx.x; j < frames * bins; j += blockDim.x) {
      Complex<T> bin;
      if (job.real) {
        const int frame = by_bins(j), k = j - frame * bins;
        const auto at = [&](int place) { return Sample<T>(x[frame * n + (place == n ? 0 : place)]); };
        bin = job.real_roots ? real_bin<T>(at(k), at(n - k), Sample<T>(job.real_roots[k])) : at(k);
      } else {
        bin = Sample<T>(x[j]);
      }
      const T size = magnitude(bin);
      if (side == 0) of_a[j] = size;
      if (side == 1) job.out[first * bins + j] = job.stronger(of_a[j], size);
    }
  }
}

}  // namespace

template <class T>
Variant<T> mixed_radix_variant(const Framing& framing) {
  constexpr int per_thread = 10, most_threads = sizeof(T) == 4 ? 1024 : 512;
  const int n = framing.transform_length();
  if (!Radices::make_up(n) || n > 2 * per_thread * most_threads) return {};
  const int frames = larger(1024 / n, 1);
  const int threads = smaller(divide_up(frames * n, per_thread * warp_size) * warp_size, int{most_threads});
  return {mixed_radix_kernel<T>, threads, frames,
          static_cast<int>(frames * (2 * n * sizeof(Sample<T>) + framing.bins() * sizeof(T)))};
}
template Variant<float> mixed_radix_variant(const Framing&);
template Variant<double> mixed_radix_variant(const Framing&);

}  // namespace roost::detail::gpu
