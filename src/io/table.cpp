// Hands a table to the reader of its format, and finds its columns.
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "io/output_file.hpp"
#include "io/refuse.hpp"
#include "io/table_readers.hpp"

namespace roost::io {

namespace {

// Raw samples have no signature, so they alone go by the name. These are the endings that radio software gives them.
bool is_raw_complex(const std::filesystem::path& path) {
  const std::string ending = format_ending(path);
  return ending == ".cf32" || ending == ".fc32" || ending == ".cfile";
}

std::string without_unit(std::string_view name) {
  return lower_case(trim(name.substr(0, name.find_first_of("([/", 1))));
}

}  // namespace

std::vector<int> chosen_columns(const TableOptions& options, std::int64_t width, const std::string& source) {
  std::vector<int> columns = options.columns;
  if (options.label_column) columns.push_back(*options.label_column);
  for (const int column : columns) {
    if (column < 0 || column >= width)
      refuse(source, "it has {} columns, but needs {}", width, std::int64_t{column} + 1);
    if (std::ranges::count(options.columns, column) > 1) refuse(source, "column {} is chosen twice", column + 1);
  }
  if (!options.columns.empty()) return options.columns;
  columns.resize(width);
  std::iota(columns.begin(), columns.end(), 0);
  std::erase(columns, options.label_column);
  if (columns.empty()) refuse(source, "it has no column but that of the labels");
  return columns;
}

struct TableFile::State {
  InputFile input;
  std::optional<NpyHeader> binary;
  TextLayout text;
  std::size_t header_bytes = 0;
};

TableFile::TableFile(const std::filesystem::path& path) : state_(std::make_unique<State>(State{InputFile(path)})) {
  InputFile& input = state_->input;
  if (input.peek().starts_with(npy_magic)) {
    const auto source = [&](char* to, std::size_t bytes) {
      state_->header_bytes += bytes;
      return input.read(to, bytes);
    };
    state_->binary = read_npy_header(source, input.name());
  } else if (is_raw_complex(path)) {
    state_->binary = NpyHeader{.size = -1, .kind = 'c', .item_bytes = 8};
  } else {
    if (input.peek().starts_with(zip_magic)) refuse(input.name(), "it is an archive; save the table as .npy or .csv");
    start_text(input);
    state_->text = find_layout(input);
  }
}

TableFile::TableFile(TableFile&&) noexcept = default;
TableFile& TableFile::operator=(TableFile&&) noexcept = default;
TableFile::~TableFile() = default;

std::int64_t TableFile::width() const { return state_->binary ? state_->binary->width() : state_->text.width; }

std::vector<std::string> TableFile::names() const {
  return state_->text.headers.empty() ? std::vector<std::string>() : state_->text.headers.front();
}

std::optional<int> TableFile::find(std::string_view name) const {
  const std::string wanted = lower_case(trim(name));
  for (const auto spelling : {lower_case, without_unit}) {
    for (const std::vector<std::string>& header : state_->text.headers) {
      const auto matches = std::ranges::count(header, wanted, spelling);
      if (matches > 1) refuse(state_->input.name(), "{} columns are called {}; give numbers", matches, quote(name));
      if (matches == 1) return static_cast<int>(std::ranges::find(header, wanted, spelling) - header.begin());
    }
  }
  return std::nullopt;
}

int TableFile::column(std::string_view name_or_number) const {
  if (const std::optional<int> named = find(name_or_number)) return *named;
  const double number = to_number(trim(name_or_number)).value_or(0);
  if (number >= 1 && number <= static_cast<double>(width()) && number == std::floor(number)) {
    return static_cast<int>(number) - 1;
  }
  std::vector<std::string> known = names();
  std::ranges::transform(known, known.begin(), quote);
  refuse(state_->input.name(), "there is no column {}; give a number from 1 to {}{}{}", quote(name_or_number), width(),
         known.empty() ? ", as there is no header" : " or one of ", fmt::join(known, ", "));
}

Table TableFile::read(const TableOptions& options) && {
  if (state_->binary && options.map) {
    if (auto table = map_binary_table(state_->input, state_->header_bytes, *state_->binary, options)) return *table;
  }
  if (!state_->binary) return read_text_table(state_->input, state_->text, options);
  Table table = read_binary_table(state_->input, *state_->binary, options);
  state_->input.check_rest();
  return table;
}

}  // namespace roost::io
