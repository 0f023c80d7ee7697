#include "solve/engine.hpp"

#include <optional>

#include "nodal/nodal_hierarchy.hpp"
#include "solve/extension.hpp"
#include "solve/history.hpp"
#include "solve/krylov.hpp"
#include "solve/system.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Later right-hand sides share the histories of earlier ones, so memory does not grow with their number.
constexpr int most_histories = 4 * batch_size;

class DeviceEngine final : public Engine {
 public:
  DeviceEngine(Store& store, bool transposed, const Knowledge& knowledge)
      : context_(store.context),
        knowledge_(knowledge),
        extension_(knowledge.distribution ? std::make_unique<Extension>(store, *knowledge.distribution, knowledge.fixed)
                                          : nullptr),
        system_{extension_ ? extension_->store() : store, transposed,
                extension_ ? extension_->fixed() : knowledge.fixed} {}

  Change follow() override {
    if (extension_ && extension_->update()) {
      histories_ = {};
      cursor_ = 0;
    }
    Store& store = system_.store;
    const ChangedRows rows = store.log.read(context_, cursor_);
    if (std::exchange(pattern_version_, store.pattern_version) != store.pattern_version) return start_afresh();
    if (!own().any(!rows.empty() || system_.fixed_version != system_.fixed.version)) return Change::none;
    if (own().any(!system_.take_changes(rows))) return start_afresh();

    bare_ = {};
    const Items changed = rows.everything ? Items{n()} : system_.changed.items();
    if (hierarchy_) rows.everything ? refresh_all(context_, *hierarchy_) : refresh_rows(context_, *hierarchy_, changed);
    if (nodal_) refresh(context_, *nodal_, changed);
    follow_products(changed);
    system_.examine_changes(rows.everything);
    if (system_.found.agree(context_, system_.A) != traits_) return start_afresh();
    if (!own().any(system_.found.has_new_cracks(context_, system_.tied()))) return Change::values;
    // Earlier answers would pass the tests with what the cracks enclose at its old level.
    for (History& history : histories_) history.count = 0;
    return Change::cracks;
  }

  [[nodiscard]] Traits traits() const override { return traits_; }
  [[nodiscard]] bool is_nodal() const override { return near_null().count > 0; }
  [[nodiscard]] bool scales_rows() const override { return !system_.factor.empty(); }
  [[nodiscard]] bool floats() const override { return pieces().count() > 0; }
  [[nodiscard]] bool is_rough() const override { return is_rough_ && !is_nodal(); }
  [[nodiscard]] std::int64_t entries() const override { return entries_; }
  [[nodiscard]] double host_memory() const override {
    // Every rank factorises the whole, and they may share a machine.
    return extension_ ? 1e9 : 0.5 * static_cast<double>(cpu::describe().memory);
  }

  void build(MultigridSettings settings) override {
    drop_hierarchy();
    if (settings.nodal) {
      nodal_ = build_nodal_hierarchy(context_, system_.A, near_null(), settings.careful);
      return;
    }
    hierarchy_ = build_hierarchy(context_, system_.A, overlap(), settings);
    reserve_width(context_, *hierarchy_, batch_.count > 0 ? batch_.width() : 1);
  }

  void drop_hierarchy() override {
    krylov_.reset();
    hierarchy_.reset();
    nodal_.reset();
    bare_ = {};
  }

  void precondition_with(HostSolve solve) override { host_solve_ = std::move(solve); }

  void describe(Plan& plan) const override {
    plan.floating_pieces = pieces().count();
    if (hierarchy_) {
      plan.renumbered = !hierarchy_->levels[0].place.empty();
      for (const Level& level : hierarchy_->levels)
        plan.levels.push_back({level.own().in_all, entries_in(level.A, level.own())});
    }
    if (nodal_) {
      plan.unknowns_per_node = near_null().unknowns;
      plan.near_null_vectors = near_null().count;
      for (const BlockLevel& level : nodal_->levels) {
        plan.levels.push_back({level.rows(), std::ssize(level.pattern.column) * level.size * level.size});
      }
    }
  }

