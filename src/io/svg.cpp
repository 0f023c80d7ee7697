#include "io/svg.hpp"

#include <fmt/format.h>

#include <cmath>

namespace roost::io::svg {

std::string begin(int width, int height, std::string_view title) {
  return fmt::format(
             "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
             "font-family='sans-serif' font-size='12'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
             width, height) +
         text_at(70, 30, "start", title, " font-size='16'");
}

// fmt spells out control characters and broken UTF-8, which XML cannot hold.
std::string escaped(std::string_view text) {
  const std::string printable = fmt::format("{:?}", text);
  std::string xml;
  for (std::size_t i = 1; i + 1 < printable.size(); ++i) {
    if (printable[i] == '\\' && (printable[i + 1] == '"' || printable[i + 1] == '\\')) ++i;
    const char c = printable[i];
    xml += c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return xml;
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text, std::string_view more) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor, more, escaped(text));
}

std::string dot(double x, double y, double radius, std::string_view colour) {
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}'/>\n", x, y, radius, colour);
}

double tick_step(double span, int parts) {
  const double power = std::pow(10.0, std::floor(std::log10(span / parts)));
  for (const double step : {power, 2 * power, 5 * power}) {
    if (span <= parts * step) return step;
  }
  return 10 * power;
}

std::string Box::column(double x, std::string_view label) const {
  return fmt::format("<path d='M{:.1f} {}V{}' stroke='#ddd'/>\n", x, top, bottom) +
         text_at(x, bottom + 18, "middle", label);
}

std::string Box::row(double y, std::string_view label) const {
  return fmt::format("<path d='M{} {:.1f}H{}' stroke='#ddd'/>\n", left, y, right) +
         text_at(left - 6, y + 4, "end", label);
}

std::string Box::axes(std::string_view across, std::string_view up, double indent) const {
  return fmt::format("<path d='M{} {}V{}H{}' fill='none' stroke='black'/>\n", left, top, bottom, right) +
         text_at((left + right) / 2, bottom + 38, "middle", across) +
         text_at(-(top + bottom) / 2, left - indent, "middle", up, " transform='rotate(-90)'");
}

}  // namespace roost::io::svg
