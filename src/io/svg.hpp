// What the plots share.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace roost::io::svg {

/// Okabe and Ito's colours, which stay distinct to colour-blind readers.
inline constexpr std::array<std::string_view, 7> colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                         "#e69f00", "#56b4e9", "#000000"};

/// The start of a white page with a title. The file ends with `end`.
std::string begin(int width, int height, std::string_view title);
inline constexpr std::string_view end = "</svg>\n";

/// XML text from any bytes.
std::string escaped(std::string_view text);
std::string text_at(double x, double y, std::string_view anchor, std::string_view text, std::string_view more = "");
std::string dot(double x, double y, double radius, std::string_view colour);

/// The least of 1, 2 or 5 times a power of ten that cuts this span into at most so many parts.
double tick_step(double span, int parts);

/// The area of a chart on the page.
struct Box {
  double left, right, top, bottom;

  /// A line of the grid, with its label.
  [[nodiscard]] std::string column(double x, std::string_view label) const;
  [[nodiscard]] std::string row(double y, std::string_view label) const;
  /// The two axes with their names, the second of which stands this far to the left.
  [[nodiscard]] std::string axes(std::string_view across, std::string_view up, double indent) const;
};

}  // namespace roost::io::svg