  HostCsr matrix_on_host() override {
    return extension_ ? extension_->whole_matrix(system_.on_host()) : system_.on_host();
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

  void precondition(Values r, Output z) override {
    const ResidentValues resident(context_, r);
    require_finite(context_, "r", resident.reader(), r.size());
    const Buffer<double> scaled = own().vector<double>(context_, n());
    const Buffer<double> answer(context_, n());
    convert(context_, resident.reader(), own().size(), scaled.data() + own().first);
    system_.scale_rows(scaled.data());
    const double gain = gain_for(context_, fine(), {scaled.data()});
    scale_by(context_, n(), scaled.data(), gain);
    apply_preconditioner(scaled.data(), answer.data());
    scale_by(context_, n(), answer.data(), 1 / gain);
    deliver(context_, answer.data() + own().first, own().size(), z);
  }

 private:
  [[nodiscard]] int n() const { return system_.A.rows; }
  [[nodiscard]] std::int64_t offset_of(int k) const { return std::int64_t{first_ + k} * own().size(); }
  [[nodiscard]] const Overlap* overlap() const { return extension_ ? &extension_->overlap() : nullptr; }
  [[nodiscard]] OwnRows own() const { return extension_ ? overlap()->own() : OwnRows(n()); }
  History& history_of(int k) { return histories_[(first_ + k) % most_histories]; }
  [[nodiscard]] const Pieces& pieces() const { return system_.found.pieces; }
  [[nodiscard]] bool has_fixed() const { return !system_.fixed.value.empty(); }
  [[nodiscard]] bool projects_b() const { return (knowledge_.project_rhs || is_forgiving_) && pieces().count() > 0; }
  [[nodiscard]] bool adapts_b() const { return system_.adapts_b() || projects_b() || extension_; }
  [[nodiscard]] const NearNull& near_null() const {
    return knowledge_.near_null.count > 0 ? knowledge_.near_null : guessed_;
  }

  Change start_afresh() {
    drop_hierarchy();
    system_.take_matrix(extension_ ? own() : OwnRows());
    system_.found.has_new_cracks(context_, system_.tied());
    traits_ = system_.found.agree(context_, system_.A);
    entries_ = extension_ ? entries_in(system_.A, own()) : system_.store.structure.matrix.view().entries;
    follow_products(Items{n()});
    const RowSample sample = sample_rows(context_, system_.A);
    is_rough_ = 2 * own().total(sample.at_jumps > 0.3 ? own().size() : 0) > own().in_all;
    guessed_ = {};
    const NearNull& given = knowledge_.near_null;
    if (!extension_ && given.count == 0 && (traits().acts_symmetric || given.unknowns > 1)) {
      guessed_ = guess_near_null(context_, system_.A, sample, given.unknowns);
    }
    return Change::kind;
  }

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

  void apply_preconditioner(const double* r, double* z) {
    if (hierarchy_) return ROOST_BACKEND::precondition(context_, *hierarchy_, fine(), r, z);
    if (nodal_) return cycle(context_, *nodal_, r, z);
    from_host(z, host_solve_(on_host(r)));
  }

  /// The whole vector, on every rank.
  std::vector<double> on_host(const double* v) {
    return extension_ ? extension_->whole_vector(v) : to_host(context_, v, n());
  }
  void from_host(double* to, const std::vector<double>& whole) {
    extension_ ? extension_->set_part(to, whole) : context_.copy(to, whole.data(), n() * sizeof(double));
  }

  [[nodiscard]] std::int64_t entries_in(CsrView A, OwnRows rows) const {
    return rows.peers ? rows.total(read(context_, A.start + rows.end) - read(context_, A.start + rows.first))
                      : A.entries;
  }

  Problem problem() {
    return {context_, hierarchy_ ? &*hierarchy_ : nullptr, fine(), batch_,
            [this](const double* r, double* z) { apply_preconditioner(r, z); }};
  }

  FineView fine() {
    const Halo* halo = extension_ ? &overlap()->near : nullptr;
    if (hierarchy_) {
      const Level& level = hierarchy_->levels[0];
      return {level.A,          level.norm.data(), own(), halo, level.numbering(), level.scale.data(),
              hierarchy_->unit, level.u.data()};
    }
    if (bare_.norm.empty()) {
      bare_ = {.A = system_.A, .norm = Buffer<RowNorm>(context_, n())};
      weigh_rows(context_, bare_, Items{n()});
    }
    return {bare_.A, bare_.norm.data(), own(), halo};
  }

  void follow_products(Items rows) {
    for (const History& history : histories_) history.follow(context_, system_.A, rows);
  }

  /// With identity and penalty rows solved first, the iteration never sees their asymmetry or their weight.
  Residuals with_pins_met(const Measured& measured) {
    if (!measured.pins_unmet) return measured.residuals;
    for (int k = 0; k < batch_.count; ++k) meet_pins(context_, fine(), batch_.column[k]);
    return measure(context_, fine(), batch_).residuals;
  }

  Context& context_;
  const Knowledge& knowledge_;
  std::unique_ptr<Extension> extension_;  ///< across ranks
  System system_;
  ChangeLog::Cursor cursor_ = 0;
  int pattern_version_ = -1;
  std::optional<Hierarchy> hierarchy_;
  Traits traits_;
  bool is_rough_ = false;
  std::int64_t entries_ = 0;
  NearNull guessed_;
  std::optional<NodalHierarchy> nodal_;
  HostSolve host_solve_;
  Level bare_;  ///< holds the rows' norms while there is no scalar hierarchy
  std::array<History, most_histories> histories_;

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
