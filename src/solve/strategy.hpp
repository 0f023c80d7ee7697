#pragma once

#include <array>

#include "solve/path.hpp"

namespace roost::detail {

/// A solver's state: a path for A and, once one is needed, a path for its transpose. Across ranks, each call is made by
/// all together, and throws the same error on all.
class Strategy {
 public:
  Strategy(std::shared_ptr<MatrixCore> matrix, std::shared_ptr<Distribution> distribution,
           std::shared_ptr<Context> context, SolverOptions options);

  [[nodiscard]] const SolverOptions& options() const { return options_; }
  void fix(Indices indices, Values values);
  Report solve(Values b, Output x, const SolveOptions& call);
  Plan plan();
  void precondition(Values r, Output z, bool transpose);

 private:
  [[nodiscard]] bool is_empty() const {
    return (distribution_ ? distribution_->columns.total() : matrix_->size().rows) == 0;
  }
  /// Returns the number of right-hand sides. Throws InputError.
  [[nodiscard]] int check_arrays(Values b, Output x, Values guess) const;
  /// Across ranks: checks that all have the same options, and makes `progress` stop all if it stops one.
  void agree(SolverOptions& chosen, const SolveOptions& call) const;
  /// f(path), with the path for A or Aᵀ up to date.
  void with_path(bool transpose, Report& report, const std::function<void(Path&)>& f);
  Path& prepared(bool transpose, Report& report);

  std::shared_ptr<Context> context_;
  std::shared_ptr<MatrixCore> matrix_;
  std::shared_ptr<Distribution> distribution_;
  std::shared_ptr<Peers> peers_;  ///< this process alone, without a distribution
  SolverOptions options_;
  Knowledge knowledge_;
  UpdateTotals seen_;
  std::array<std::unique_ptr<Path>, 2> paths_;
};

}  // namespace roost::detail
