#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "roost/io.hpp"
#include "status_line.hpp"

namespace roost::cli {

/// Solves with one matrix again and again, and prints a row for each solve.
class SolveSeries {
 public:
  SolveSeries(const Matrix& matrix, const CommonArgs& common, SeriesArgs args);
  SolveSeries(const SolveSeries&) = delete;
  SolveSeries& operator=(const SolveSeries&) = delete;

  /// `label` names this solve in the plot and in messages.
  void solve(Values b, Output x, const std::string& label);
  /// Draws the plot, if one was asked for and this process `writes`, and returns the exit status.
  [[nodiscard]] int finish(const std::string& title, bool writes) const;

 private:
  [[nodiscard]] SolverOptions solver_options();
  void print(const Report& report, const std::string& label);

  bool json_;
  SeriesArgs args_;
  Solver solver_;
  std::optional<StatusLine> status_;
  std::vector<io::History> histories_;
  int step_ = 0;
  bool all_solved_ = true;
};

}  // namespace roost::cli
