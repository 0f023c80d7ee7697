#include "io/text_layout.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "io/refuse.hpp"

namespace roost::io {

namespace {

constexpr int sampled_lines = 100;
constexpr std::size_t sampled_bytes = 1 << 16, most_title_lines = 10000;

bool has_word(std::string_view line) {
  const auto is_letter = [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; };
  return std::ranges::adjacent_find(line, [&](char a, char b) { return is_letter(a) && is_letter(b); }) != line.end();
}

struct Split {
  std::vector<std::string_view> cells;  // up to the last that is not empty
  std::int64_t with_empty = 0, numbers = 0;

  Split(std::string_view line, char separator) {
    for (Cells rest(without_comment(line), separator); !rest.done(); ++with_empty) cells.push_back(rest.next());
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    numbers = std::ranges::count_if(cells, is_number);
  }
  [[nodiscard]] bool all_numbers() const { return numbers == std::ssize(cells); }
};

// The first separator that leaves only numbers, or else the first that leaves some.
char separator_of(std::string_view line) {
  std::optional<char> second_best;
  for (const char separator : {';', '\t', ',', '|', blanks}) {
    if (separator != blanks && trim(line).find(separator) == std::string_view::npos) continue;
    const Split split(line, separator);
    if (separator != blanks && split.with_empty < 2) continue;
    if (split.all_numbers()) return separator;
    if (split.numbers > 0 && !second_best) second_best = separator;
  }
  return second_best.value_or(blanks);
}

bool is_comment(std::string_view line) { return Words(line).done(); }

// What most of the numbers near the top stand in.
struct Body {
  char separator = blanks;
  std::int64_t numbers = 0, with_empty = 0, first_line = 0;
  std::vector<bool> numeric;  // for each column, whether some row has a number there
};

Body sample_lines(InputFile& input, std::vector<NumberedLine>& lines) {
  std::map<std::pair<char, std::int64_t>, Body> shapes;
  std::size_t bytes = 0;
  for (int sampled = 0; sampled < sampled_lines && (bytes < sampled_bytes || sampled < 3);) {
    const std::optional<std::string_view> line = input.next_line();
    if (!line) break;
    if (line->find_first_not_of(" \t\r,;") == std::string_view::npos) continue;
    if (is_comment(*line) && !lines.empty() && is_comment(lines.back().text)) lines.pop_back();
    if (lines.size() > most_title_lines) break;
    lines.push_back({input.line(), std::string(*line)});
    try {
      check_line_ends(*line);
    } catch (const BadLine& bad) {
      bad.report(input.name(), input.line());
    }
    if (is_comment(*line)) continue;
    const char separator = separator_of(*line);
    const Split split(*line, separator);
    if (split.numbers == 0) continue;
    ++sampled;
    bytes += line->size();
    Body& body = shapes.try_emplace({separator, split.with_empty}, Body{separator, 0, split.with_empty, input.line()})
                     .first->second;
    body.numbers += split.numbers;
    body.numeric.resize(std::max(body.numeric.size(), split.cells.size()));
    for (std::size_t j = 0; j < split.cells.size(); ++j) body.numeric[j] = body.numeric[j] || is_number(split.cells[j]);
  }
  const bool has_digits = !lines.empty() && std::ranges::any_of(lines.back().text, is_digit);
  if (shapes.empty())
    refuse(input.name(), "the file holds no numbers{}",
           has_digits ? "; a number takes no unit or thousands separator" : "");
  const auto weight = [](const Body& body) { return std::pair(body.numbers, -body.first_line); };
  return std::ranges::max(shapes | std::views::values, {}, weight);
}

enum class Kind : std::uint8_t { title, header, setting, count, row };

// A `setting`, such as "Points;12", has the shape of a row. It is one unless a header follows.
Kind kind_of(std::string_view line, const Body& body) {
  const Split split(line, body.separator);
  if (split.cells.empty()) return body.numeric.size() == 1 ? Kind::row : Kind::title;
  const std::string_view first = split.cells.front();
  if (split.cells.size() == 1 && first.size() < 16 && std::ranges::all_of(first, is_digit)) return Kind::count;
  const bool starts_with_name = !first.empty() && !looks_like_value(first);
  if (split.cells.size() < body.numeric.size() || std::ssize(split.cells) > body.with_empty) {
    if (split.numbers == 0) return has_word(line) || std::ranges::none_of(line, is_digit) ? Kind::title : Kind::row;
    if (!starts_with_name) return Kind::row;
    return body.numeric.front() ? Kind::title : Kind::setting;
  }
  for (std::size_t j = 0; j < body.numeric.size(); ++j) {
    if (!body.numeric[j] || !looks_like_value(split.cells[j])) continue;
    return starts_with_name && body.numeric.front() ? Kind::setting : Kind::row;
  }
  return Kind::header;
}

// Whether what reads as a title or a header could as well be a row with a bad value: "about 12.5", or "ash," in a table
// with labels.
bool may_be_spoilt_row(std::string_view line, Kind kind, const Body& body, bool under_header, bool directly_under) {
  const bool has_fraction = body.numeric.size() == 1 && line.find('.') != std::string_view::npos;
  if ((under_header || has_fraction) && Split(line, blanks).numbers > 0) return true;
  const Split split(line, body.separator);
  if (!directly_under && (kind == Kind::header || split.with_empty != body.with_empty)) return false;
  for (std::size_t j = 0; j < std::min(split.cells.size(), body.numeric.size()); ++j) {
    if (!body.numeric[j] && split.cells[j].find_first_not_of("-[]()") != std::string_view::npos) return true;
  }
  return false;
}

// Names may have spaces in them, or stand in a comment, so a header need not share the rows' separator.
void note_header(std::string_view line, const Body& body, TextLayout& layout) {
  if (is_comment(line)) line.remove_prefix(std::min(line.find_first_not_of("#% \t"), line.size()));
  for (const char separator : {body.separator, ';', '\t', ',', blanks}) {
    const Split split(line, separator);
    const bool may_be_title = separator == blanks && body.separator != blanks;
    const std::int64_t names = std::ssize(split.cells);
    if (split.numbers > 0 || may_be_title || names < std::ssize(body.numeric) || names > body.with_empty) continue;
    layout.width = std::max(layout.width, names);
    layout.headers.emplace_back(split.cells.begin(), split.cells.end());
    layout.header_has_commas |= separator == ',' && line.find(", ") == std::string_view::npos;
    return;
  }
}

}  // namespace

void start_text(InputFile& input) {
  if (input.peek().substr(0, 1024).find('\0') != std::string_view::npos) {
    refuse(input.name(), "it is not UTF-8 text, .npy or .npz; unpack it if it is an archive, or save it as UTF-8");
  }
  input.skip_byte_order_mark();
}

TextLayout find_layout(InputFile& input) {
  std::vector<NumberedLine> lines;
  const Body body = sample_lines(input, lines);
  TextLayout layout{.separator = body.separator, .width = std::ssize(body.numeric)};

  std::size_t first_row = 0;
  bool under_header = false;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const std::string& line = lines[k].text;
    Kind kind = is_comment(line) ? Kind::title : kind_of(line, body);
    const bool directly_under = under_header && lines[k].number == lines[k - 1].number + 1;
    if (kind <= Kind::header && !is_comment(line) && may_be_spoilt_row(line, kind, body, under_header, directly_under))
      kind = Kind::setting;
    const bool unbroken = first_row == k;
    if (kind == Kind::count && unbroken && !layout.count && !(under_header && layout.width == 1)) {
      layout.count = lines[k];
      if (layout.width == 1) break;
    } else if (kind == Kind::row || kind == Kind::count) {
      break;
    }
    under_header = kind == Kind::header;
    if (under_header || (unbroken && kind != Kind::setting)) first_row = k + 1;
  }
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (k < first_row) {
      note_header(lines[k].text, body, layout);
    } else if (!is_comment(lines[k].text)) {
      layout.first_rows.push_back(std::move(lines[k]));
    }
  }
  return layout;
}

}  // namespace roost::io
