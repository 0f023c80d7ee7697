#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/output_file.hpp"
#include "io/svg.hpp"
#include "roost/io.hpp"

namespace roost::io {

namespace {

constexpr double left = 70, right = 560, top = 50, bottom = 390;
constexpr std::size_t most_labels = 18;

int tick_step(int span) { return static_cast<int>(std::lround(svg::tick_step(std::max(span, 10), 10))); }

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

std::string draw_axes(const Axes& axes) {
  const svg::Box box{left, right, top, bottom};
  std::string grid;
  for (int power = axes.high; power >= axes.low; power -= tick_step(axes.high - axes.low)) {
    grid += box.row(axes.y(power), fmt::format("1e{}", power));
  }
  for (int i = 0; i <= axes.iterations; i += tick_step(axes.iterations))
    grid += box.column(axes.x(i), std::to_string(i));
  return grid + box.axes("iteration", "relative residual", 52);
}

std::string draw_history(const Axes& axes, const History& history, std::size_t index) {
  const std::string_view colour = svg::colours[index % svg::colours.size()];
  std::string points;
  std::string point;
  for (int i = 0; i < std::ssize(history.residuals); ++i) {
    if (std::isnan(history.residuals[i])) continue;
    const double y = axes.y(std::log10(history.residuals[i]));
    points += fmt::format("{:.1f},{:.1f} ", axes.x(i), y);
    point = svg::dot(axes.x(i), y, 3, colour);
  }
  std::string drawing = fmt::format(
      "<polyline points='{}' fill='none' stroke='{}' stroke-width='2'><title>{}</title>"
      "</polyline>\n{}",
      points, colour, svg::escaped(history.label), point);
  const double y = top + 8 + 18 * static_cast<double>(index);
  if (index < most_labels) {
    drawing += fmt::format("<path d='M{} {}h20' stroke='{}' stroke-width='2'/>\n", right + 15, y - 4, colour);
    drawing += svg::text_at(right + 41, y, "start", history.label);
  } else if (index == most_labels) {
    drawing += svg::text_at(right + 41, y, "start", "and more");
  }
  return drawing;
}

}  // namespace

void write_history_plot(const std::filesystem::path& path, std::string_view title, std::span<const History> histories) {
  const Axes axes(histories);
  OutputFile file(path);
  file.write(svg::begin(800, 440, title) + draw_axes(axes));
  for (std::size_t i = 0; i < histories.size(); ++i) file.write(draw_history(axes, histories[i], i));
  file.write(svg::end);
  file.commit();
}

}  // namespace roost::io
