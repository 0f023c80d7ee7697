// Compares arrays item by item, and the spectra of signals bin by bin.
//
// Arrays may be pageable, pinned or on the GPU, and of any length. Opening a GPU takes milliseconds, so keep a Device
// and pass it to calls that repeat.
#pragma once

#include <complex>
#include <cstdint>
#include <limits>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "roost/device.hpp"
#include "roost/numbers.hpp"

namespace roost {

/// What an array is compared with: another of the same type and length, or one number. The number is never rounded to
/// the array's type: `0.1f` is greater than `0.1`, as it is in C++.
struct Operand {
  bool is_scalar = false, is_complex = false;
  Numbers array;
  std::complex<long double> scalar;

  Operand(const Numbers& numbers) : array(numbers) {}
  template <detail::NumberRange R>
  Operand(const R& range) : array(range) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Operand(T value) : is_scalar(true), scalar(static_cast<long double>(value)) {}
  /// It stands for its magnitude.
  template <class T>
  Operand(std::complex<T> value) : is_scalar(true), is_complex(true), scalar(value) {}
};

/// Bit `i % 8` of byte `i / 8` stands for item i. Spare bits of the last byte are written as zeros.
struct PackedBits {
  std::span<std::uint8_t> bytes;
};

/// Where results go: as 1 and 0 into an array of any number type, which may be one of the inputs, or into bits.
struct Marks {
  void* data = nullptr;
  std::int64_t size = 0;
  NumberType type = NumberType::uint8;
  bool packed = false;

  Marks() = default;
  Marks(void* items, std::int64_t count, NumberType item_type) : data(items), size(count), type(item_type) {}
  template <detail::NumberRange R>
    requires std::ranges::borrowed_range<R>
  Marks(R&& range)
      : Marks(std::ranges::data(range), std::ranges::ssize(range),
              detail::number_type<std::ranges::range_value_t<R>>()) {}
  Marks(PackedBits bits) : data(bits.bytes.data()), size(std::ssize(bits.bytes)), packed(true) {}
};

enum class Relation : std::uint8_t { greater, greater_equal, less, less_equal, equal, not_equal };
std::string_view name(Relation relation);

/// Marks where `a[i] relation b[i]`, by IEEE's rules: a NaN is only ever `not_equal`, and -0 equals 0. Complex numbers
/// go by their magnitudes, with no overflow or underflow.
void compare(const Numbers& a, Relation relation, const Operand& b, const Marks& out,
             const Device& device = Device::best());
/// How often the relation holds.
std::int64_t count_where(const Numbers& a, Relation relation, const Operand& b, const Device& device = Device::best());
/// Where it holds, in rising order.
std::vector<std::int64_t> indices_where(const Numbers& a, Relation relation, const Operand& b,
                                        const Device& device = Device::best());

/// The number of bits that are set.
std::int64_t count_bits(std::span<const std::uint8_t> bits, const Device& device = Device::best());
/// Their indices in rising order, into an array of just that length, which may be on the GPU.
void list_bits(std::span<const std::uint8_t> bits, std::span<std::int64_t> out, const Device& device = Device::best());

/// Each is periodic, as `scipy.signal.get_window` gives it.
enum class Window : std::uint8_t { rectangular, hann, hamming, blackman, blackmanharris, flattop };
std::string_view name(Window window);

/// Bin A is stronger than bin B if 20 log10 |A| exceeds both 20 log10 |B| + margin_db and floor_db.
struct Threshold {
  double margin_db = 0;
  double floor_db = -std::numeric_limits<double>::infinity();
};

/// Marks where `a` is the stronger, for spectra that exist already, such as cuFFT's.
void compare_bins(const Numbers& a, const Numbers& b, const Marks& out, const Threshold& threshold = {},
                  const Device& device = Device::best());

struct SpectrumOptions {
  Window window = Window::rectangular;
  /// A window of the caller's, with a weight for each sample of a frame.
  std::vector<double> weights;
};

/// Transforms two signals frame by frame, and says for each bin whether the first is the stronger. The transform is
/// unnormalised and in the signals' own precision, with bins in the usual order, as in cuFFT and NumPy.
class SpectrumComparison {
 public:
  static constexpr std::int64_t max_length = 1 << 27;

  /// For frames of `length` samples.
  explicit SpectrumComparison(std::int64_t length, const SpectrumOptions& options = {},
                              const Device& device = Device::best());
  SpectrumComparison(SpectrumComparison&&) noexcept;
  SpectrumComparison& operator=(SpectrumComparison&&) noexcept;
  ~SpectrumComparison();

  /// The results that this signal gives: for each frame `length`, or `length / 2 + 1` if it is real.
  [[nodiscard]] std::int64_t bins(const Numbers& signal) const;
  /// The signals have one type, real or complex floating point, and the same whole number of frames. A frame with a
  /// NaN gives zeros. On a GPU, lengths that are not fused load cuFFT, and throw DeviceError if it is not installed.
  void compare(const Numbers& a, const Numbers& b, const Marks& out, const Threshold& threshold = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace roost
