// The half of an engine that follows the matrix: the system, its preconditioner, and the products of earlier answers.
#pragma once

#include <optional>

#include "nodal/nodal_hierarchy.hpp"
#include "solve/engine.hpp"
#include "solve/extension.hpp"
#include "solve/history.hpp"
#include "solve/system.hpp"

namespace roost::detail::ROOST_BACKEND {

class PreparedEngine : public Engine {
 public:
  PreparedEngine(Store& store, bool transposed, const Knowledge& knowledge);

  Change follow() override;
  [[nodiscard]] Traits traits() const override { return traits_; }
  [[nodiscard]] bool is_nodal() const override { return near_null().count > 0; }
  [[nodiscard]] bool scales_rows() const override { return !system_.factor.empty(); }
  [[nodiscard]] bool floats() const override { return pieces().count() > 0; }
  [[nodiscard]] bool is_rough() const override { return is_rough_ && !is_nodal(); }
  [[nodiscard]] std::int64_t entries() const override { return entries_; }
  bool expands() override;
  [[nodiscard]] bool is_spread() const override { return extension_ != nullptr; }
  [[nodiscard]] std::int64_t rows() const override { return own().in_all; }
  [[nodiscard]] double host_memory() const override;
  void build(MultigridSettings settings) override;
  void drop_hierarchy() override;
  void precondition_with(HostSolve solve) override;
  void describe(Plan& plan) const override;
  HostCsr matrix_on_host() override;
  void precondition(Values r, Output z) override;

 protected:
  /// Later right-hand sides share the histories of earlier ones, so memory does not grow with their number.
  static constexpr int most_histories = 4 * batch_size;

  [[nodiscard]] int n() const { return system_.A.rows; }
  [[nodiscard]] OwnRows own() const { return extension_ ? overlap()->own() : OwnRows(n()); }
  [[nodiscard]] const Pieces& pieces() const { return system_.found.pieces; }
  FineView fine();
  void apply_preconditioner(const double* r, double* z);
  /// The whole vector, on every rank.
  std::vector<double> on_host(const double* v);
  void from_host(double* to, const std::vector<double>& whole);

  Context& context_;
  const Knowledge& knowledge_;
  std::unique_ptr<Extension> extension_;  ///< across ranks
  System system_;
  std::optional<Hierarchy> hierarchy_;
  std::optional<NodalHierarchy> nodal_;
  std::array<History, most_histories> histories_;

 private:
  [[nodiscard]] const Overlap* overlap() const { return extension_ ? &extension_->overlap() : nullptr; }
  [[nodiscard]] const NearNull& near_null() const {
    return knowledge_.near_null.count > 0 ? knowledge_.near_null : guessed_;
  }
  [[nodiscard]] std::int64_t entries_in(CsrView A, OwnRows rows) const;
  Change start_afresh();
  void follow_products(Items rows);

  ChangeLog::Cursor cursor_ = 0;
  int pattern_version_ = -1;
  Traits traits_;
  bool is_rough_ = false;
  std::int64_t entries_ = 0;
  NearNull guessed_;
  HostSolve host_solve_;
  Level norms_only_;  ///< stands in for the finest level while there is no scalar hierarchy
};

}  // namespace roost::detail::ROOST_BACKEND
