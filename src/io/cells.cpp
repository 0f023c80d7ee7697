#include "io/cells.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace roost::io {

constexpr std::string_view typeset_minus = "\xe2\x88\x92";

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_comment(std::string_view line) {
  for (std::size_t at = line.find('#', 1); at != std::string_view::npos; at = line.find('#', at + 1)) {
    const bool numbers_a_label = at + 1 < line.size() && is_digit(line[at + 1]);  // hole #2
    const bool is_quoted = std::ranges::count(line.substr(0, at), '"') % 2 == 1;
    if (is_space(line[at - 1]) && !numbers_a_label && !is_quoted && Words(line.substr(at)).done()) {
      return trim(line.substr(0, at));
    }
  }
  return line;
}

std::string_view Cells::next() {
  const char* first = at_;
  if (first != end_ && *first == '"') {
    // A quote inside is written twice, so the closing one is the first that ends the cell.
    for (const char* quote = first; (quote = std::find(quote + 1, end_, '"')) != end_;) {
      at_ = quote + 1;
      if (at_ != end_ && *at_ == '"') {
        ++quote;
      } else if (leave_cell()) {
        return trim({first + 1, quote});
      }
    }
  }
  const char* last = separator_ == blanks ? std::find_if(first, end_, is_space) : std::find(first, end_, separator_);
  at_ = last;
  leave_cell();
  return trim({first, last});
}

std::optional<double> cell_number(std::string_view cell) {
  if (cell.starts_with(typeset_minus))
    return cell_number(std::string(1, '-').append(cell.substr(typeset_minus.size())));
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos) return to_number(cell);
  if (comma == 0 || comma + 1 == cell.size() || !is_digit(cell[comma + 1])) return std::nullopt;
  std::string text(cell);
  text[comma] = '.';
  return to_number(text);
}

std::optional<std::complex<double>> cell_complex(std::string_view cell) {
  if (cell.starts_with('(') && cell.ends_with(')')) cell = cell.substr(1, cell.size() - 2);
  if (!cell.ends_with('j') && !cell.ends_with('i')) return std::nullopt;
  cell.remove_suffix(1);
  std::size_t sign = cell.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 0 && (cell[sign - 1] == 'e' || cell[sign - 1] == 'E')) {
    sign = cell.find_last_of("+-", sign - 1);
  }
  if (sign == std::string_view::npos || sign == 0) {
    const std::optional<double> imag = to_number(cell);
    return imag ? std::optional(std::complex(0.0, *imag)) : std::nullopt;
  }
  const std::optional<double> real = to_number(trim(cell.substr(0, sign)));
  const std::optional<double> imag = to_number(trim(cell.substr(sign + 1)));
  if (!real || !imag) return std::nullopt;
  return std::complex(*real, cell[sign] == '-' ? -*imag : *imag);
}

bool looks_like_value(std::string_view cell) {
  constexpr std::array<std::string_view, 4> missing{"na", "n/a", "null", "none"};
  const std::string_view rest = cell.substr(std::min(cell.find_first_not_of("+-.,("), cell.size()));
  const bool has_wide_digit = rest >= "\xef\xbc\x90" && rest < "\xef\xbc\x9a";
  return (!rest.empty() && is_digit(rest.front())) || has_wide_digit || rest.starts_with(typeset_minus) ||
         is_number(cell) || starts_with_error_cell(cell) ||
         std::ranges::find(missing, lower_case(cell)) != missing.end();
}

}  // namespace roost::io
