// Spectra of power-of-two lengths on a GPU, with no spectrum ever in memory. Each thread holds 16 samples of a frame in
// registers, and the frame's threads trade them through shared memory between passes of radix 16.
#include "compare/butterflies.hpp"
#include "compare/kernels.hpp"
#include "runtime/buffer.hpp"
#include "runtime/cuda/launch.cuh"

namespace roost::detail::gpu {

namespace {

constexpr int held = 16;

template <class T>
struct alignas(2 * sizeof(T)) Sample : Complex<T> {};

template <class T>
struct Job {
  const Sample<T>*a, *b;
  const T* window;              // or null
  const Sample<T>* roots;       // of the transform's length
  const Sample<T>* real_roots;  // of twice that, or null for complex signals
  int frames;
  Stronger<T> stronger;
  std::uint8_t* out;
};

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
    Complex<T> twiddle[held];
    ROOST_UNROLL
    for (int r = 1; r < held; r *= 2) twiddle[r] = Sample<T>(roots[first * r]);
    butterfly<held>(v);
    __syncthreads();
    Sample<T>* to = shared + padded(q + held * first);
    to[0] = {v[0]};
    ROOST_UNROLL
    for (int r = 1; r < held; ++r) {
      const int high = r >= 8 ? 8 : r >= 4 ? 4 : r >= 2 ? 2 : 1;
      if (r != high) twiddle[r] = twiddle[high] * twiddle[r - high];
      to[padded(S * r)] = {v[r] * twiddle[r]};
    }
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
      for (int r = 0; r < held; ++r) {
        const int k = t + r * stride;
        const Sample<T> weight =
            Real ? reinterpret_cast<const Sample<T>*>(job.window)[k] : Sample<T>{{job.window[k], job.window[k]}};
        v[r] = {v[r].re * weight.re, v[r].im * weight.im};
      }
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

template <class T>
struct Variant {
  void (*kernel)(Job<T>) = nullptr;
  int threads = 0, frames = 0, shared_bytes = 0;
};

template <class T, int N = 128>
Variant<T> variant_for(int length, bool real) {
  using Own = Shape<T, N>;
  if (length == N)
    return {real ? fused_kernel<T, N, true> : fused_kernel<T, N, false>, Own::threads, Own::frames, Own::shared_bytes};
  if constexpr (N * sizeof(T) < 32768) return variant_for<T, 2 * N>(length, real);
  return {};
}

template <class T>
class FusedSpectra final : public SpectrumKernel {
 public:
  FusedSpectra(Context& context, const Framing& framing, Variant<T> variant)
      : context_(context),
        variant_(variant),
        window_(context, std::vector<T>(framing.window.begin(), framing.window.end())),
        roots_(context, roots_of_unity<T>(framing.transform_length(), framing.transform_length())),
        real_roots_(context, roots_of_unity<T>(framing.length, framing.real ? framing.transform_length() : 0)) {
    check(cudaFuncSetAttribute(variant.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, variant.shared_bytes),
          "preparing the transform");
  }

  void run(const void* a, const void* b, int frames, const Threshold& threshold, std::uint8_t* out) override {
    const auto samples = [](const void* memory) { return static_cast<const Sample<T>*>(memory); };
    const Job<T> job{samples(a),
                     samples(b),
                     window_.data(),
                     samples(roots_.data()),
                     samples(real_roots_.data()),
                     frames,
                     stronger<T>(threshold),
                     out};
    variant_.kernel<<<divide_up(frames, variant_.frames), variant_.threads, variant_.shared_bytes,
                      native(context_).stream()>>>(job);
    check(cudaGetLastError(), "launching the transform");
  }

 private:
  Context& context_;
  Variant<T> variant_;
  Buffer<T> window_;
  Buffer<Complex<T>> roots_, real_roots_;
};

template <class T>
std::unique_ptr<SpectrumKernel> best_kernel(Context& context, const Framing& framing) {
  int device = 0, most_shared = 0;
  check(cudaGetDevice(&device), "finding the current GPU");
  check(cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), "describing the GPU");
  const Variant<T> variant = variant_for<T>(framing.transform_length(), framing.real);
  if (!variant.kernel || variant.shared_bytes > most_shared) return cufft_kernel(context, framing, sizeof(T) == 4);
  return std::make_unique<FusedSpectra<T>>(context, framing, variant);
}

}  // namespace

std::unique_ptr<SpectrumKernel> spectrum_kernel(Context& context, const Framing& framing, bool single) {
  return single ? best_kernel<float>(context, framing) : best_kernel<double>(context, framing);
}

}  // namespace roost::detail::gpu
