#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/output_file.hpp"
#include "roost/io.hpp"

namespace roost::io {

namespace {

constexpr double left = 70, right = 560, top = 50, bottom = 390;
constexpr std::size_t most_labels = 18;
// Okabe and Ito's colours, which stay distinct to colour-blind readers.
constexpr std::array<std::string_view, 7> colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                  "#e69f00", "#56b4e9", "#000000"};

// XML text from any bytes: fmt spells out control characters and broken UTF-8, which XML cannot hold.
std::string xml_text(std::string_view text) {
  const std::string printable = fmt::format("{:?}", text);
  std::string escaped;
  for (std::size_t i = 1; i + 1 < printable.size(); ++i) {
    if (printable[i] == '\\' && (printable[i + 1] == '"' || printable[i + 1] == '\\')) ++i;
    const char c = printable[i];
    escaped += c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

// The least of 1, 2, 5, 10, 20, ... that cuts this span into at most 10 parts.
int tick_step(int span) {
  for (int power = 1;; power *= 10) {
    for (const int step : {power, 2 * power, 5 * power}) {
      if (span <= 10 * step) return step;
    }
  }
}

struct Axes {
  int iterations = 1;
  int low = -1, high = 0;  // powers of ten

  explicit Axes(std::span<const History> histories) {
    for (const History& history : histories) {
      iterations = std::max(iterations, static_cast<int>(history.residuals.size()) - 1);
      for (const double residual : history.residuals) {
        if (residual <= 0 || !std::isfinite(residual)) continue;
        low = std::min(low, static_cast<int>(std::floor(std::log10(residual))));
        high = std::max(high, static_cast<int>(std::ceil(std::log10(residual))));
      }
    }
  }

  [[nodiscard]] double x(double iteration) const { return left + (right - left) * iteration / iterations; }
  /// A residual of zero lies on the bottom edge.
  [[nodiscard]] double y(double power) const {
    return std::clamp(top + (bottom - top) * (high - power) / (high - low), top, bottom);
  }
};

std::string text_at(double x, double y, std::string_view anchor, std::string_view text, std::string_view more = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor, more, xml_text(text));
}

std::string draw_axes(const Axes& axes) {
  std::string svg;
  for (int power = axes.high; power >= axes.low; power -= tick_step(axes.high - axes.low)) {
    svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#ddd'/>\n", left, axes.y(power), right);
    svg += text_at(left - 6, axes.y(power) + 4, "end", fmt::format("1e{}", power));
  }
  for (int i = 0; i <= axes.iterations; i += tick_step(axes.iterations)) {
    svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='#ddd'/>\n", axes.x(i), top, bottom);
    svg += text_at(axes.x(i), bottom + 18, "middle", std::to_string(i));
  }
  svg += fmt::format("<path d='M{} {}V{}H{}' fill='none' stroke='black'/>\n", left, top, bottom, right);
  svg += text_at((left + right) / 2, bottom + 38, "middle", "iteration");
  return svg + text_at(-(top + bottom) / 2, 18, "middle", "relative residual", " transform='rotate(-90)'");
}

std::string draw_history(const Axes& axes, const History& history, std::size_t index) {
  const std::string_view colour = colours[index % colours.size()];
  std::string points;
  std::string point;
  for (int i = 0; i < std::ssize(history.residuals); ++i) {
    if (std::isnan(history.residuals[i])) continue;
    const double y = axes.y(std::log10(history.residuals[i]));
    points += fmt::format("{:.1f},{:.1f} ", axes.x(i), y);
    point = fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", axes.x(i), y, colour);
  }
  std::string svg = fmt::format(
      "<polyline points='{}' fill='none' stroke='{}' stroke-width='2'><title>{}</title>"
      "</polyline>\n{}",
      points, colour, xml_text(history.label), point);
  const double y = top + 8 + 18 * static_cast<double>(index);
  if (index < most_labels) {
    svg += fmt::format("<path d='M{} {}h20' stroke='{}' stroke-width='2'/>\n", right + 15, y - 4, colour);
    svg += text_at(right + 41, y, "start", history.label);
  } else if (index == most_labels) {
    svg += text_at(right + 41, y, "start", "and more");
  }
  return svg;
}

}  // namespace

void write_history_plot(const std::filesystem::path& path, std::string_view title, std::span<const History> histories) {
  const Axes axes(histories);
  OutputFile file(path);
  file.write(
      "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='440' viewBox='0 0 800 440' "
      "font-family='sans-serif' font-size='12'>\n<rect width='800' height='440' fill='white'/>\n");
  file.write(text_at(left, 30, "start", title, " font-size='16'") + draw_axes(axes));
  for (std::size_t i = 0; i < histories.size(); ++i) file.write(draw_history(axes, histories[i], i));
  file.write("</svg>\n");
  file.commit();
}

}  // namespace roost::io
