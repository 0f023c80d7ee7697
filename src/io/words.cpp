#include "io/words.hpp"

#include <algorithm>
#include <array>

#include "io/refuse.hpp"

namespace roost::io {

void BadLine::report(std::string_view file, std::int64_t line) const { refuse(line_name(file, line), "{}", what()); }

std::string line_name(std::string_view file, std::int64_t line) { return fmt::format("{}, line {}", file, line); }

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string text;
  for (const char c : word.substr(0, longest)) {
    text += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return fmt::format("'{}{}'", text, word.size() > longest ? "..." : "");
}

std::string lower_case(std::string_view word) {
  std::string text(word);
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return text;
}

bool starts_with_error_cell(std::string_view text) {
  constexpr std::array<std::string_view, 6> cells{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"};
  return std::ranges::any_of(cells, [&](std::string_view cell) { return text.starts_with(cell); });
}

void check_line_ends(std::string_view line) {
  const std::size_t end = line.find('\r');
  if (end != std::string_view::npos && !Words(line.substr(end)).word().empty()) {
    throw BadLine("the lines end in CR alone; save the file with LF or CRLF line ends");
  }
}

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double plain = 0;
  const auto [last, failure] = std::from_chars(word.data(), word.data() + word.size(), plain);
  if (failure == std::errc() && last == word.data() + word.size()) return plain;
  std::string text = lower_case(word);
  std::ranges::replace(text, 'd', 'e');
  // Fortran leaves the letter out of an exponent of three digits: 0.15-100.
  const std::size_t sign = text.find_last_of("+-");
  if (sign != std::string::npos && sign + 4 == text.size() && text.find('.') < sign && is_digit(text[sign - 1])) {
    text.insert(sign, 1, 'e');
  }
  const auto parse = [&](auto& value) {
    const auto [next, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && next == text.data() + text.size();
  };
  if (double value = 0; parse(value)) return value;
  if (long double value = 0; parse(value)) return static_cast<double>(value);  // past the range: zero or infinity
  return std::nullopt;
}

double finite_number(std::string_view word, std::string_view what) {
  if (word.empty()) throw BadLine(fmt::format("the {} is missing", what));
  const std::optional<double> value = to_number(word);
  if (!value) {
    const bool comma = word.find_first_of(",\"") != std::string_view::npos;  // CSV quotes a cell that holds a comma
    throw BadLine(fmt::format("the {} {} is not a number{}", what, quote(word),
                              comma ? "; a number takes a decimal point and no commas" : ""));
  }
  if (!std::isfinite(*value)) {
    throw BadLine(fmt::format("the {} {} is not a finite number in double precision", what, quote(word)));
  }
  return *value;
}

std::int64_t whole_number(std::string_view word, std::string_view what, std::int64_t least, std::int64_t most) {
  const double value = finite_number(word, what);  // tools that save a table of doubles write 3 as 3.0e+00
  if (value != std::floor(value)) throw BadLine(fmt::format("the {} {} is not a whole number", what, quote(word)));
  if (value < static_cast<double>(least)) {
    throw BadLine(fmt::format("the {} is {}, but they count from {}", what, quote(word), least));
  }
  if (value > static_cast<double>(most)) {
    throw BadLine(fmt::format("the {} is {}, but may be at most {}", what, quote(word), most));
  }
  return static_cast<std::int64_t>(value);
}

}  // namespace roost::io
