#include "solve/reporting.hpp"

#include "runtime/text.hpp"
#include "solve/interruption.hpp"

namespace roost::detail {

void note(Report& report, const std::string& event) {
  if (report.message.find(event) == std::string::npos) report.message += (report.message.empty() ? "" : "; ") + event;
}

void note_preparation(Report& report, Preparation preparation, const Stopwatch& watch) {
  if (report.preparation != Preparation::built) report.preparation = std::max(report.preparation, preparation);
  report.refresh_ms += watch.ms();
}

void summarise(const Run& run, Outcome outcome, bool chosen_freely, Report& report) {
  const Status status = outcome == Outcome::converged                                    ? Status::converged
                        : outcome == Outcome::rounding_limit                             ? Status::rounding_limit
                        : outcome == Outcome::singular || outcome == Outcome::unbalanced ? Status::no_solution
                                                                                         : Status::not_converged;
  report.status = std::max(report.status, status);
  for (const Residual& residual : run.residuals) {
    report.residual = std::max(report.residual, residual.plain);
    report.scaled_residual = std::max(report.scaled_residual, residual.scaled);
  }
  if (run.iterations >= report.iterations) {
    report.iterations = run.iterations;
    report.history = run.history;
  }
  if (outcome == Outcome::rounding_limit) note(report, "double precision allows no smaller residual");
  if (outcome == Outcome::cancelled) note(report, stopped_message);
  if (outcome == Outcome::singular) {
    note(report, "the matrix is singular, up to rounding, and b is not in its range; check the boundary conditions");
  }
  if (outcome == Outcome::out_of_iterations) {
    note(report, text("the limit of ", run.max_iterations, " iterations was reached; raise it, or the tolerance"));
  }
  if (outcome == Outcome::stalled) {
    note(report, chosen_freely ? "check that the matrix is not nearly singular, or raise the tolerance"
                               : "leave the choice of method to the solver");
  }
}

}  // namespace roost::detail
