#include "solve_series.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "interrupt.hpp"
#include "print.hpp"

namespace roost::cli {

namespace {

template <class... Cells>
void print_row(const Cells&... cells) {
  print_line(fmt::format("{:>4}  {:>9}  {:<11}  {:<8}  {:>10}  {:>8}  {:>9}  {:>10}  {:>9}  {}", cells...));
}

std::string milliseconds(double time) { return fmt::format("{:.2f}", time); }

}  // namespace

SolveSeries::SolveSeries(const Matrix& matrix, const CommonArgs& common, SeriesArgs args)
    : json_(common.json), args_(std::move(args)), solver_(matrix, solver_options()) {}

SolverOptions SolveSeries::solver_options() {
  SolverOptions options = args_.solver;
  options.throw_on_failure = false;
  options.progress = [this](const Progress& now) {
    if (status_ && now.preparing) status_->set(fmt::format("step {}: preparing", step_));
    if (status_ && !now.preparing) {
      status_->set(fmt::format("step {}: iteration {}, residual {:.1e}", step_, now.iteration, now.residual));
    }
    return !DeferredInterrupt::requested();
  };
  return options;
}

void SolveSeries::solve(Values b, Output x, const std::string& label) {
  const DeferredInterrupt interrupt;
  status_.emplace(fmt::format("step {}: preparing", step_));
  Report report = solver_.solve(b, x, {.transpose = args_.transpose});
  status_.reset();
  print(report, label);
  all_solved_ = all_solved_ && report.ok();
  if (args_.plot) histories_.push_back({label, std::move(report.history)});
  ++step_;
}

void SolveSeries::print(const Report& report, const std::string& label) {
  if (json_) {
    print_json({{"step", step_},
                {"device", solver_.matrix().device().name()},
                {"status", name(report.status)},
                {"method", name(report.method)},
                {"iterations", report.iterations},
                {"residual", report.residual},
                {"scaled_residual", report.scaled_residual},
                {"changed", report.changed},
                {"preparation", name(report.preparation)},
                {"update_ms", report.update_ms},
                {"refresh_ms", report.refresh_ms},
                {"solve_ms", report.solve_ms},
                {"message", report.message}});
  } else {
    if (step_ == 0) {
      print_row("step", "changed", "preparation", "method", "iterations", "residual", "update_ms", "refresh_ms",
                "solve_ms", "status");
    }
    const std::string remark = report.ok() && !report.message.empty() ? " (" + report.message + ")" : "";
    print_row(step_, report.changed, name(report.preparation), name(report.method), report.iterations,
              fmt::format("{:.1e}", report.residual), milliseconds(report.update_ms), milliseconds(report.refresh_ms),
              milliseconds(report.solve_ms), std::string(name(report.status)) + remark);
  }
  if (!report.ok()) print_note(fmt::format("{}: {}: {}", label, name(report.status), report.message));
}

int SolveSeries::finish(const std::string& title, bool writes) const {
  if (args_.plot && writes) io::write_history_plot(*args_.plot, title, histories_);
  return all_solved_ ? exit_done : exit_no_answer;
}

}  // namespace roost::cli
