// NumPy's .npy format, versions 1 to 3, and SciPy's .npz archives of such arrays.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/entries.hpp"
#include "io/input_file.hpp"
#include "io/refuse.hpp"

namespace roost::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::string_view zip_magic = "PK\x03\x04";

/// Fills a buffer and returns the number of bytes, which is smaller only at the end.
using ByteSource = std::function<std::size_t(char*, std::size_t)>;
inline ByteSource bytes_of(InputFile& input) {
  return [&input](char* to, std::size_t bytes) { return input.read(to, bytes); };
}

/// At most `bytes`. Memory is taken as they arrive, so a header cannot claim it.
std::string read_bytes(const ByteSource& source, std::size_t bytes);

struct NpyHeader {
  std::vector<std::int64_t> shape;
  std::int64_t size = 1;
  char kind = 'f';
  int item_bytes = 8;
  bool big_endian = false, column_major = false;

  /// As a table's.
  [[nodiscard]] std::int64_t width() const { return shape.size() < 2 ? 1 : shape.back(); }
};

/// Reads all that comes before the values. `place` names the array in messages.
NpyHeader read_npy_header(const ByteSource& source, const std::string& place);

template <class T>
constexpr bool is_complex_type = requires(T value) { value.imag(); };

/// Calls f with a value of the type that the array stores.
template <class F>
void with_stored_type(const NpyHeader& header, const std::string& place, F f) {
  const auto is = [&](char kind, auto sample) {
    if ((header.kind == 'b' ? 'u' : header.kind) != kind || header.item_bytes != sizeof(sample)) return false;
    f(sample);
    return true;
  };
  if (is('f', double{}) || is('f', float{}) || is('c', Complex{}) || is('c', std::complex<float>{}) ||
      is('i', std::int64_t{}) || is('i', std::int32_t{}) || is('i', std::int16_t{}) || is('i', std::int8_t{}) ||
      is('u', std::uint64_t{}) || is('u', std::uint32_t{}) || is('u', std::uint16_t{}) || is('u', std::uint8_t{})) {
    return;
  }
  refuse(place, "it holds text, not numbers");
}

/// Reads the items from `first` on into `block`, in this machine's byte order, and returns those that it got. They are
/// fewer only where the header's size is negative, which means that they run to the end.
template <class Stored>
std::span<Stored> read_block(const ByteSource& source, const NpyHeader& header, const std::string& place,
                             std::int64_t first, std::span<Stored> block) {
  char* bytes = reinterpret_cast<char*>(block.data());
  const std::size_t got = source(bytes, block.size_bytes());
  const std::size_t so_far = first * sizeof(Stored) + got;
  if (got < block.size_bytes() && header.size >= 0) {
    refuse(place, "it ends after {} of the {} bytes of its values", so_far, header.size * sizeof(Stored));
  }
  if (got % sizeof(Stored) != 0) {
    refuse(place, "its {} bytes are not a whole number of values of {} bytes", so_far, sizeof(Stored));
  }
  constexpr std::size_t word = is_complex_type<Stored> ? sizeof(Stored) / 2 : sizeof(Stored);
  const bool swapped = header.big_endian != (std::endian::native == std::endian::big);
  for (std::size_t at = 0; swapped && at < got; at += word) std::reverse(bytes + at, bytes + at + word);
  return block.first(got / sizeof(Stored));
}

inline void check_finite(const std::string& place, std::int64_t index, Complex item) {
  if (std::isfinite(item.real()) && std::isfinite(item.imag())) return;
  refuse(place, "item {} (counted from 0) is {}, not a finite number", index, item.real() + item.imag());
}

/// An array that is read once from front to back, with one block of it in memory.
class NpyArray {
 public:
  /// `place` names the array in messages.
  NpyArray(ByteSource source, std::string place);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::vector<std::int64_t>& shape() const { return header_.shape; }
  [[nodiscard]] std::int64_t size() const { return header_.size; }
  [[nodiscard]] bool is_complex() const { return header_.kind == 'c'; }

  /// Transposes an array that is stored by columns, which would otherwise be held whole. True if it was one.
  bool take_as_stored();
  /// Items go by their index in row-major order, which may not fall from call to call. These refuse one that is
  /// missing, not finite, or out of range.
  Complex value(std::int64_t index) {
    const std::int64_t k = index < end_ && !header_.column_major ? index - first_ : fetch(index);
    const Complex item = is_complex() ? Complex(block_[2 * k], block_[2 * k + 1]) : block_[k];
    check_finite(place_, index, item);
    return item;
  }
  std::int64_t whole(std::int64_t index, std::int64_t least, std::int64_t most) {
    const double item = value(index).real();
    check_whole(index, item, least, most);
    return static_cast<std::int64_t>(item);
  }
  /// The same for the items from `first` up to `end`, which are appended. An index must be below `length`.
  void append_values(std::int64_t first, std::int64_t end, MatrixData& to);
  void append_indices(std::int64_t first, std::int64_t end, std::int64_t length, std::vector<int>& to);
  /// The characters of an array that holds one ASCII string.
  std::string text();
  /// Reads on to the end of the source, which must be that of the array.
  void finish();

 private:
  void check_whole(std::int64_t index, double item, std::int64_t least, std::int64_t most) const {
    const bool fits = item >= static_cast<double>(least) && item <= static_cast<double>(most);
    if (fits && item == static_cast<double>(static_cast<std::int64_t>(item))) return;
    refuse_item(index, item, least, most);
  }
  [[noreturn]] void refuse_item(std::int64_t index, double item, std::int64_t least, std::int64_t most) const;
  /// The item's place in the block, once that holds it.
  std::int64_t fetch(std::int64_t index);
  /// The real parts of the item `first` and of those before `end` that follow it directly in the block.
  std::span<const double> run(std::int64_t first, std::int64_t end);

  ByteSource source_;
  std::string place_;
  NpyHeader header_;
  std::vector<double> block_;  ///< the stored items from `first_` up to `end_`; two numbers for a complex one
  std::int64_t first_ = 0, end_ = 0;
};

/// A dense array of one or two dimensions.
MatrixData read_npy(InputFile& input, const Ranks& ranks);
/// What scipy.sparse.save_npz writes.
MatrixData read_npz(InputFile& input, const Ranks& ranks);
/// All that comes before the values of an array in this machine's byte order. `type` is NumPy's, such as "f8".
std::string npy_preamble(std::string_view type, std::int64_t rows, std::int64_t cols, bool column_major);

}  // namespace roost::io
