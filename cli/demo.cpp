#include <fmt/format.h>

#include "print.hpp"
#include "solve_series.hpp"

namespace roost::cli {

int demo(const CommonArgs& common, const SeriesArgs& series_args, const DemoArgs& args) {
  if (series_args.plot) io::check_writable(*series_args.plot);
  const Device device = open_device(common);
  const int side_for_a_million = workloads::dimensions(args.kind) == 2 ? 1000 : 100;
  const int side = args.side.value_or(device.is_gpu() ? workloads::full_side(args.kind) : side_for_a_million);

  const auto workload = with_status("generating the problem", [&] { return workloads::Workload(args.kind, side); });
  Matrix matrix = with_status("making the matrix", [&] {
    return Matrix(csr(workload.rows(), workload.row_start(), workload.column(), workload.values(0)), device);
  });
  const std::string title =
      fmt::format("{}, {} rows and {} entries, on {}", name(args.kind), matrix.rows(), matrix.entries(), device.name());
  if (!common.json) print_note(title);

  SolveSeries series(matrix, common, series_args);
  std::vector<double> x(workload.rows());
  for (int step = 0; step <= args.steps; ++step) {
    if (step > 0) {
      const workloads::Changes changes = workload.changes(step);
      matrix.set(changes.positions, changes.values);
    }
    series.solve(workload.rhs(), x, fmt::format("step {}", step));
  }
  return series.finish(title);
}

}  // namespace roost::cli
