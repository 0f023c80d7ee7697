// The half of an engine that takes right-hand sides to answers.
#include <optional>

#include "solve/krylov.hpp"
#include "solve/prepared_engine.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

class DeviceEngine final : public PreparedEngine {
 public:
  using PreparedEngine::PreparedEngine;

  void build(MultigridSettings settings) override {
    PreparedEngine::build(settings);
    if (hierarchy_) reserve_width(context_, *hierarchy_, batch_.count > 0 ? batch_.width() : 1);
  }

  void drop_hierarchy() override {
    krylov_.reset();
    PreparedEngine::drop_hierarchy();
  }

  void load(int columns, Values b, Values guess, bool scaled_counts) override {
    for (Column& column : batch_.column.item) column.scaled_counts = scaled_counts;
    columns_ = columns;
    b_.emplace(context_, b);
    if (own().any(guess.size() > 0)) guess_.emplace(context_, guess);
    // A single b is checked on the way, before x is written.
    if (columns_ > 1 || adapts_b()) require_finite(context_, "b", b_->reader(), b.size());
    if (guess_) require_finite(context_, "guess", guess_->reader(), guess.size());
  }

  void unload() noexcept override {
    b_.reset();
    guess_.reset();
    batch_.count = 0;
    own_b_ = {};
    is_forgiving_ = false;
  }

  Residuals start(int first, int count) override {
    first_ = first;
    batch_.count = count;
    if (hierarchy_) reserve_width(context_, *hierarchy_, batch_.width());
    const FineView view = fine();
    Measured measured;
    for (int k = 0; k < count; ++k) {
      Column& column = batch_.column[k];
      History& history = history_of(k);
      column.b = right_hand_side(k);
      column.row_factor = system_.factor.data();
      history.prepare(context_, view, columns_ <= 2 ? History::most : 2, column);
      const Sums<History::most> combination = history.fit(context_, view, column);
      if (guess_ && column.plain_norm > 0) {
        convert(context_, guess_->reader().from(offset_of(k)), own().size(), column.x + own().first);
        if (has_fixed()) system_.overwrite_fixed(column.x, true);
      } else {
        Sums<3> sums = history.combine(context_, view, column, combination, k, batch_.width());
        if (column.relative(sums[0], sums[1]).worst() > 1 + 1e-9) {
          sums = history.combine(context_, view, column, {}, k, batch_.width());
        }
        measured.residuals[k] = column.relative(sums[0], sums[1]);
        measured.pins_unmet |= sums[2] > 0;
      }
      history.count = smaller(history.count, history.depth - 1);
    }
    for (int k = count; k < batch_size; ++k) batch_.column[k] = batch_.column[count - 1];
    if (guess_ || count < batch_.width()) measured = measure(context_, view, batch_);
    return with_pins_met(measured);
  }

  [[nodiscard]] double norm_of_b(int k) const override {
    return batch_.column[k].plain_norm / batch_.column[k].plain_factor;
  }

  [[nodiscard]] bool is_b_single() const override { return own().any(!b_->reader().wide); }
  void project_b() override { is_forgiving_ = true; }

  std::optional<Imbalance> imbalance(int k, double tolerance) override {
    return pieces().imbalance(context_, fine(), batch_.column[k], tolerance);
  }

  void restart(Method method) override {
    if (!krylov_ || method != method_ || batch_.width() != width_) {
      krylov_.reset();
      method_ = method;
      width_ = batch_.width();
      krylov_ = method == Method::gmres ? make_gmres()
                : nodal_                ? make_precise_cg()
                                        : (method == Method::cg ? make_cg : make_bicgstab)(context_, fine(), width_);
    }
    hide_imbalance();
    krylov_->restart(problem());
  }

  Residuals step() override {
    hide_imbalance();
    const Peers::Steady steady(method_ == Method::gmres ? nullptr : own().peers);
    return krylov_->step(problem());
  }

  [[nodiscard]] bool is_full() const override { return krylov_->is_full(); }

