// roost circle
#include <charconv>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "point_table.hpp"
#include "print.hpp"
#include "roost/io.hpp"
#include "roost/text_parts.hpp"
#include "status_line.hpp"

namespace roost::cli {

namespace {

struct CircleArgs {
  std::string path;
  PointColumns columns;
  CircleOptions options;
  std::optional<std::string> plot;
};

struct Fitted {
  PointTable points;
  std::vector<CircleFit> fits;
  std::vector<std::uint8_t> outliers;  // empty unless the method is robust

  /// The set's outliers, as rows of the table counted from 0.
  [[nodiscard]] std::vector<std::int64_t> outlier_rows(std::size_t set) const {
    std::vector<std::int64_t> rows;
    for (std::int64_t k = points.start[set]; k < points.start[set + 1]; ++k) {
      if (outliers[k] != 0) rows.push_back(points.row.empty() ? k : points.row[k]);
    }
    return rows;
  }
  [[nodiscard]] std::span<const double> own(const std::array<double, 3>& vector) const {
    return std::span(vector).first(points.dimensions);
  }
};

Fitted fit_file(const CircleArgs& args, const Device& device) {
  StatusLine status("reading " + args.path);
  Fitted fitted{read_points(args.path, args.columns)};
  const PointTable& table = fitted.points;
  status.set("fitting");
  CircleOptions options = args.options;
  if (options.method == CircleMethod::robust) fitted.outliers.resize(table.start.back());
  options.outliers = fitted.outliers;
  fitted.fits = fit_circles(table.points(), sets_from(table.start), options, device);
  const auto is_bent = [](const CircleFit& fit) {
    return fit.flatness > fit.radius / 4 || (fit.flatness > 2 * fit.rms && fit.radius_error > fit.radius / 4);
  };
  if (table.guessed && std::ranges::any_of(fitted.fits, is_bent)) {
    ask_for_columns(args.path, "as points in space, its rows are not near a plane");
  }
  return fitted;
}

void plot(const CircleArgs& args, const Fitted& fitted) {
  constexpr std::size_t most_sets = 24;
  const PointTable& table = fitted.points;
  std::vector<std::uint8_t> left_out = fitted.outliers;
  left_out.resize(table.start.back());
  for (std::size_t k = 0; k < table.weights.size(); ++k) left_out[k] |= table.weights[k] == 0 ? 1 : 0;
  const std::size_t shown = std::min(most_sets, fitted.fits.size());
  std::vector<double> coordinates(table.start[shown] * table.dimensions);
  for (std::int64_t k = 0; k < std::ssize(coordinates); ++k) coordinates[k] = table.coordinates.at(k);
  std::vector<io::FittedPoints> sets;
  for (std::size_t set = 0; set < shown; ++set) {
    const std::size_t first = table.start[set], size = table.start[set + 1] - first;
    sets.push_back({table.labels.empty() ? "" : table.labels[set], table.dimensions,
                    std::span(coordinates).subspan(first * table.dimensions, size * table.dimensions), fitted.fits[set],
                    std::span(left_out).subspan(first, size)});
  }
  std::string title = fmt::format("{}: {} fit", args.path, name(args.options.method));
  if (sets.size() < fitted.fits.size())
    title += fmt::format(", the first {} of {} sets", sets.size(), fitted.fits.size());
  io::write_circle_plot(*args.plot, title, sets);
}

Json facts_of(const CircleArgs& args, const Fitted& fitted, std::size_t set) {
  const CircleFit& fit = fitted.fits[set];
  const auto list = [&](const std::array<double, 3>& vector) {
    return std::vector(fitted.own(vector).begin(), fitted.own(vector).end());
  };
  Json facts;
  if (!fitted.points.labels.empty()) facts["group"] = fitted.points.labels[set];
  facts["status"] = name(fit.status);
  facts["method"] = name(args.options.method);
  if (fit.status != CircleStatus::ok) return facts;
  facts["points"] = fit.points;
  facts["center"] = list(fit.center);
  facts["radius"] = fit.radius;
  facts["rms"] = fit.rms;
  facts["min_distance"] = fit.min_distance;
  facts["max_distance"] = fit.max_distance;
  facts["center_error"] = list(fit.center_error);
  facts["radius_error"] = fit.radius_error;
  if (fitted.points.dimensions == 3) {
    facts["normal"] = fit.normal;
    facts["flatness"] = fit.flatness;
  }
  if (!fitted.outliers.empty()) facts["outliers"] = fitted.outlier_rows(set);
  return facts;
}

void print_facts(const Json& facts) {
  for (const auto& fact : facts.items()) {
    const Json& value = fact.value();
    const bool is_precise = fact.key() == "center" || fact.key() == "radius" || fact.key() == "normal";
    std::string line = fmt::format("{:<13}", fact.key());
    for (const Json& item : value) {
      line += item.is_number_float() ? fmt::format(" {:.{}g}", item.get<double>(), is_precise ? 15 : 6)
                                     : " " + (item.is_string() ? item.get<std::string>() : item.dump());
    }
    print_line(value.empty() ? line + " none" : line);
  }
}

/// Prints line(set) for each set.
void print_sets(const Fitted& fitted, const std::function<std::string(std::size_t)>& line) {
  const auto format = [&](std::int64_t begin, std::int64_t end, std::string& text) {
    for (std::int64_t set = begin; set < end; ++set) text.append(set == begin ? "" : "\n").append(line(set));
  };
  io::write_in_parts(std::ssize(fitted.fits), format, print_line);
}

/// A row for each set, with tabs between the cells.
void print_table(const Fitted& fitted) {
  const bool spatial = fitted.points.dimensions == 3;
  print_line(fmt::format("group\tstatus\tpoints\tx\ty\t{}radius\trms\tmin_distance\tmax_distance{}",
                         spatial ? "z\t" : "", spatial ? "\tflatness" : ""));
  print_sets(fitted, [&](std::size_t set) {
    const CircleFit& fit = fitted.fits[set];
    std::string row = fitted.points.labels[set];
    row.reserve(256);
    row.append("\t").append(name(fit.status));
    if (fit.status != CircleStatus::ok) return row;
    const auto add = [&](auto... number) {  // several times as fast as fmt, given a precision
      std::array<char, 32> cell{'\t'};
      row.append(cell.data(), std::to_chars(&cell[1], cell.data() + cell.size(), number...).ptr);
    };
    add(fit.points);
    for (const double coordinate : fitted.own(fit.center)) add(coordinate, std::chars_format::general, 15);
    add(fit.radius, std::chars_format::general, 15);
    for (const double distance : {fit.rms, fit.min_distance, fit.max_distance})
      add(distance, std::chars_format::general, 6);
    if (spatial) add(fit.flatness, std::chars_format::general, 6);
    return row;
  });
}

std::string reason(const PointTable& table, CircleStatus status) {
  for (std::int64_t k = 0; status == CircleStatus::not_finite && k < table.coordinates.numbers().size; ++k) {
    const double value = table.coordinates.at(k);
    if (!std::isfinite(value))
      return fmt::format("point {} (counted from 0) has the coordinate {}", k / table.dimensions, value);
  }
  return std::string(name(status));
}

int circle(const CommonArgs& common, const CircleArgs& args) {
  const std::size_t named = args.columns.coordinates.size();
  if (named == 1 || named > 3) throw InputError(fmt::format("--columns takes two or three columns, not {}", named));
  if (args.plot) io::check_writable(*args.plot);
  const Fitted fitted = fit_file(args, open_device(common));
  if (args.plot) plot(args, fitted);
  if (common.json) {
    print_sets(fitted, [&](std::size_t set) { return json_text(facts_of(args, fitted, set)); });
  } else if (args.columns.group) {
    print_table(fitted);
  } else {
    print_facts(facts_of(args, fitted, 0));
  }
  const auto failed = [](const CircleFit& fit) { return fit.status != CircleStatus::ok; };
  const auto first = std::ranges::find_if(fitted.fits, failed);
  if (first == fitted.fits.end()) return exit_done;
  print_note(args.columns.group ? fmt::format("{} of {} sets have no circle",
                                              std::ranges::count_if(fitted.fits, failed), fitted.fits.size())
                                : fmt::format("{} has no circle: {}", args.path, reason(fitted.points, first->status)));
  return exit_no_answer;
}

}  // namespace

void add_circle_command(CommandLine& line) {
  using enum CircleMethod;
  const auto args = std::make_shared<CircleArgs>();
  CLI::App& app = line.add_brief("circle", "Fit a circle to points, or to each group of them",
                                 [=](const CommonArgs& common) { return circle(common, *args); });
  app.add_option("POINTS", args->path, "A table of points in 2-D or 3-D: text or .npy")->required()->type_name("FILE");
  add_choice(app, "--method", args->options.method,
             std::array{geometric, taubin, kasa, robust, minimum_zone, inscribed, circumscribed}, "Which circle");
  app.add_option("--columns", args->columns.coordinates, "The coordinates, by name or by number from 1")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("X,Y[,Z]");
  app.add_option("--group", args->columns.group, "Fit a circle for each value in this column")->type_name("COLUMN");
  app.add_option("--weights", args->columns.weights, "The column of weights")->type_name("COLUMN");
  app.add_option("--outlier-distance", args->options.outlier_distance,
                 "For the robust method; by default it follows from the noise");
  app.add_option("--plot", args->plot, "Draw the points, the circle and the distances as SVG")->type_name("FILE");
}

}  // namespace roost::cli
