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

void parse_type(std::string_view type, NpyHeader& header) {
  type = type.substr(1, type.find(type.front(), 1) - 1);
  constexpr std::array<std::string_view, 13> numbers{"f8", "f4", "c16", "c8", "i8", "i4", "i2",
                                                     "i1", "u8", "u4",  "u2", "u1", "b1"};
  const bool is_text = type.size() == 3 && (type[1] == 'S' || type[1] == 'U');
  if (type.size() < 3 || (!is_text && std::ranges::find(numbers, type.substr(1)) == numbers.end())) {
    throw BadLine(fmt::format("the type {} is not supported; save the array with .astype(float)", quote(type)));
  }
  header.big_endian = type[0] == '>';
  header.kind = type[1];
  header.item_bytes = static_cast<int>(whole_number(type.substr(2), "item size", 1, 16)) * (header.kind == 'U' ? 4 : 1);
}

void parse_shape(std::string_view tuple, NpyHeader& header) {
  constexpr std::int64_t most = std::int64_t{1} << 40;
  std::string lengths(tuple.substr(1, tuple.find(')') - 1));
  std::ranges::replace_if(lengths, [](char c) { return c == ',' || c == 'L'; }, ' ');  // Python 2 wrote 3L
  for (Words words(lengths); !words.done();) {
    const std::int64_t length = header.shape.emplace_back(words.whole("length", 0, most));
    if (length > 0 && header.size > most / length) throw BadLine(fmt::format("the shape is past {} values", most));
    header.size *= length;
  }
}

std::string take(const ByteSource& source, std::size_t bytes, const std::string& place, std::string_view what) {
  std::string data = read_bytes(source, bytes);
  if (data.size() < bytes) refuse(place, "it ends after {} of the {} bytes of its {}", data.size(), bytes, what);
  return data;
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

NpyHeader read_npy_header(const ByteSource& source, const std::string& place) {
  const std::string start = take(source, npy_magic.size() + 2, place, "signature");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  if (!start.starts_with(npy_magic) || version < 1 || version > 3) refuse(place, "it is not .npy of version 1 to 3");
  const std::uint64_t length = to_integer(take(source, version == 1 ? 2 : 4, place, "header's length"), false);
  const std::string text = take(source, length, place, "header");
  NpyHeader header;
  try {
    parse_type(after_key(text, "descr"), header);
    parse_shape(after_key(text, "shape"), header);
    header.column_major = after_key(text, "fortran_order").starts_with("True");
  } catch (const BadLine& bad) {
    refuse(place, "in the header, {}", bad.what());
  }
  return header;
}

NpyArray::NpyArray(const ByteSource& source, std::string place)
    : place_(std::move(place)), header_(read_npy_header(source, place_)) {
  // Row starts are one more than rows.
  if (size() > max_matrix_size + 1) refuse(place_, "its shape is past {} values", max_matrix_size);
  for (const std::int64_t length : shape()) {
    if (length > max_matrix_size + 1) refuse(place_, "a length may be at most {}", max_matrix_size);
  }
  data_ = take(source, size() * header_.item_bytes, place_, "values");
}

double NpyArray::scalar(std::size_t offset, int bytes) const {
  const std::uint64_t bits = to_integer(std::string_view(data_).substr(offset, bytes), header_.big_endian);
  if (header_.kind == 'u' || header_.kind == 'b') return static_cast<double>(bits);
  if (header_.kind == 'i') {
    const int unused = 64 - 8 * bytes;
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  if (header_.kind != 'f' && header_.kind != 'c') refuse(place_, "it holds text, not numbers");
  return bytes == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

Complex NpyArray::value(std::int64_t index) const {
  if (index >= size()) refuse(place_, "it has {} items, but at least {} are needed", size(), index + 1);
  std::int64_t stored = index;
  if (header_.column_major) {
    stored = 0;
    std::int64_t rest = index;
    for (auto length = shape().rbegin(); length != shape().rend(); rest /= *length++) {
      stored = stored * *length + rest % *length;
    }
  }
  const std::size_t offset = stored * header_.item_bytes;
  const int half = header_.item_bytes / 2;
  const Complex item =
      is_complex() ? Complex(scalar(offset, half), scalar(offset + half, half)) : scalar(offset, header_.item_bytes);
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

std::string npy_preamble(std::string_view type, std::int64_t rows, std::int64_t cols, bool column_major) {
  const std::string shape = cols == 1 ? fmt::format("({},)", rows) : fmt::format("({}, {})", rows, cols);
  const std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': {}, }}",
                  std::endian::native == std::endian::big ? '>' : '<', type, column_major ? "True" : "False", shape);
  constexpr char header_bytes = 118;  // puts the values at byte 128, aligned as the format asks
  return std::string(npy_magic) + std::string{1, 0, header_bytes, 0} +
         fmt::format("{:<{}}\n", dictionary, header_bytes - 1);
}

}  // namespace roost::io
