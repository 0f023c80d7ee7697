// NumPy's .npy format, versions 1 to 3, and SciPy's .npz archives of such arrays.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/entries.hpp"
#include "io/input_file.hpp"

namespace roost::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::string_view zip_magic = "PK\x03\x04";

/// Fills a buffer and returns the number of bytes, which is smaller only at the end.
using ByteSource = std::function<std::size_t(char*, std::size_t)>;
/// At most `bytes`. Memory is taken as they arrive, so a header cannot claim it.
std::string read_bytes(const ByteSource& source, std::size_t bytes);

class NpyArray {
 public:
  /// `place` names the array in messages.
  NpyArray(const ByteSource& source, std::string place);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::vector<std::int64_t>& shape() const { return shape_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] bool is_complex() const { return kind_ == 'c'; }

  /// Items go by their index in row-major order. These refuse one that is missing, not finite, or out of range.
  [[nodiscard]] Complex value(std::int64_t index) const;
  [[nodiscard]] std::int64_t whole(std::int64_t index, std::int64_t least, std::int64_t most) const;
  /// The characters of an array that holds one ASCII string.
  [[nodiscard]] std::string text() const;

 private:
  void parse_type(std::string_view type);
  void parse_shape(std::string_view tuple);
  [[nodiscard]] double scalar(std::size_t offset, int bytes) const;

  std::string place_, data_;
  std::vector<std::int64_t> shape_;
  std::int64_t size_ = 1;
  char kind_ = 'f';
  int item_bytes_ = 8;
  bool big_endian_ = false, column_major_ = false;
};

/// A dense array of one or two dimensions.
MatrixData read_npy(InputFile& input);
/// What scipy.sparse.save_npz writes.
MatrixData read_npz(InputFile& input);
/// All that comes before the values of these columns, in double precision.
std::string npy_preamble(const Vectors& vectors);

}  // namespace roost::io
