// The systems on which plain multigrid fails, at an eighth of the size and at full size.
#include <fmt/core.h>

#include "series.hpp"
#include "workloads/hard.hpp"

namespace roost::bench {

namespace {

struct FirstAnswer {
  double ms;
  int rows;
  Report report;
};

FirstAnswer first_answer(const Settings& settings, workloads::Hard kind, double rows) {
  const workloads::HardSystem A = workloads::hard_system(kind, rows);
  const Memory memory = memory_of(settings.device);
  const Placed row_start(A.row_start, memory);
  const Placed column(A.column, memory);
  const Placed value(A.value, memory);
  const Placed b(A.rhs(), memory);
  const Placed x(std::vector<double>(A.rows()), memory);
  Report report;
  const auto run = [&] {
    const Matrix matrix(csr(A.rows(), row_start.span(), column.span(), value.span()), settings.device);
    report = Solver(matrix, {.throw_on_failure = false, .coordinates = A.coordinates}).solve(b.span(), x.span());
  };
  run();
  const double ms = median(settings.repeats, [&] { return time_ms(run); });
  return {ms, A.rows(), report};
}

}  // namespace

void hard_table(const Settings& settings) {
  const double rows = settings.rows > 0 ? settings.rows : 1e6;
  fmt::print("{:12}{:>9}{:>9}{:>9}{:>5}{:>10} |{:>22}{:>5} | method, status\n", "", "rows", "first", "solve", "its",
             "ns a row", "at 1/8 the size: ns", "its");
  for (const workloads::Hard kind : workloads::all_hard) {
    const FirstAnswer small = first_answer(settings, kind, rows / 8);
    const auto [ms, n, report] = first_answer(settings, kind, rows);
    fmt::print("{:12}{:9}{:9.1f}{:9.1f}{:5}{:10.1f} |{:22.1f}{:5} | {}, {}\n", name(kind), n, ms, report.solve_ms,
               report.iterations, 1e6 * ms / n, 1e6 * small.ms / small.rows, small.report.iterations,
               name(report.method), name(report.status));
    std::fflush(stdout);
  }
}

}  // namespace roost::bench
