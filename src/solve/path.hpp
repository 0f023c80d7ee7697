#pragma once

#include <optional>
#include <string>

#include "solve/direct.hpp"
#include "solve/direct_cost.hpp"
#include "solve/iteration.hpp"
#include "solve/rebuild_policy.hpp"

namespace roost::detail {

/// Solves with one matrix, A or its transpose. It chooses the method, and moves on to the next when one stalls.
class Path {
 public:
  Path(Context& context, std::unique_ptr<Engine> engine, Method wanted)
      : context_(context),
        engine_(std::move(engine)),
        wanted_(wanted == Method::iterative ? Method::automatic : wanted),
        takes_shortcuts_(wanted == Method::automatic) {}

  /// Takes in the matrix's changes, and builds what the present method needs.
  void prepare(Report& report);
  void solve(int columns, Values b, Output x, const SolveOptions& call, const SolverOptions& options, Report& report);
  void precondition(Values r, Output z, Report& report);
  [[nodiscard]] Plan plan() const;
  [[nodiscard]] bool is_symmetric() const { return engine_->traits().symmetric && !engine_->scales_rows(); }

 private:
  /// A factorisation within the first takes about a second, and comes before slower iterations. One past the second is
  /// never started unasked.
  static constexpr double cheap_operations = 3e9, most_operations = 1e11;
  /// Old factors are not tried as a preconditioner if new ones cost fewer iterations than this.
  static constexpr double least_reuse = 10;

  static constexpr double single_rounding = 1e-6, double_rounding = 1e-12;

  /// In the order in which they are tried. `bare` is the smoother with no coarse level.
  enum class Rung : std::uint8_t { bare, usual, careful, gmres, direct };

  /// `again` asks for the batch's columns to be started again, one at a time.
  enum class Balance : std::uint8_t { sound, lacking, again };

  /// The best answers of the methods that have stalled in this batch.
  struct Fallback {
    double residual = HUGE_VAL;
    std::vector<std::vector<double>> x;
  };

  [[nodiscard]] Rung choose_first_rung();
  /// Whether a factorisation is quicker than multigrid at its best.
  bool is_cheap_to_factorise();
  [[nodiscard]] bool is_nodal() const { return engine_->is_nodal() && wanted_ != Method::bicgstab; }
  [[nodiscard]] bool may_reuse_factors() const {
    return !is_on_shortcut_ && !factors_are_current_ && spare_iterations_ >= least_reuse;
  }
  [[nodiscard]] bool takes_one_column() const;
  [[nodiscard]] Method method() const;
  [[nodiscard]] Patience patience(const Run& run) const;
  void start_over();
  void equip(Report& report);
  /// Returns nothing if the batch must be solved again, a column at a time.
  std::optional<Outcome> solve_batch(Run& run, Report& report);
  /// Whether b sums to zero where it must.
  Balance judge_balance(Run& run, Report& report);
  /// After a stall: whether the method can meet the precision of a float b. Going further would follow b's rounding,
  /// which in a singular system puts huge null vectors into x.
  bool settle_for_single(Run& run, Report& report, Fallback& best);
  Outcome solve_directly(Run& run, Report& report, Fallback& best);
  Outcome reuse_factors(Run& run);
  Outcome refine(Run& run);
  bool factorise(Report& report);
  /// Moves to the next kind of factorisation, if there is one.
  bool next_factorisation();
  /// Factors that are not sound would let a null vector into x, which multigrid keeps out.
  bool factorise_soundly(Report& report);
  /// Turns to multigrid for good, if the path has started with mere smoothing or a cheap factorisation.
  bool leave_shortcut();
  bool move_on(Report& report);
  /// Whether a direct factorisation needs no more than this many operations, and fits in memory.
  bool can_afford(double operations);
  void keep_if_best(const Run& run, Fallback& best);
  void set_answers(Run& run, const std::vector<std::vector<double>>& x);

  Context& context_;
  std::unique_ptr<Engine> engine_;
  Method wanted_;
  bool takes_shortcuts_, is_on_shortcut_ = false;
  Rung first_rung_ = Rung::usual, rung_ = Rung::usual;
  /// What the engine's hierarchy was built for, if it has one.
  std::optional<MultigridSettings> built_;
  bool ever_prepared_ = false;
  RebuildPolicy policy_;
  /// During a solve: the imbalance that counts as rounding, and the one for which b has been projected.
  double rounding_of_b_ = 0, forgiven_ = 0;
  /// After a stall, the first method gets another chance once this many changes have come.
  int changes_to_retry_ = 0, retry_interval_ = 4;

  std::optional<DirectPlan> direct_plan_;
  std::shared_ptr<Direct> direct_;
  Factorisation factorisation_ = Factorisation::unpivoted;
  bool factors_are_current_ = false;
  /// The iterations that earlier factors may still take as a preconditioner, before new ones would have been cheaper.
  double spare_iterations_ = 0;
};

}  // namespace roost::detail
