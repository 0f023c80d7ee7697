#include <numbers>
#include <random>
#include <unsupported/Eigen/FFT>

#include "roost/compare.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Complex = std::complex<double>;

template <class T>
constexpr bool is_real = std::floating_point<T>;

template <class T>
std::vector<T> noise(std::size_t n, unsigned seed, double scale = 1) {
  std::minstd_rand random(seed);
  const auto next = [&] { return scale * (static_cast<double>(random() % 20001) / 10000 - 1); };
  std::vector<T> signal(n);
  for (T& sample : signal) {
    sample = next();
    if constexpr (!is_real<T>) sample.imag(next());
  }
  return signal;
}

/// The magnitudes of each frame's bins, by Eigen's transform.
std::vector<double> magnitudes(std::vector<Complex> signal, int length, bool real, const std::vector<double>& window) {
  Eigen::FFT<double> fft;
  std::vector<double> sizes;
  std::vector<Complex> spectrum(length);
  for (std::size_t first = 0; first < signal.size(); first += length) {
    for (std::size_t k = 0; k < window.size(); ++k) signal[first + k] *= window[k];
    spectrum[0] = signal[first];
    if (length > 1) fft.fwd(spectrum.data(), &signal[first], length);
    for (int k = 0; k < (real ? length / 2 + 1 : length); ++k) sizes.push_back(std::abs(spectrum[k]));
  }
  return sizes;
}

struct Trial {
  int length = 1, frames = 1;
  SpectrumOptions options;
  std::vector<double> window;
  Threshold threshold;
  double scale = 1;
};

class Spectra : public OnDevice {
 protected:
  /// Only bins that rounding could decide may differ from the reference.
  template <class T>
  void check(const Trial& trial) {
    const std::size_t n = static_cast<std::size_t>(trial.length) * trial.frames;
    const std::vector<T> a = noise<T>(n, 1, trial.scale), b = noise<T>(n, 2, trial.scale);
    const std::vector<double> of_a = magnitudes({a.begin(), a.end()}, trial.length, is_real<T>, trial.window);
    const std::vector<double> of_b = magnitudes({b.begin(), b.end()}, trial.length, is_real<T>, trial.window);
    SpectrumComparison comparison(trial.length, trial.options, device());
    ASSERT_EQ(comparison.bins(a), std::ssize(of_a));
    const Placed left = on_device(a);
    const Placed out = on_device(Bytes(of_a.size(), 7));
    comparison.compare(left.span(), on_device(b).span(), out.span(), trial.threshold);
    const Bytes found = out.read();
    const double rounding =
        50 * std::numeric_limits<decltype(std::abs(T()))>::epsilon() * std::sqrt(trial.length) * trial.scale;
    const double ratio = std::pow(10, trial.threshold.margin_db / 20),
                 floor = std::pow(10, trial.threshold.floor_db / 20);
    for (std::size_t k = 0; k < found.size(); ++k) {
      const double lead = of_a[k] - std::max(ratio * of_b[k], floor);
      if (std::abs(lead) > rounding && found[k] != (lead > 0)) {
        FAIL() << name(Numbers(a).type) << ", length " << trial.length << ", bin " << k << ", lead " << lead;
      }
    }
    comparison.compare(left.span(), a, out.span());
    EXPECT_EQ(out.read(), Bytes(of_a.size(), 0)) << "against itself, at length " << trial.length;
    EXPECT_EQ(left.read(), a);
  }

  void check_each_type(const Trial& trial) {
    check<float>(trial);
    check<double>(trial);
    check<std::complex<float>>(trial);
    check<std::complex<double>>(trial);
  }
};
ROOST_ON_EACH_DEVICE(Spectra);

TEST_P(Spectra, PowersOfTwo) {
  for (int length = 64; length <= 16384; length *= 2)
    check_each_type({length, length <= 256 ? 37 : length <= 4096 ? 3 : 1});
}

TEST_P(Spectra, OtherLengths) {
  for (const int length : {1, 2, 11, 36, 105, 134, 286}) check_each_type({length, 19});
  check_each_type({12, 200});
  for (const int length : {1000, 7200, 30'000}) check_each_type({length, 1});
  check_each_type({97, 1});
}

TEST_P(Spectra, WindowMarginAndFloor) {
  for (const int length : {256, 75, 60, 34}) {
    std::vector<double> hann(length), ramp(length);
    for (int k = 0; k < length; ++k) {
      hann[k] = std::pow(std::sin(std::numbers::pi * k / length), 2);
      ramp[k] = (k + 1.0) / length * (k % 2 + 1);
    }
    check_each_type({length, 17, {.window = Window::hann}, hann, {.margin_db = 3, .floor_db = 10}});
    check_each_type({length, 2, {.weights = ramp}, ramp, {.margin_db = -6}});
  }
}

TEST_P(Spectra, BinsWhoseSquaresOverflowOrUnderflow) {
  for (const int length : {256, 75}) {
    for (const double scale : {1e-30, 1e30})
      check<std::complex<float>>({.length = length, .frames = 2, .scale = scale});
    for (const double scale : {1e-250, 1e250}) check<double>({.length = length, .frames = 2, .scale = scale});
  }
}

TEST_P(Spectra, OtherFormsUnalignedSignalsAndAFrameWithANan) {
  constexpr int length = 256, frames = 20, bins = length / 2 + 1;
  std::vector<float> a = noise<float>(length * frames + 1, 1);
  const std::vector<float> b = noise<float>(length * frames, 2);
  SpectrumComparison comparison(length, {}, device());
  Bytes expected(bins * frames), packed((expected.size() + 7) / 8);
  comparison.compare(std::span(a).subspan(1), b, expected);
  a[1 + 3 * length] = std::numeric_limits<float>::quiet_NaN();
  std::fill_n(&expected[3 * bins], bins, 0);

  const Placed signal = on_device(a);
  comparison.compare(signal.span().subspan(1), b, PackedBits{packed});
  for (std::size_t k = 0; k < expected.size(); ++k) ASSERT_EQ(packed[k / 8] >> k % 8 & 1, expected[k]) << k;
  comparison.compare(signal.span().subspan(1), b, signal.span().first(expected.size()));
  EXPECT_TRUE(std::equal(expected.begin(), expected.end(), signal.read().begin()));
}

TEST_P(Spectra, BadArgumentsAreNamed) {
  SpectrumComparison comparison(8, {}, device());
  const std::vector<float> sixteen(16), twenty_one(21);
  Bytes out(10);
  EXPECT_TRUE(refuses([&] { comparison.compare(twenty_one, twenty_one, out); }, {"last frame has 5", "takes 8"}));
  EXPECT_TRUE(refuses([&] { comparison.compare(sixteen, twenty_one, out); }, {"16", "21"}));
  EXPECT_TRUE(refuses([&] { comparison.compare(sixteen, sixteen, std::span(out).first(8)); }, {"8 items", "10"}));
  EXPECT_TRUE(refuses([&] { comparison.compare(sixteen, sixteen, out, {.margin_db = NAN}); }, {"margin_db"}));
  EXPECT_TRUE(refuses([&] { comparison.compare(Bytes(16), Bytes(16), out); }, {"uint8", "floating point"}));
  EXPECT_TRUE(refuses([&] { return SpectrumComparison(0, {}, device()); }, {"length", "0"}));
  EXPECT_TRUE(refuses([&] { return SpectrumComparison(8, {.weights = {1, 2}}, device()); }, {"2 weights", "8"}));
}

}  // namespace
}  // namespace roost::test