  Residuals verify() override {
    if (krylov_) krylov_->flush(problem());
    for (int k = 0; k < batch_.count; ++k) pieces().centre(context_, batch_.column[k].x);
    const Measured measured = measure(context_, fine(), batch_);
    const bool meets_pins = std::exchange(x_was_set_, false) && (hierarchy_ || nodal_);
    return meets_pins ? with_pins_met(measured) : measured.residuals;
  }

  bool is_at_rounding_limit(int k) override { return ROOST_BACKEND::is_at_rounding_limit(context_, fine(), batch_, k); }

  std::vector<double> residual_on_host(int k) override {
    return on_host(residual_of(context_, n(), batch_.column[k]).data());
  }

  std::vector<double> x_on_host(int k) override { return on_host(batch_.column[k].x); }

  void set_x(int k, const std::vector<double>& x) override {
    double* to = batch_.column[k].x;
    x.empty() ? context_.fill(to, 0, n() * sizeof(double)) : from_host(to, x);
    x_was_set_ = true;
  }

  void finish(Output x, bool remember) override {
    for (int k = 0; k < batch_.count; ++k) {
      double* answer = batch_.column[k].x;
      if (has_fixed()) system_.overwrite_fixed(answer, false);
      deliver(context_, answer + own().first, own().size(), x, offset_of(k));
      if (has_fixed()) system_.overwrite_fixed(answer, true);
      if (remember && batch_.column[k].plain_norm > 0) history_of(k).commit();
    }
  }

 private:
  [[nodiscard]] std::int64_t offset_of(int k) const { return std::int64_t{first_ + k} * own().size(); }
  History& history_of(int k) { return histories_[(first_ + k) % most_histories]; }
  [[nodiscard]] bool has_fixed() const { return !system_.fixed.value.empty(); }
  [[nodiscard]] bool projects_b() const { return (knowledge_.project_rhs || is_forgiving_) && pieces().count() > 0; }
  [[nodiscard]] bool adapts_b() const { return system_.adapts_b() || projects_b() || extension_; }

  ValueReader right_hand_side(int k) {
    const ValueReader given = b_->reader().from(offset_of(k));
    if (!adapts_b()) return given;
    if (own_b_[k].empty()) own_b_[k] = own().vector<double>(context_, n());
    double* b = own_b_[k].data();
    convert(context_, given, own().size(), b + own().first);
    system_.adapt(b);
    if (projects_b()) pieces().project(context_, b);
    return {b};
  }

  void hide_imbalance() {
    if (!hierarchy_ || pieces().count() == 0) return;
    for (int k = 0; k < batch_.count; ++k) pieces().hide_imbalance(context_, fine(), k, batch_.width());
  }

  Problem problem() {
    return {context_, hierarchy_ ? &*hierarchy_ : nullptr, fine(), batch_,
            [this](const double* r, double* z) { apply_preconditioner(r, z); }};
  }

  /// With identity and penalty rows solved first, the iteration never sees their asymmetry or their weight.
  Residuals with_pins_met(const Measured& measured) {
    if (!measured.pins_unmet) return measured.residuals;
    for (int k = 0; k < batch_.count; ++k) meet_pins(context_, fine(), batch_.column[k]);
    return measure(context_, fine(), batch_).residuals;
  }

  std::optional<ResidentValues> b_, guess_;
  std::array<Buffer<double>, batch_size> own_b_;  ///< where the system's b is not the caller's
  int columns_ = 0, first_ = 0;
  Batch batch_;
  bool x_was_set_ = false, is_forgiving_ = false;
  std::unique_ptr<Krylov> krylov_;
  Method method_ = Method::automatic;
  int width_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_engine(MatrixCore& matrix, bool transposed, const Knowledge& knowledge) {
  return std::make_unique<DeviceEngine>(store_of(matrix), transposed, knowledge);
}

}  // namespace roost::detail::ROOST_BACKEND
