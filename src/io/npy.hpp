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

class NpyArray {
 public:
  /// `place` names the array in messages.
  NpyArray(const ByteSource& source, std::string place);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::vector<std::int64_t>& shape() const { return header_.shape; }
  [[nodiscard]] std::int64_t size() const { return header_.size; }
  [[nodiscard]] bool is_complex() const { return header_.kind == 'c'; }

  /// Items go by their index in row-major order. These refuse one that is missing, not finite, or out of range.
  [[nodiscard]] Complex value(std::int64_t index) const;
  [[nodiscard]] std::int64_t whole(std::int64_t index, std::int64_t least, std::int64_t most) const;
  /// The characters of an array that holds one ASCII string.
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] double scalar(std::size_t offset, int bytes) const;

  std::string place_;
  NpyHeader header_;
  std::string data_;
};

/// A dense array of one or two dimensions.
MatrixData read_npy(InputFile& input);
/// What scipy.sparse.save_npz writes.
MatrixData read_npz(InputFile& input);
/// All that comes before the values of an array in this machine's byte order. `type` is NumPy's, such as "f8".
std::string npy_preamble(std::string_view type, std::int64_t rows, std::int64_t cols, bool column_major);

}  // namespace roost::io
