// Spectra on the CPU. A thread takes a tile of frames from samples to results while it stays in its cache.
#include <algorithm>
#include <array>

#include "compare/butterflies.hpp"
#include "compare/cpu_fft.hpp"
#include "compare/kernels.hpp"
#include "runtime/buffer.hpp"
#include "runtime/chains.hpp"

namespace roost::detail::cpu {

namespace {

/// The frames of a full tile.
template <class T>
constexpr int lanes = 64 / sizeof(T);

/// Transposes a block of `Rows` rows by perfect shuffles, which compilers turn into SIMD permutations.
template <int Rows, class T, std::size_t Size>
ROOST_INLINE std::array<T, Size> transposed(const std::array<T, Size>& block) {
  if constexpr (Rows == 1) {
    return block;
  } else {
    std::array<T, Size> shuffled;
    for (std::size_t k = 0; k < Size / 2; ++k) shuffled[2 * k] = block[k], shuffled[2 * k + 1] = block[Size / 2 + k];
    return transposed<Rows / 2>(shuffled);
  }
}

/// Puts frames side by side. A sample has `Parts` numbers, and a weight for each of them if there is a window.
template <int Parts, class T>
ROOST_SIMD void gather(const T* frames, const T* weights, int samples, int count, int width, Tile<T> tile) {
  constexpr int side = lanes<T>, stretch = side / Parts;
  const auto frame = [=](int f) { return frames + smaller(f, count - 1) * samples * Parts; };
  int first = 0;
  for (; width == side && first + stretch <= samples; first += stretch) {
    std::array<T, side * side> block;
    for (int f = 0; f < side; ++f) {
      prefetch(frame(f) + Parts * smaller(first + 8 * stretch, samples));
      std::copy_n(frame(f) + Parts * first, side, &block[f * side]);
    }
    block = transposed<side>(block);
    for (int k = 0; k < stretch; ++k) {
      std::copy_n(&block[Parts * k * side], side, tile.re + (first + k) * side);
      for (int f = 0; f < side; ++f) tile.im[(first + k) * side + f] = Parts == 2 ? block[(2 * k + 1) * side + f] : 0;
    }
  }
  for_each_sample(samples - first, width, [=](int k, int at) {
    const T* sample = frame(at - k * width) + Parts * (first + k);
    tile.set(first * width + at, {sample[0], Parts == 2 ? sample[1] : 0});
  });
  if (weights == nullptr) return;
  for_each_sample(samples, width, [=](int k, int at) {
    tile.re[at] *= weights[Parts * k];
    tile.im[at] *= weights[Parts * k + Parts - 1];
  });
}

/// The magnitudes of a transform, or, with roots, of the real signal whose pairs it is the transform of.
template <class T>
ROOST_SIMD void measure(Tile<T> tile, int bins, int width, const Complex<T>* roots, T* out) {
  if (roots == nullptr) return for_each_sample(bins * width, 1, [=](int, int at) { out[at] = magnitude(tile[at]); });
  const int n = bins - 1;
  for (int f = 0; f < width; ++f) tile.set(n * width + f, tile[f]);
  for_each_sample(bins, width, [=](int k, int at) {
    out[at] = magnitude(real_bin(tile[at], tile[at + (n - 2 * k) * width], {roots[k].re, roots[k].im}));
  });
}

template <class T>
ROOST_SIMD void decide(const T* a, const T* b, int bins, int count, int width, Stronger<T> test, std::uint8_t* scratch,
                       std::uint8_t* out) {
  std::uint8_t* marks = width == 1 ? out : scratch;
  for_each_sample(bins * width, 1, [=](int, int at) { marks[at] = test(a[at], b[at]); });
  if (width == 1) return;
  constexpr int stretch = 32;
  for (int first = 0; first < bins; first += stretch) {
    const int last = smaller(stretch, bins - first);
    std::array<std::uint8_t, stretch * lanes<T>> block{};
    std::copy_n(marks + first * width, last * width, block.data());
    block = transposed<stretch>(block);
    for (int f = 0; f < count; ++f) std::copy_n(&block[f * stretch], last, out + f * bins + first);
  }
}

template <class T>
class TiledSpectra final : public SpectrumKernel {
 public:
  TiledSpectra(Context& context, const Framing& framing)
      : context_(context),
        framing_{framing.length, framing.real},
        fft_(framing.transform_length()),
        weights_(framing.weights<T>()) {
    if (framing.halved()) roots_ = roots_of_unity<T>(framing.length, framing.bins());
  }

  void run(const void* a, const void* b, int frames, const Threshold& threshold, std::uint8_t* out) override {
    constexpr int cached_bytes = 1 << 21, parts = 6;
    const int bins = framing_.bins(), room = fft_.room() + 1;
    const int width = frames >= lanes<T> && room <= cached_bytes / (parts * 64) ? lanes<T> : 1;
    const int tiles = divide_up(frames, width);
    // A call on the CPU is not worth a thread for less.
    const int threads =
        std::clamp(divide_up(std::int64_t{frames} * room, 1 << 14), 1, smaller(tiles, omp_get_max_threads()));
    const std::size_t part =
        (divide_up(std::int64_t{room} * width, lanes<T>) | 1) * std::size_t{lanes<T>};  // odd, for the caches' sets
    const Buffer<T> memory(context_, threads * parts * part);
    const Stronger<T> test = stronger<T>(threshold);
    std::atomic<int> next = 0;
    const int batch = divide_up(1 << 13, room * width);
    for_each_block(threads, 1, [&](int thread, int, int) {
      T* own = memory.data() + thread * parts * part;
      for (int claimed = 0; (claimed = next.fetch_add(batch)) < tiles;) {
        for (int tile = claimed; tile < smaller(claimed + batch, tiles); ++tile) {
          const int first = tile * width, count = smaller(width, frames - first);
          // Both signals take the very same steps, so equal frames give equal magnitudes.
          for (int side = 0; side < 2; ++side) {
            const T* signal = static_cast<const T*>(side == 0 ? a : b) + std::int64_t{first} * framing_.numbers();
            transform(signal, count, width, {own, own + part}, {own + 2 * part, own + 3 * part},
                      own + (4 + side) * part);
          }
          decide(own + 4 * part, own + 5 * part, bins, count, width, test, reinterpret_cast<std::uint8_t*>(own),
                 out + std::int64_t{first} * bins);
        }
      }
    });
  }

 private:
  void transform(const T* frames, int count, int width, Tile<T> data, Tile<T> spare, T* magnitudes) const {
    const int samples = framing_.transform_length();
    const T* weights = weights_.empty() ? nullptr : weights_.data();
    if (framing_.numbers() == samples) {
      gather<1>(frames, weights, samples, count, width, data);
    } else {
      gather<2>(frames, weights, samples, count, width, data);
    }
    fft_.run(data, spare, width);
    measure(data, framing_.bins(), width, roots_.empty() ? nullptr : roots_.data(), magnitudes);
  }

  Context& context_;
  Framing framing_;
  Fft<T> fft_;
  std::vector<T> weights_;
  std::vector<Complex<T>> roots_;
};

}  // namespace

std::unique_ptr<SpectrumKernel> spectrum_kernel(Context& context, const Framing& framing, bool single) {
  if (single) return std::make_unique<TiledSpectra<float>>(context, framing);
  return std::make_unique<TiledSpectra<double>>(context, framing);
}

}  // namespace roost::detail::cpu
