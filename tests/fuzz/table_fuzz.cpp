#include "fuzz/fuzz_input.hpp"
#include "roost/table.hpp"

// The length picks the options, so that every byte belongs to the file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  roost::io::TableOptions options{.integers = size % 2 == 0, .complex = size % 3 != 0, .non_finite = size % 5 == 0};
  if (size % 7 == 0) options.label_column = 0;
  roost::io::Table table;
  try {
    table = roost::io::read_table(roost::test::as_file({bytes, size}), options);
  } catch (const roost::InputError&) {
    return 0;
  }
  const bool whole =
      std::visit([&](const auto& values) { return std::ssize(values) == table.rows * table.cols; }, table.values);
  if (!whole || std::ssize(table.label_of_row) != (options.label_column ? table.rows : 0)) std::abort();
  return 0;
}
