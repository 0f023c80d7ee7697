#include <fmt/format.h>

#include <numeric>

#include "print.hpp"
#include "solve_series.hpp"
#include "team.hpp"

namespace roost::cli {

int demo(const CommonArgs& common, const SeriesArgs& series_args, const DemoArgs& args) {
  if (series_args.plot) io::check_writable(*series_args.plot);
  const Team team(common);
  const int side = args.side.value_or(team.device().is_gpu() ? full_side(args.kind) : side_for(args.kind, 1e6));
  const int rows = all_rows(args.kind, side);

  const auto workload = with_status("generating the problem", [&] {
    return team.each([&] {
      return workloads::Workload(args.kind, side, workloads::Numbering::standard,
                                 {team.ranks.rank(), team.ranks.size()});
    });
  });
  Matrix matrix = with_status("making the matrix", [&] {
    return Matrix(
        csr(workload.rows(), workload.row_start(), workload.column(), team.each([&] { return workload.values(0); })),
        team.ranks, team.device());
  });
  const std::vector<double> entries = team.ranks.gather(std::array{static_cast<double>(matrix.entries())});
  const std::string title = fmt::format("{}, {} rows and {:.0f} entries, on {}", name(args.kind), rows,
                                        std::reduce(entries.begin(), entries.end()), team.place());
  if (!common.json) print_note(title);

  SolveSeries series(matrix, common, series_args);
  std::vector<double> x(workload.rows());
  for (int step = 0; step <= args.steps; ++step) {
    if (step > 0) {
      const workloads::Changes changes = team.each([&] { return workload.changes(step); });
      matrix.set(changes.positions, changes.values);
    }
    series.solve(workload.rhs(), x, fmt::format("step {}", step));
  }
  return series.finish(title, team.ranks.rank() == 0);
}

}  // namespace roost::cli
