// SpectrumComparison: its checks, its windows, and the choice of a kernel.
#include <algorithm>
#include <map>
#include <numbers>

#include "compare/pieces.hpp"
#include "roost/error.hpp"
#include "runtime/buffer.hpp"
#include "runtime/text.hpp"

namespace roost {

using namespace detail;

// Each is the product of a coarse and a fine root, as a million sines would take longer than the transform.
template <class T>
std::vector<Complex<T>> detail::roots_of_unity(int n, int count) {
  const auto root = [n](int k) {
    const long double angle = -2 * std::numbers::pi_v<long double> * k / n;
    return Complex<long double>{std::cos(angle), std::sin(angle)};
  };
  std::vector<Complex<long double>> fine(static_cast<std::size_t>(std::sqrt(count)) + 1);
  for (int k = 0; k < std::ssize(fine); ++k) fine[k] = root(k);
  std::vector<Complex<T>> roots(count);
  for (int first = 0; first < count; first += std::ssize(fine)) {
    const Complex<long double> coarse = root(first);
    for (int k = 0; k < std::ssize(fine) && first + k < count; ++k) {
      const Complex<long double> product = coarse * fine[k];
      roots[first + k] = {static_cast<T>(product.re), static_cast<T>(product.im)};
    }
  }
  return roots;
}
template std::vector<Complex<float>> detail::roots_of_unity(int, int);
template std::vector<Complex<double>> detail::roots_of_unity(int, int);

namespace {

// Each window is a sum of cosines (Harris 1978; for the flat top, D'Antona and Ferrero 2006).
std::vector<double> weights_of(Window window, int length) {
  constexpr std::array<std::array<double, 5>, 6> terms{
      {{1},
       {0.5, -0.5},
       {0.54, -0.46},
       {0.42, -0.5, 0.08},
       {0.35875, -0.48829, 0.14128, -0.01168},
       {0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368}}};
  if (window == Window::rectangular || length == 1) return {};
  const std::array<double, 5>& term = terms.at(static_cast<std::size_t>(window));
  const std::vector<Complex<double>> roots = roots_of_unity<double>(length, length);
  std::vector<double> weights(length);
  for (int k = 0; k < length; ++k) {
    for (int j = 0; j < std::ssize(term); ++j) weights[k] += term[j] * roots[j * k % length].re;
  }
  return weights;
}

std::vector<double> window_of(std::int64_t length, const SpectrumOptions& options) {
  if (length < 1 || length > SpectrumComparison::max_length) {
    throw InputError(
        text("the length of a frame is ", length, ", but must be from 1 to ", SpectrumComparison::max_length));
  }
  const std::vector<double>& weights = options.weights;
  if (weights.empty()) return weights_of(options.window, static_cast<int>(length));
  if (options.window != Window::rectangular) throw InputError("both a window and weights are given; leave one out");
  if (std::ssize(weights) != length) {
    throw InputError(text("the window has ", weights.size(), " weights, but a frame has ", length, " samples"));
  }
  const auto bad = std::ranges::find_if(weights, [](double weight) { return !std::isfinite(weight); });
  if (bad != weights.end()) throw InputError(text("weight ", bad - weights.begin(), " of the window is ", *bad));
  return weights;
}

}  // namespace

std::string_view name(Window window) {
  return std::array{"rectangular", "hann", "hamming", "blackman", "blackmanharris", "flattop"}.at(
      static_cast<std::size_t>(window));
}

struct SpectrumComparison::State {
  Device device;
  int length;
  std::vector<double> window;
  std::map<NumberType, std::unique_ptr<SpectrumKernel>> kernels;
};

SpectrumComparison::SpectrumComparison(std::int64_t length, const SpectrumOptions& options, const Device& device)
    : state_(std::make_unique<State>(State{device, static_cast<int>(length), window_of(length, options)})) {}
SpectrumComparison::SpectrumComparison(SpectrumComparison&&) noexcept = default;
SpectrumComparison& SpectrumComparison::operator=(SpectrumComparison&&) noexcept = default;
SpectrumComparison::~SpectrumComparison() = default;

std::int64_t SpectrumComparison::bins(const Numbers& signal) const {
  const int length = state_->length;
  if (signal.size % length != 0) {
    throw InputError(text("the last frame has ", signal.size % length, " samples, but a frame takes ", length,
                          "; cut the ", signal.size, " samples to ", signal.size / length * length, ", or pad them"));
  }
  return signal.size / length * Framing{length, !is_complex(signal.type)}.bins();
}

void SpectrumComparison::compare(const Numbers& a, const Numbers& b, const Marks& out, const Threshold& threshold) {
  check_alike(a, b);
  check_threshold(threshold);
  if (a.type < NumberType::float32) {
    throw InputError(text("the signals hold ", name(a.type), "; convert them to floating point of 32 or 64 bits"));
  }
  const std::int64_t results = bins(a);
  const int length = state_->length;
  const Unit frame{length, results == 0 ? 1 : results / (a.size / length)};

  Context& context = *state_->device.context();
  const Call call(context);
  std::unique_ptr<SpectrumKernel>& kernel = state_->kernels[a.type];
  mark_in_pieces(context, a, b.data, out, frame, [&](const Numbers& left, const void* right, const MarkSink& sink) {
    if (!kernel) {
      const Framing framing{length, !is_complex(a.type), state_->window};
      kernel = ROOST_DISPATCH(context, spectrum_kernel(context, framing, is_single(a.type)));
    }
    const int frames = static_cast<int>(left.size / length);
    if (sink.item_bytes == 1)
      return kernel->run(left.data, right, frames, threshold, static_cast<std::uint8_t*>(sink.data));
    const Buffer<std::uint8_t> bytes(context, frames * frame.results);
    kernel->run(left.data, right, frames, threshold, bytes.data());
    ROOST_DISPATCH(context, relate(context, std::span(bytes.data(), bytes.size()), Relation::not_equal, 0, sink));
  });
}

}  // namespace roost
