#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "io/output_file.hpp"
#include "io/refuse.hpp"
#include "io/svg.hpp"
#include "roost/io.hpp"

namespace roost::io {

namespace {

constexpr int side = 340, panel_height = 420;
constexpr std::size_t most_dots = 3000;

struct Spot {
  double x, y;
  bool left_out = false;
};

/// Coordinates in the circle's plane: the points' own in 2-D, and from the centre in 3-D.
class Plane {
 public:
  explicit Plane(const FittedPoints& set) : set_(set) {
    if (!is_tilted()) return;
    const std::array<double, 3>& n = set.fit.normal;
    const auto axis = std::ranges::min_element(n, {}, [](double part) { return std::abs(part); }) - n.begin();
    for (int k = 0; k < 3; ++k) u_[k] = ((k == axis ? 1 : 0) - n[axis] * n[k]) / std::sqrt(1 - n[axis] * n[axis]);
    for (int k = 0; k < 3; ++k) v_[k] = n[(k + 1) % 3] * u_[(k + 2) % 3] - n[(k + 2) % 3] * u_[(k + 1) % 3];
  }

  [[nodiscard]] bool is_tilted() const { return set_.dimensions == 3 && set_.fit.status == CircleStatus::ok; }
  [[nodiscard]] Spot center() const { return is_tilted() ? Spot{0, 0} : Spot{set_.fit.center[0], set_.fit.center[1]}; }
  [[nodiscard]] Spot spot(std::size_t index) const {
    const double* point = &set_.coordinates[index * set_.dimensions];
    const bool left_out = !set_.outliers.empty() && set_.outliers[index] != 0;
    if (!is_tilted()) return {point[0], point[1], left_out};
    Spot spot{0, 0, left_out};
    for (int k = 0; k < 3; ++k) {
      spot.x += (point[k] - set_.fit.center[k]) * u_[k];
      spot.y += (point[k] - set_.fit.center[k]) * v_[k];
    }
    return spot;
  }
  [[nodiscard]] double distance(const Spot& at) const {
    const double x = at.x - center().x, y = at.y - center().y;
    return std::sqrt(x * x + y * y) - set_.fit.radius;
  }

 private:
  const FittedPoints& set_;
  std::array<double, 3> u_{}, v_{};
};

/// Of a long set, an even selection and the two points that are farthest inside and outside.
std::vector<Spot> spots_of(const FittedPoints& set, const Plane& plane) {
  const std::size_t size = set.coordinates.size() / set.dimensions, step = size / most_dots + 1;
  std::vector<Spot> spots;
  std::optional<Spot> inner, outer;
  for (std::size_t k = 0; k < size; ++k) {
    const Spot spot = plane.spot(k);
    if (!(std::abs(spot.x) + std::abs(spot.y) < 1e150)) continue;
    if (k % step == 0) spots.push_back(spot);
    if (step == 1 || spot.left_out) continue;
    if (!inner || plane.distance(spot) < plane.distance(*inner)) inner = spot;
    if (!outer || plane.distance(spot) > plane.distance(*outer)) outer = spot;
  }
  if (inner) spots.insert(spots.end(), {*inner, *outer});
  return spots;
}

/// The values along one side of a chart.
struct Range {
  double low = HUGE_VAL, high = -HUGE_VAL;

  void include(double value) { *this = {std::min(low, value), std::max(high, value)}; }
  [[nodiscard]] double span() const { return high - low; }
  /// About the same middle, with a margin, and wide enough for ticks to differ.
  [[nodiscard]] Range widened(double least_span) const {
    const double middle = low <= high ? (low + high) / 2 : 0;
    const double half = 0.56 * std::max({least_span, 1e-12 * std::abs(middle), 1e-100});
    return {middle - half, middle + half};
  }
  [[nodiscard]] double share(double value) const { return (value - low) / span(); }
};

struct Chart {
  svg::Box box;
  Range across, up;

  [[nodiscard]] double x(double value) const { return box.left + across.share(value) * (box.right - box.left); }
  [[nodiscard]] double y(double value) const { return box.bottom - up.share(value) * (box.bottom - box.top); }

