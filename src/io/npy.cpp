#include "io/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "io/refuse.hpp"
#include "io/words.hpp"

namespace roost::io {

namespace {

std::uint64_t to_integer(std::string_view bytes, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = (bits << 8) + static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

// What follows a key in the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t value = header.find_first_not_of(": ", colon);
  if (value == std::string_view::npos) throw BadLine(fmt::format("it has no '{}'", key));
  return header.substr(value);
}

}  // namespace

std::string read_bytes(const ByteSource& source, std::size_t bytes) {
  std::string data;
  for (bool more = true; more && data.size() < bytes;) {
    const std::size_t before = data.size();
    const std::size_t step = std::min(bytes - before, std::max<std::size_t>(before, 1 << 16));
    data.resize(before + step);
    const std::size_t got = source(data.data() + before, step);
    data.resize(before + got);
    more = got == step;
  }
  return data;
}

NpyArray::NpyArray(const ByteSource& source, std::string place) : place_(std::move(place)) {
  const auto take = [&](std::size_t bytes, std::string_view what) {
    std::string data = read_bytes(source, bytes);
    if (data.size() < bytes) refuse(place_, "it ends after {} of the {} bytes of its {}", data.size(), bytes, what);
    return data;
  };
  const std::string start = take(npy_magic.size() + 2, "signature");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  if (!start.starts_with(npy_magic) || version < 1 || version > 3) refuse(place_, "it is not .npy of version 1 to 3");
  const std::string header = take(to_integer(take(version == 1 ? 2 : 4, "header's length"), false), "header");
  try {
    parse_type(after_key(header, "descr"));
    parse_shape(after_key(header, "shape"));
    column_major_ = after_key(header, "fortran_order").starts_with("True");
  } catch (const BadLine& bad) {
    refuse(place_, "in the header, {}", bad.what());
  }
  data_ = take(size_ * item_bytes_, "values");
}

void NpyArray::parse_type(std::string_view type) {
  type = type.substr(1, type.find(type.front(), 1) - 1);
  constexpr std::array<std::string_view, 13> numbers{"f8", "f4", "c16", "c8", "i8", "i4", "i2",
                                                     "i1", "u8", "u4",  "u2", "u1", "b1"};
  const bool is_text = type.size() == 3 && (type[1] == 'S' || type[1] == 'U');
  if (type.size() < 3 || (!is_text && std::ranges::find(numbers, type.substr(1)) == numbers.end())) {
    throw BadLine(fmt::format("the type {} is not supported; save the array with .astype(float)", quote(type)));
  }
  big_endian_ = type[0] == '>';
  kind_ = type[1];
  item_bytes_ = static_cast<int>(whole_number(type.substr(2), "item size", 1, 16)) * (kind_ == 'U' ? 4 : 1);
}

void NpyArray::parse_shape(std::string_view tuple) {
  std::string lengths(tuple.substr(1, tuple.find(')') - 1));
  std::ranges::replace_if(lengths, [](char c) { return c == ',' || c == 'L'; }, ' ');  // Python 2 wrote 3L
  for (Words words(lengths); !words.done();) {
    shape_.push_back(words.whole("length", 0, max_matrix_size + 1));  // row starts are one more than rows
    size_ *= shape_.back();
    if (size_ > max_matrix_size + 1) throw BadLine(fmt::format("the shape is past {} values", max_matrix_size));
  }
}

double NpyArray::scalar(std::size_t offset, int bytes) const {
  const std::uint64_t bits = to_integer(std::string_view(data_).substr(offset, bytes), big_endian_);
  if (kind_ == 'u' || kind_ == 'b') return static_cast<double>(bits);
  if (kind_ == 'i') {
    const int unused = 64 - 8 * bytes;
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  if (kind_ != 'f' && kind_ != 'c') refuse(place_, "it holds text, not numbers");
  return bytes == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

Complex NpyArray::value(std::int64_t index) const {
  if (index >= size_) refuse(place_, "it has {} items, but at least {} are needed", size_, index + 1);
  std::int64_t stored = index;
  if (column_major_) {
    stored = 0;
    std::int64_t rest = index;
    for (auto length = shape_.rbegin(); length != shape_.rend(); rest /= *length++) {
      stored = stored * *length + rest % *length;
    }
  }
  const std::size_t offset = stored * item_bytes_;
  const int half = item_bytes_ / 2;
  const Complex item =
      is_complex() ? Complex(scalar(offset, half), scalar(offset + half, half)) : scalar(offset, item_bytes_);
  if (!std::isfinite(item.real()) || !std::isfinite(item.imag())) {
    refuse(place_, "item {} (counted from 0) is {}, not a finite number", index, item.real() + item.imag());
  }
  return item;
}

std::int64_t NpyArray::whole(std::int64_t index, std::int64_t least, std::int64_t most) const {
  const double item = value(index).real();
  if (item != std::floor(item) || item < static_cast<double>(least) || item > static_cast<double>(most)) {
    refuse(place_, "item {} (counted from 0) is {}, but must be a whole number from {} to {}", index, item, least,
           most);
  }
  return static_cast<std::int64_t>(item);
}

std::string NpyArray::text() const {
  std::string characters = data_;
  std::erase(characters, '\0');
  return characters;
}

MatrixData read_npy(InputFile& input) {
  const NpyArray array([&](char* to, std::size_t bytes) { return input.read(to, bytes); }, input.name());
  std::vector<std::int64_t> shape = array.shape();
  if (shape.size() > 2) refuse(input.name(), "the array has {} dimensions, but may have at most 2", shape.size());
  shape.resize(2, 1);
  MatrixData data{{input.name(), shape[0], shape[1], array.is_complex() ? Field::complex : Field::real}};
  for (std::int64_t k = 0; k < array.size(); ++k) {
    add_entry(data, static_cast<int>(k / data.cols), static_cast<int>(k % data.cols), array.value(k));
  }
  return data;
}

std::string npy_preamble(const Vectors& vectors) {
  const std::string shape =
      vectors.cols == 1 ? fmt::format("({},)", vectors.rows) : fmt::format("({}, {})", vectors.rows, vectors.cols);
  const std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': True, 'shape': {}, }}",
                  std::endian::native == std::endian::big ? '>' : '<', vectors.imag.empty() ? "f8" : "c16", shape);
  constexpr char header_bytes = 118;  // puts the values at byte 128, aligned as the format asks
  return std::string(npy_magic) + std::string{1, 0, header_bytes, 0} +
         fmt::format("{:<{}}\n", dictionary, header_bytes - 1);
}

}  // namespace roost::io
