#include "io/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "io/refuse.hpp"
#include "io/words.hpp"

namespace roost::io {

namespace {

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
  std::uint64_t length = 0;
  for (int shift = 0; const unsigned char byte : take(source, version == 1 ? 2 : 4, place, "header's length")) {
    length += std::uint64_t{byte} << shift;
    shift += 8;
  }
  const std::string text = take(source, length, place, "header");
  NpyHeader header;
  try {
    parse_type(after_key(text, "descr"), header);
    parse_shape(after_key(text, "shape"), header);
    header.column_major = after_key(text, "fortran_order").starts_with("True") && header.shape.size() > 1;
  } catch (const BadLine& bad) {
    refuse(place, "in the header, {}", bad.what());
  }
  return header;
}

NpyArray::NpyArray(ByteSource source, std::string place)
    : source_(std::move(source)), place_(std::move(place)), header_(read_npy_header(source_, place_)) {
  // Row starts are one more than rows.
  if (size() > max_matrix_size + 1) refuse(place_, "its shape is past {} values", max_matrix_size);
  for (const std::int64_t length : shape()) {
    if (length > max_matrix_size + 1) refuse(place_, "a length may be at most {}", max_matrix_size);
  }
}

bool NpyArray::take_as_stored() {
  if (header_.column_major) std::ranges::reverse(header_.shape);
  return std::exchange(header_.column_major, false);
}

std::int64_t NpyArray::fetch(std::int64_t index) {
  constexpr std::int64_t block_items = 1 << 14;
  if (index >= size()) refuse(place_, "it has {} items, but at least {} are needed", size(), index + 1);
  std::int64_t stored = index;
  if (header_.column_major) {
    stored = 0;
    for (auto length = shape().rbegin(); length != shape().rend(); index /= *length++) {
      stored = stored * *length + index % *length;
    }
  }
  while (stored >= end_) {
    if (!header_.column_major) {
      first_ = end_;
      block_.clear();
    }
    with_stored_type(header_, place_, [&]<class Stored>(Stored) {
      std::vector<Stored> items(std::min(block_items, size() - end_));
      end_ += std::ssize(read_block(source_, header_, place_, end_, std::span(items)));
      if constexpr (is_complex_type<Stored>) {
        for (const Stored item : items) block_.insert(block_.end(), {item.real(), item.imag()});
      } else {
        block_.insert(block_.end(), items.begin(), items.end());
      }
    });
  }
  return stored - first_;
}

void NpyArray::refuse_item(std::int64_t index, double item, std::int64_t least, std::int64_t most) const {
  refuse(place_, "item {} (counted from 0) is {}, but must be a whole number from {} to {}", index, item, least, most);
}

std::span<const double> NpyArray::run(std::int64_t first, std::int64_t end) {
  const std::int64_t k = fetch(first);
  if (is_complex()) return {&block_[2 * k], 1};
  return std::span(block_).subspan(k, header_.column_major ? 1 : std::min(end, end_) - first);
}

void NpyArray::append_values(std::int64_t first, std::int64_t end, MatrixData& to) {
  while (first < end) {
    const std::span<const double> items = run(first, end);
    const auto bad = std::ranges::find_if_not(items, [](double item) { return std::isfinite(item); });
    if (bad != items.end()) check_finite(place_, first + (bad - items.begin()), *bad);
    to.real.insert(to.real.end(), items.begin(), items.end());
    if (is_complex()) to.imag.push_back(value(first).imag());
    first += std::ssize(items);
  }
}

void NpyArray::append_indices(std::int64_t first, std::int64_t end, std::int64_t length, std::vector<int>& to) {
  while (first < end) {
    const std::span<const double> items = run(first, end);
    for (const double item : items) check_whole(first++, item, 0, length - 1);
    to.insert(to.end(), items.begin(), items.end());
  }
}

std::string NpyArray::text() {
  std::string characters = take(source_, size() * header_.item_bytes, place_, "values");
  end_ = size();
  std::erase(characters, '\0');
  return characters;
}

void NpyArray::finish() {
  if (end_ < size()) fetch(size() - 1);
  if (!read_bytes(source_, 1).empty()) refuse(place_, "it is longer than its header says");
}

MatrixData read_npy(InputFile& input, const Ranks& ranks) {
  NpyArray array(bytes_of(input), input.name());
  std::vector<std::int64_t> shape = array.shape();
  if (shape.size() > 2) refuse(input.name(), "the array has {} dimensions, but may have at most 2", shape.size());
  shape.resize(2, 1);
  OwnEntries own({input.name(), shape[0], shape[1], array.is_complex() ? Field::complex : Field::real}, ranks);
  own.expect(std::min(array.size(), input.stored_bytes()));
  const bool by_columns = array.take_as_stored();
  std::int64_t k = 0;
  for (int line = 0; k < array.size(); ++line) {
    for (int along = 0; along < shape[by_columns ? 0 : 1]; ++along) {
      own.add(by_columns ? along : line, by_columns ? line : along, array.value(k++));
    }
  }
  return std::move(own.data);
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