  [[nodiscard]] std::string grid(double step_across) const {
    std::string lines;
    for (const bool vertical : {true, false}) {
      const Range& range = vertical ? across : up;
      const double step = vertical ? step_across : svg::tick_step(range.span(), 6);
      for (auto k = std::llround(std::ceil(range.low / step)); static_cast<double>(k) * step <= range.high; ++k) {
        const double value = static_cast<double>(k) * step;
        const std::string label = fmt::format("{:.14g}", value);
        lines += vertical ? box.column(x(value), label) : box.row(y(value), label);
      }
    }
    return lines;
  }
  /// Points off the chart are left out.
  [[nodiscard]] std::string dot(const Spot& at, std::size_t dots) const {
    if (at.x < across.low || at.x > across.high || at.y < up.low || at.y > up.high) return "";
    return svg::dot(x(at.x), y(at.y), dots > 300 ? 1.2 : 2.5, svg::colours[at.left_out ? 1 : 0]);
  }
};

std::string draw_points(const FittedPoints& set, const Plane& plane, const std::vector<Spot>& spots) {
  const CircleFit& fit = set.fit;
  const Spot center = plane.center();
  Range xs, ys;
  for (const Spot& spot : spots) {
    if (spot.left_out && plane.distance(spot) > 3 * fit.radius) continue;
    xs.include(spot.x);
    ys.include(spot.y);
  }
  const bool shows_whole = fit.status == CircleStatus::ok && fit.radius < 2 * std::max(xs.span(), ys.span());
  for (const double sign : {-1, 1}) {
    if (shows_whole) xs.include(center.x + sign * fit.radius);
    if (shows_whole) ys.include(center.y + sign * fit.radius);
  }
  const double span = std::max(xs.span(), ys.span());
  const Chart chart{{100, 100 + side, 30, 30 + side}, xs.widened(span), ys.widened(span)};
  std::string drawing = chart.grid(svg::tick_step(chart.across.span(), 4));
  drawing += chart.box.axes(plane.is_tilted() ? "in the circle's plane" : "x", plane.is_tilted() ? "" : "y", 84);
  // An inner page cuts off the circle of a short arc.
  drawing += fmt::format(
      "<svg x='100' y='30' width='{0}' height='{0}' viewBox='100 30 {0} {0}'><circle cx='{1:.1f}' "
      "cy='{2:.1f}' r='{3:.1f}' fill='none' stroke='black'/></svg>\n",
      side, chart.x(center.x), chart.y(center.y), fit.radius / chart.across.span() * side);
  if (shows_whole)
    drawing +=
        fmt::format("<path d='M{:.1f} {:.1f}m-4 0h8m-4-4v8' stroke='black'/>\n", chart.x(center.x), chart.y(center.y));
  for (const Spot& spot : spots) drawing += chart.dot(spot, spots.size());
  return drawing;
}

std::string draw_distances(const CircleFit& fit, const Plane& plane, const std::vector<Spot>& spots) {
  // Angles lie within half a turn of the points' own side, so that an arc stays in one piece.
  const auto degrees = [](double x, double y) { return std::atan2(y, x) * 180 / std::numbers::pi; };
  const Spot center = plane.center();
  Spot sum{0, 0};
  for (const Spot& spot : spots) {
    if (!spot.left_out) sum = {sum.x + spot.x - center.x, sum.y + spot.y - center.y};
  }
  const bool is_arc = std::hypot(sum.x, sum.y) > 0.2 * fit.radius * static_cast<double>(spots.size());
  const double middle = is_arc ? degrees(sum.x, sum.y) : 0;
  const auto angle = [&](const Spot& at) {
    return middle + std::remainder(degrees(at.x - center.x, at.y - center.y) - middle, 360);
  };
  Range angles;
  for (const Spot& spot : spots) {
    if (!spot.left_out) angles.include(angle(spot));
  }
  const Range distances{fit.min_distance, fit.max_distance};
  const Chart chart{{540, 540 + side, 30, 30 + side},
                    angles.widened(angles.span()),
                    distances.widened(std::max(distances.span(), 1e-15 * fit.radius))};
  std::string drawing = chart.grid(angles.span() > 180 ? 90 : svg::tick_step(chart.across.span(), 6));
  drawing += chart.box.axes("angle (degrees)", "distance outside the circle", 64);
  for (const Spot& spot : spots) drawing += chart.dot({angle(spot), plane.distance(spot), spot.left_out}, spots.size());
  return drawing;
}

std::string draw_set(const FittedPoints& set) {
  const Plane plane(set);
  const std::vector<Spot> spots = spots_of(set, plane);
  const CircleFit& fit = set.fit;
  const bool ok = fit.status == CircleStatus::ok;
  std::string caption = set.label.empty() ? "" : set.label + ": ";
  caption +=
      ok ? fmt::format("centre ({:.10g}), radius {:.10g}, rms {:.3g}",
                       fmt::join(fit.center.begin(), fit.center.begin() + set.dimensions, ", "), fit.radius, fit.rms)
         : std::string(name(fit.status));
  return svg::text_at(70, 16, "start", caption) + draw_points(set, plane, spots) +
         (ok ? draw_distances(fit, plane, spots) : "");
}

}  // namespace

void write_circle_plot(const std::filesystem::path& path, std::string_view title, std::span<const FittedPoints> sets) {
  for (const FittedPoints& set : sets) {
    const bool whole = (set.dimensions == 2 || set.dimensions == 3) && set.coordinates.size() % set.dimensions == 0;
    if (!whole || (!set.outliers.empty() && set.outliers.size() * set.dimensions != set.coordinates.size())) {
      refuse(path.native(), "{} coordinates and {} marks do not make points of {} dimensions", set.coordinates.size(),
             set.outliers.size(), set.dimensions);
    }
  }
  OutputFile file(path);
  file.write(svg::begin(910, 40 + panel_height * static_cast<int>(sets.size()), title));
  for (std::size_t k = 0; k < sets.size(); ++k) {
    file.write(fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", 40 + panel_height * k, draw_set(sets[k])));
  }
  file.write(svg::end);
  file.commit();
}

}  // namespace roost::io
