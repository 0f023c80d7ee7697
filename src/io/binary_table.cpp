// Reads the values of a .npy or raw file, a block at a time, into the type that the caller takes.
#include <algorithm>
#include <limits>

#include "io/refuse.hpp"
#include "io/table_readers.hpp"

namespace roost::io {

namespace {

constexpr std::size_t block_bytes = 1 << 18;

template <class Stored, class T>
std::vector<T> read_items(InputFile& input, const NpyHeader& header) {
  const ByteSource source = bytes_of(input);
  const std::size_t size = header.size < 0 ? std::numeric_limits<std::size_t>::max() : header.size;
  std::vector<T> items;
  items.reserve(std::min<std::size_t>(size, input.stored_bytes() / sizeof(Stored)));  // a header cannot claim memory
  std::vector<Stored> block(block_bytes / sizeof(Stored));
  for (bool more = true; more && items.size() < size;) {
    const std::span wanted = std::span(block).first(std::min(block.size(), size - items.size()));
    const std::span got = read_block(source, header, input.name(), std::ssize(items), wanted);
    items.insert(items.end(), got.begin(), got.end());
    more = got.size() == wanted.size();
  }
  return items;
}

template <class Stored>
void read_values(InputFile& input, const NpyHeader& header, const TableOptions& options, Table& table) {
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
  } else if (options.single) {
    table.values = read_items<Stored, Stored>(input, header);
    return;
  }
  table.values = read_items<Stored, std::conditional_t<is_complex_type<Stored>, Complex, double>>(input, header);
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
  for (std::int64_t k = 0; k < std::ssize(items); ++k)
    check_finite(source, k, Complex(std::real(items[k]), std::imag(items[k])));
}

}  // namespace

Table read_binary_table(InputFile& input, const NpyHeader& header, const TableOptions& options) {
  Table table;
  if (header.kind == 'c' && !options.complex) refuse(input.name(), "its values are complex, but must be real");
  with_stored_type(header, input.name(),
                   [&]<class Stored>(Stored) { read_values<Stored>(input, header, options, table); });
  std::visit([&](auto& items) { arrange(items, header, options, input.name(), table); }, table.values);
  return table;
}

}  // namespace roost::io
