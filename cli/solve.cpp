#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "print.hpp"
#include "roost/table.hpp"
#include "solve_series.hpp"
#include "team.hpp"

namespace roost::cli {

namespace {

namespace fs = std::filesystem;

// A mistyped name should not cost the user a long solve, or an input.
void check_files(const SeriesArgs& series_args, const SolveArgs& args) {
  std::vector<std::string> taken = args.updates;
  taken.insert(taken.begin(), args.matrix);
  for (const auto& input : {args.rhs, args.coordinates, args.near_null}) {
    if (input) taken.push_back(*input);
  }
  for (const std::string& input : taken) {
    if (access(input.c_str(), R_OK) != 0) throw std::system_error(errno, std::generic_category(), input);
  }
  for (const auto& output : {args.output, series_args.plot}) {
    if (!output) continue;
    for (const std::string& other : taken) {
      std::error_code not_comparable;
      if (*output != other && !fs::equivalent(*output, other, not_comparable)) continue;
      throw InputError(fmt::format("{}: writing it would replace another file of this command", *output));
    }
    io::check_writable(*output);
    taken.push_back(*output);
  }
}

// Gives the header back too. The entries are freed, as the matrix has its own copy.
Matrix load_matrix(const std::string& path, const Team& team, io::MatrixHeader& header) {
  const StatusLine status("reading " + path);
  const io::MatrixData data = io::read_matrix(path, team.ranks);
  if (data.rows != data.cols) {
    throw InputError(fmt::format("{}: the matrix is {} by {}, but must be square", path, data.rows, data.cols));
  }
  header = static_cast<const io::MatrixHeader&>(data);
  return io::to_matrix(data, team.device(), team.ranks);
}

io::Vectors load_rhs(const std::optional<std::string>& path, std::int64_t rows, const Ranks& ranks) {
  const std::int64_t own = ranks.share(rows).length;
  if (!path) return {own, 1, std::vector<double>(own, 1)};
  io::Vectors b = with_status("reading " + *path, [&] { return io::read_vectors(*path, rows, ranks); });
  if (rows > 1 && b.cols == rows) {
    print_note(
        fmt::format("taking {} as {} right-hand sides; if it holds changes, put --update before it", *path, rows));
  }
  return b;
}

// The named columns, or else all of them.
io::Table load_coordinates(const std::string& path, std::int64_t rows) {
  io::TableFile file(path);
  io::TableOptions options;
  for (const char* axis : {"x", "y", "z"}) {
    if (const std::optional<int> column = file.find(axis)) options.columns.push_back(*column);
  }
  io::Table table = std::move(file).read(options);
  if (table.cols < 2 || table.cols > 3 || table.rows * table.cols != rows) {
    throw InputError(
        fmt::format("{}: it has {} rows of {} coordinates, but the matrix needs 2 or 3 for each node and {} in all",
                    path, table.rows, table.cols, rows));
  }
  return table;
}

SolveSeries make_series(const Matrix& matrix, const CommonArgs& common, SeriesArgs series_args, const SolveArgs& args,
                        const Ranks& ranks) {
  const io::Table coordinates = args.coordinates ? load_coordinates(*args.coordinates, matrix.cols()) : io::Table{};
  const io::Vectors near_null =
      args.near_null ? io::read_vectors(*args.near_null, matrix.cols(), ranks) : io::Vectors{};
  if (!near_null.imag.empty()) throw InputError(*args.near_null + ": near-null vectors must be real");
  if (args.coordinates) series_args.solver.unknowns_per_node = static_cast<int>(coordinates.cols);
  series_args.solver.coordinates = coordinates.doubles();
  series_args.solver.near_null = near_null.real;
  return {matrix, common, std::move(series_args)};
}

std::string short_name(const std::string& path) { return fs::path(path).filename(); }

}  // namespace

int solve(const CommonArgs& common, const SeriesArgs& series_args, const SolveArgs& args) {
  check_files(series_args, args);
  io::MatrixHeader header;
  const Team team(for_matrix(common, args.matrix));
  const Ranks& ranks = team.ranks;
  Matrix matrix = load_matrix(args.matrix, team, header);
  const io::RealForm form(header, load_rhs(args.rhs, header.rows, ranks), series_args.transpose);
  SolveSeries series = make_series(matrix, common, series_args, args, ranks);

  std::vector<double> x;  // every solve's, if they are to be written
  const auto solve_once = [&](const std::string& cause) {
    x.resize((args.output ? x.size() : 0) + form.rhs().size());
    series.solve(form.rhs(), std::span(x).last(form.rhs().size()), short_name(cause));
  };
  solve_once(args.matrix);
  for (const std::string& update : args.updates) {
    with_status("reading " + update, [&] { io::apply_changes(matrix, header, io::read_matrix(update, ranks), ranks); });
    solve_once(update);
  }

  if (args.output) {
    with_status("writing " + *args.output, [&] { io::write_vectors(*args.output, form.solutions(x), ranks); });
  }
  const int status = series.finish(short_name(args.matrix), ranks.rank() == 0);
  if (args.output && status != exit_done) {
    print_note(fmt::format("where a solve failed, {} holds only the best x found", *args.output));
  }
  return status;
}

}  // namespace roost::cli
