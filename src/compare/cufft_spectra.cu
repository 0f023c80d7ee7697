// Spectra of any length on a GPU, through cuFFT, a bounded number of frames at a time.
#include <list>

#include "compare/cufft_library.hpp"
#include "compare/kernels.hpp"
#include "runtime/backend.hpp"

namespace roost::detail::gpu {

namespace {

constexpr int piece_samples = 1 << 25;  // pieces that fit the L2 cache were slower

template <class T>
void apply_window(Context& context, const T* signal, int numbers, const T* weights, int period, T* out) {
  stream(context, numbers, [=] __device__(int i) { out[i] = signal[i] * weights[i % period]; });
}

template <class T>
class CufftSpectra final : public SpectrumKernel {
 public:
  CufftSpectra(Context& context, const Framing& framing)
      : context_(context), framing_{framing.length, framing.real}, weights_(context, framing.weights<T>()) {}

  void run(const void* a, const void* b, int frames, const Threshold& threshold, std::uint8_t* out) override {
    const int bins = framing_.bins(), numbers = framing_.numbers();
    // An even step keeps real frames of odd length aligned as cuFFT asks.
    const int step = smaller(frames, 2 * divide_up(piece_samples / 2, framing_.length));
    const Buffer<T> windowed(context_, weights_.empty() ? 0 : step * numbers);
    const Buffer<Complex<T>> spectra[2] = {{context_, std::size_t{1} * step * bins},
                                           {context_, std::size_t{1} * step * bins}};
    for (int first = 0; first < frames; first += step) {
      const CufftPlan& plan = plan_for(smaller(step, frames - first));
      const Buffer<char> work(context_, plan.work_bytes());
      for (int side = 0; side < 2; ++side) {
        const T* signal = static_cast<const T*>(side == 0 ? a : b) + std::int64_t{first} * numbers;
        if (!windowed.empty()) {
          apply_window(context_, signal, plan.frames() * numbers, weights_.data(), numbers, windowed.data());
          signal = windowed.data();
        }
        plan.run(signal, spectra[side].data(), work.data());
      }
      const Numbers of_a(spectra[0].data(), plan.frames() * bins, number_type<std::complex<T>>());
      mark_stronger(context_, of_a, spectra[1].data(), threshold, {out + first * bins});
    }
  }

 private:
  /// Plans take milliseconds to make, so the latest few are kept.
  const CufftPlan& plan_for(int frames) {
    for (const CufftPlan& plan : plans_) {
      if (plan.frames() == frames) return plan;
    }
    if (plans_.size() == 8) {
      context_.synchronize();
      plans_.pop_front();
    }
    return plans_.emplace_back(context_, framing_.length, frames, framing_.real, sizeof(T) == 4);
  }

  Context& context_;
  Framing framing_;
  Buffer<T> weights_;
  std::list<CufftPlan> plans_;
};

}  // namespace

std::unique_ptr<SpectrumKernel> cufft_kernel(Context& context, const Framing& framing, bool single) {
  if (single) return std::make_unique<CufftSpectra<float>>(context, framing);
  return std::make_unique<CufftSpectra<double>>(context, framing);
}

}  // namespace roost::detail::gpu
