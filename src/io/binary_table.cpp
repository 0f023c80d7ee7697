// Reads the values of a .npy or raw file, a block at a time, into the type that the caller takes.
#include <algorithm>
#include <bit>
#include <limits>

#include "io/refuse.hpp"
#include "io/table_readers.hpp"

namespace roost::io {

namespace {

constexpr std::size_t block_bytes = 1 << 18;

template <class T>
constexpr bool is_complex = requires(T value) { value.imag(); };

template <class Stored, class T>
std::vector<T> read_items(InputFile& input, const NpyHeader& header) {
  const bool open_ended = header.size < 0;
  const std::size_t size = open_ended ? std::numeric_limits<std::size_t>::max() : header.size;
  const bool swapped = header.big_endian != (std::endian::native == std::endian::big);
  constexpr std::size_t word = is_complex<Stored> ? sizeof(Stored) / 2 : sizeof(Stored);
  std::vector<T> items;
  items.reserve(std::min<std::size_t>(size, input.stored_bytes() / sizeof(Stored)));  // a header cannot claim memory
  std::vector<Stored> block(block_bytes / sizeof(Stored));
  char* bytes = reinterpret_cast<char*>(block.data());
  while (items.size() < size) {
    const std::size_t wanted = std::min(block.size(), size - items.size()) * sizeof(Stored);
    const std::size_t got = input.read(bytes, wanted);
    const std::size_t so_far = items.size() * sizeof(Stored) + got;
    if (got < wanted && !open_ended) {
      refuse(input.name(), "it ends after {} of the {} bytes of its values", so_far, size * sizeof(Stored));
    }
    if (got % sizeof(Stored) != 0) {
      refuse(input.name(), "its {} bytes are not a whole number of values of {} bytes", so_far, sizeof(Stored));
    }
    for (std::size_t at = 0; swapped && at < got; at += word) std::reverse(bytes + at, bytes + at + word);
    items.insert(items.end(), block.begin(), block.begin() + got / sizeof(Stored));
    if (got < wanted) break;
  }
  return items;
}

template <class Stored>
void read_real(InputFile& input, const NpyHeader& header, const TableOptions& options, Table& table) {
  if constexpr (std::is_integral_v<Stored>) {
    if (options.integers) {
      std::vector<std::int64_t> items = read_items<Stored, std::int64_t>(input, header);
      const auto wrapped =
          std::ranges::find_if(items, [](std::int64_t k) { return std::is_unsigned_v<Stored> && k < 0; });
      if (wrapped != items.end()) {
        refuse(input.name(), "item {} (counted from 0) is past 2^63; save the array with .astype(float) to round it",
               wrapped - items.begin());
      }
      table.values = std::move(items);
      return;
    }
  }
  table.values = read_items<Stored, double>(input, header);
}

void read_values(InputFile& input, const NpyHeader& header, const TableOptions& options, Table& table) {
  using Single = std::complex<float>;
  const std::string type = fmt::format("{}{}", header.kind, header.item_bytes);
  if (header.kind == 'c' && !options.complex) refuse(input.name(), "its values are complex, but must be real");
  if (type == "f4" && options.single) {
    table.values = read_items<float, float>(input, header);
  } else if (type == "c8" && options.single) {
    table.values = read_items<Single, Single>(input, header);
  } else if (type == "c8") {
    table.values = read_items<Single, Complex>(input, header);
  } else if (type == "c16") {
    table.values = read_items<Complex, Complex>(input, header);
  } else {
    using Reader = void (*)(InputFile&, const NpyHeader&, const TableOptions&, Table&);
    const std::unordered_map<std::string, Reader> readers{
        {"f8", read_real<double>},        {"f4", read_real<float>},         {"i8", read_real<std::int64_t>},
        {"i4", read_real<std::int32_t>},  {"i2", read_real<std::int16_t>},  {"i1", read_real<std::int8_t>},
        {"u8", read_real<std::uint64_t>}, {"u4", read_real<std::uint32_t>}, {"u2", read_real<std::uint16_t>},
        {"u1", read_real<std::uint8_t>},  {"b1", read_real<std::uint8_t>}};
    if (!readers.contains(type)) refuse(input.name(), "it holds text, not numbers");
    readers.at(type)(input, header, options, table);
  }
}

// Puts the chosen columns of the stored values row by row.
template <class T>
void arrange(std::vector<T>& items, const NpyHeader& header, const TableOptions& options, const std::string& source,
             Table& table) {
  const std::int64_t width = header.width();
  if (items.empty()) refuse(source, "the file holds no numbers");
  table.rows = std::ssize(items) / width;
  table.cols = width;
  const bool by_columns = header.column_major && table.rows > 1 && width > 1;
  if (by_columns && header.shape.size() > 2) refuse(source, "save it in C order, with numpy.ascontiguousarray");
  const auto item = [&](std::int64_t i, std::int64_t j) {
    return items[by_columns ? j * table.rows + i : i * width + j];
  };

  if (by_columns || !options.columns.empty() || options.label_column) {
    const std::vector<int> columns = chosen_columns(options, width, source);
    Labels labels;
    for (std::int64_t i = 0; options.label_column && i < table.rows; ++i) {
      labels.add(table, fmt::to_string(std::real(item(i, *options.label_column))), 1);
    }
    table.cols = std::ssize(columns);
    if (by_columns || table.cols < width || !std::ranges::is_sorted(columns)) {
      std::vector<T> chosen(table.rows * table.cols);
      for (std::int64_t i = 0; i < table.rows; ++i) {
        for (std::int64_t j = 0; j < table.cols; ++j) chosen[i * table.cols + j] = item(i, columns[j]);
      }
      items = std::move(chosen);
    }
  }
  if (options.non_finite) return;
  const auto bad = std::ranges::find_if_not(
      items, [](T value) { return std::isfinite(std::real(value)) && std::isfinite(std::imag(value)); });
  if (bad != items.end()) {
    refuse(source, "item {} (counted from 0) is {}, not a finite number", bad - items.begin(),
           std::real(*bad) + std::imag(*bad));
  }
}

}  // namespace

Table read_binary_table(InputFile& input, const NpyHeader& header, const TableOptions& options) {
  Table table;
  read_values(input, header, options, table);
  std::visit([&](auto& items) { arrange(items, header, options, input.name(), table); }, table.values);
  return table;
}

}  // namespace roost::io
