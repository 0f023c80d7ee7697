// What each back end does for a comparison. All arrays are where its kernels can use them.
#pragma once

#include <memory>
#include <vector>

#include "compare/complex.hpp"
#include "roost/compare.hpp"
#include "runtime/context.hpp"
#include "runtime/marks.hpp"

namespace roost::detail {

template <class T>
Stronger<T> stronger(const Threshold& threshold) {
  const auto amplitude = [](double decibels) { return static_cast<T>(std::pow(10.0, decibels / 20)); };
  return {amplitude(threshold.margin_db), amplitude(threshold.floor_db)};
}

/// The frames of one type of signal.
struct Framing {
  int length = 1;
  bool real = false;
  std::vector<double> window;  ///< empty for none

  [[nodiscard]] int bins() const { return real ? length / 2 + 1 : length; }
  /// The real numbers in a frame, and the window's weight for each.
  [[nodiscard]] int numbers() const { return real ? length : 2 * length; }
  template <class T>
  [[nodiscard]] std::vector<T> weights() const {
    std::vector<T> each;
    for (const double weight : window) each.insert(each.end(), real ? 1 : 2, static_cast<T>(weight));
    return each;
  }
  /// Whether pairs of real samples can be taken as the complex samples of a transform half as long.
  [[nodiscard]] bool halved() const { return real && length % 2 == 0; }
  [[nodiscard]] int transform_length() const { return halved() ? length / 2 : length; }
};

/// Compares the spectra of one framing and precision.
class SpectrumKernel {
 public:
  virtual ~SpectrumKernel() = default;
  /// Writes a byte for each bin. The signals have at most 2^30 samples.
  virtual void run(const void* a, const void* b, int frames, const Threshold& threshold, std::uint8_t* out) = 0;
};

/// exp(-2 pi i k / n) for k below `count`.
template <class T>
std::vector<Complex<T>> roots_of_unity(int n, int count);

#define ROOST_COMPARE_KERNELS                                                                                  \
  void relate(Context& context, const Numbers& a, Relation relation, const Operand& b, const MarkSink& sink);  \
  void mark_stronger(Context& context, const Numbers& a, const void* b, const Threshold& threshold,            \
                     const MarkSink& sink);                                                                    \
  int count_set(Context& context, const std::uint8_t* bits, int bytes);                                        \
  /* Writes `first` plus the index of each bit that is set. */                                                 \
  void list_set(Context& context, const std::uint8_t* bits, int bytes, std::int64_t first, std::int64_t* out); \
  std::unique_ptr<SpectrumKernel> spectrum_kernel(Context& context, const Framing& framing, bool single);

namespace cpu {
ROOST_COMPARE_KERNELS
}
namespace gpu {
ROOST_COMPARE_KERNELS
std::unique_ptr<SpectrumKernel> cufft_kernel(Context& context, const Framing& framing, bool single);
}  // namespace gpu

#undef ROOST_COMPARE_KERNELS

}  // namespace roost::detail
