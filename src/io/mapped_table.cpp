// Tables whose values stay in the system's cache of the file, which spares copying them and faulting memory in.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "io/table_readers.hpp"

namespace roost::io {

namespace {

std::optional<NumberType> stored_type(const NpyHeader& header) {
  for (int k = 0; k <= static_cast<int>(NumberType::complex128); ++k) {
    const auto type = static_cast<NumberType>(k);
    const char kind = header.kind == 'b' ? 'u' : header.kind;
    if (name(type).front() == kind && item_bytes(type) == header.item_bytes) return type;
  }
  return std::nullopt;
}

std::shared_ptr<const void> map_file(const std::string& path, std::size_t bytes) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  void* memory = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor, 0);
  close(descriptor);
  if (memory == MAP_FAILED) return nullptr;
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

template <class To>
bool convert(Table& table) {
  const Numbers numbers = table.numbers();
  return with_type(numbers.type, [&]<class From>(From) {
    if constexpr (std::constructible_from<To, From> && (std::integral<From> || !std::integral<To>)) {
      const std::span<const From> values = numbers.as<From>();
      if constexpr (std::integral<From> && sizeof(From) == 8) {
        const auto changes = [](From value) { return std::real(To(value)) != static_cast<long double>(value); };
        const auto wraps = [](From value) { return !std::in_range<std::int64_t>(value); };
        if (std::integral<To> ? std::ranges::any_of(values, wraps) : std::ranges::any_of(values, changes)) return false;
      }
      table.values = std::vector<To>(values.begin(), values.end());
      table.mapping.reset();
      return true;
    }
    return false;
  });
}

}  // namespace

std::optional<Table> map_binary_table(const InputFile& input, std::size_t offset, const NpyHeader& header,
                                      const TableOptions& options) {
  const std::optional<NumberType> type = stored_type(header);
  const std::int64_t width = header.width(), bytes = input.stored_bytes() - static_cast<std::int64_t>(offset);
  const std::int64_t size = header.size < 0 ? bytes / header.item_bytes : header.size;
  const bool fills_file = size > 0 && size * header.item_bytes == bytes && offset % header.item_bytes == 0;
  const bool in_order = header.big_endian == (std::endian::native == std::endian::big) && !header.column_major;
  const bool all_columns =
      options.columns.empty() || std::ranges::equal(options.columns, std::views::iota(std::int64_t{0}, width));
  if (!type || (is_complex(*type) && !options.complex) || !fills_file || !in_order || !all_columns ||
      options.label_column)
    return std::nullopt;
  Table table{.rows = size / width, .cols = width, .mapping = map_file(input.name(), input.stored_bytes())};
  const auto* first = static_cast<const char*>(table.mapping.get());
  if (first == nullptr || std::string_view(first, input.stored_bytes()).starts_with("\x1f\x8b"))
    return std::nullopt;  // gzip
  table.mapped = {first + offset, size, *type};
  return table;
}

Numbers Table::numbers() const {
  return mapping ? mapped : std::visit([](const auto& own) { return Numbers(own); }, values);
}

double Table::at(std::int64_t k) const {
  const Numbers all = numbers();
  return with_type(all.type, [&]<class T>(T) { return std::complex<double>(all.as<T>()[k]).real(); });
}

bool Table::convert_to(NumberType type) {
  if (type == numbers().type) return true;
  if (type == NumberType::int64) return convert<std::int64_t>(*this);
  if (type == NumberType::float64) return convert<double>(*this);
  return type == NumberType::complex128 && convert<std::complex<double>>(*this);
}

}  // namespace roost::io
