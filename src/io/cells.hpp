// Takes a line of a table apart. The common spellings are read inline, as a large file has 10^8 of them.
#pragma once

#include <complex>
#include <optional>
#include <string_view>

#include "io/words.hpp"

namespace roost::io {

/// As a separator, any run of spaces and tabs.
inline constexpr char blanks = ' ';

std::string_view trim(std::string_view text);
/// The line up to a comment at its end.
std::string_view without_comment(std::string_view line);

/// The cells of one line, from left to right, without their quotes and the blanks around them.
class Cells {
 public:
  Cells(std::string_view line, char separator)
      : at_(line.data()),
        end_(line.data() + line.size()),
        separator_(separator == '\t' && line.find('\t') == std::string_view::npos ? blanks : separator) {
    skip_blanks();
    done_ = at_ == end_;
  }

  [[nodiscard]] bool done() const { return done_; }
  std::string_view next();

  /// Takes the next cell if it is a number as C writes it, and gives its text. Otherwise gives nothing, and stays.
  std::string_view next_plain(double& value) {
    const char* first = at_;
    const auto [last, error] = std::from_chars(first, end_, value);
    if (error != std::errc()) return {};
    at_ = last;
    if (leave_cell()) return {first, last};
    at_ = first;
    return {};
  }

 private:
  void skip_blanks() {
    while (at_ != end_ && is_space(*at_) && (*at_ != '\t' || separator_ != '\t')) ++at_;
  }

  /// Moves from the end of a cell's text to the start of the next cell. False if the cell does not end here.
  bool leave_cell() {
    const char* last = at_;
    skip_blanks();
    done_ = at_ == end_;
    if (done_) return true;
    if (separator_ == blanks) return at_ != last;
    if (*at_ != separator_) return false;
    ++at_;
    skip_blanks();
    return true;
  }

  const char* at_;
  const char* end_;
  char separator_;
  bool done_;
};

/// A real number as to_number takes it, or with a decimal comma.
std::optional<double> cell_number(std::string_view cell);
/// A complex number as NumPy or MATLAB writes it: 1.5-2j, (1.5-2j), 2i.
std::optional<std::complex<double>> cell_complex(std::string_view cell);
inline bool is_number(std::string_view cell) { return cell_number(cell) || cell_complex(cell); }
/// Whether this was meant as a value, even if it cannot be read as one.
bool looks_like_value(std::string_view cell);

}  // namespace roost::io
