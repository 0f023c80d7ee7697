#include <fmt/format.h>

#include <algorithm>

#include "print.hpp"
#include "share.hpp"
#include "solve_series.hpp"

namespace roost::cli {

int demo(const CommonArgs& common, const SeriesArgs& series_args, const DemoArgs& args) {
  if (series_args.plot) io::check_writable(*series_args.plot);
  Share share(common);
  const int side_for_a_million = workloads::dimensions(args.kind) == 2 ? 1000 : 100;
  const int side = args.side.value_or(share.device().is_gpu() ? workloads::full_side(args.kind) : side_for_a_million);

  const auto workload = with_status("generating the problem", [&] { return workloads::Workload(args.kind, side); });
  Matrix matrix = with_status("making the matrix",
                              [&] { return share.take(workload.row_start(), workload.column(), workload.values(0)); });
  const std::string title = fmt::format("{}, {} rows and {} entries, on {}", name(args.kind), workload.rows(),
                                        workload.column().size(), share.place());
  if (!common.json) print_note(title);

  SolveSeries series(matrix, common, series_args);
  const std::vector<double> b = share.own(workload.rhs());
  std::vector<double> x(b.size());
  for (int step = 0; step <= args.steps; ++step) {
    if (step > 0) {
      workloads::Changes changes = workload.changes(step);
      for (int& position : changes.positions) position -= static_cast<int>(share.positions().first);
      const auto first = std::ranges::lower_bound(changes.positions, 0);
      const std::span own(first, std::ranges::lower_bound(changes.positions, share.positions().length));
      matrix.set(own, std::span(changes.values).subspan(first - changes.positions.begin(), own.size()));
    }
    series.solve(b, x, fmt::format("step {}", step));
  }
  return series.finish(title, share.is_first());
}

}  // namespace roost::cli
