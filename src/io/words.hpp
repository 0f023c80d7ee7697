// Takes lines of text apart. The common spellings are read inline, as a large file has 10^8 of them.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace roost::io {

/// What is wrong with a line. Whoever knows the file and the line's number turns it into an InputError.
class BadLine : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  [[noreturn]] void report(std::string_view file, std::int64_t line) const;
};

/// "file, line 3", for a message.
std::string line_name(std::string_view file, std::int64_t line);
/// The word in quotes, shortened and with odd bytes spelt out, for a message.
std::string quote(std::string_view word);
std::string lower_case(std::string_view word);

/// Any spelling of C or Fortran, NaN and infinity included.
std::optional<double> to_number(std::string_view word);
/// These throw BadLine. `what` names the word in the message.
double finite_number(std::string_view word, std::string_view what);
std::int64_t whole_number(std::string_view word, std::string_view what, std::int64_t least, std::int64_t most);

inline bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// Whether the text starts with what a spreadsheet leaves in a failed cell, such as #DIV/0!
bool starts_with_error_cell(std::string_view text);
/// Throws BadLine if this is really several lines, with CR alone between them.
void check_line_ends(std::string_view line);

/// The words of one line, from left to right.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {}

  /// Whether nothing but a comment is left.
  bool done() {
    skip_spaces();
    return at_ == end_ || *at_ == '%' || (*at_ == '#' && !starts_with_error_cell({at_, end_}));
  }

  /// Empty at the end of the line.
  std::string_view word() {
    skip_spaces();
    const char* first = at_;
    while (!ends_word(at_)) ++at_;
    return {first, at_};
  }

  std::int64_t whole(std::string_view what, std::int64_t least, std::int64_t most) {
    skip_spaces();
    std::int64_t value = 0;
    const char* next = at_;
    for (; next != end_ && is_digit(*next) && value <= most; ++next) value = 10 * value + (*next - '0');
    if (next == at_ || !ends_word(next) || value < least || value > most)
      return whole_number(word(), what, least, most);
    at_ = next;
    return value;
  }

  double finite(std::string_view what) {
    skip_spaces();
    double value = 0;
    const auto [next, error] = std::from_chars(at_, end_, value);
    if (error != std::errc() || !ends_word(next) || !std::isfinite(value)) return finite_number(word(), what);
    at_ = next;
    return value;
  }

 private:
  void skip_spaces() {
    while (at_ != end_ && is_space(*at_)) ++at_;
  }
  bool ends_word(const char* place) const { return place == end_ || is_space(*place); }

  const char* at_;
  const char* end_;
};

}  // namespace roost::io
