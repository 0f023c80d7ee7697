#include "solve/prepared_engine.hpp"

#include "multigrid/row_sample.hpp"

namespace roost::detail::ROOST_BACKEND {

PreparedEngine::PreparedEngine(Store& store, bool transposed, const Knowledge& knowledge)
    : context_(store.context),
      knowledge_(knowledge),
      extension_(knowledge.distribution ? std::make_unique<Extension>(store, *knowledge.distribution, knowledge.fixed)
                                        : nullptr),
      system_{extension_ ? extension_->store() : store, transposed,
              extension_ ? extension_->fixed() : knowledge.fixed} {}

Change PreparedEngine::follow() {
  if (extension_ && extension_->update()) {
    histories_ = {};
    cursor_ = 0;
  }
  Store& store = system_.store;
  const ChangedRows rows = store.log.read(context_, cursor_);
  if (std::exchange(pattern_version_, store.pattern_version) != store.pattern_version) return start_afresh();
  if (!own().any(!rows.empty() || system_.fixed_version != system_.fixed.version)) return Change::none;
  if (own().any(!system_.take_changes(rows))) return start_afresh();

  const Items changed = rows.everything ? Items{n()} : system_.changed.items();
  if (!norms_only_.norm.empty()) weigh_rows(context_, norms_only_, changed);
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

bool PreparedEngine::expands() {
  return !extension_ && !is_rough_ && !is_nodal() && ROOST_BACKEND::expands(context_, system_.A);
}

double PreparedEngine::host_memory() const {
  // Every rank factorises the whole, and they may share a machine.
  return extension_ ? 1e9 : 0.5 * static_cast<double>(cpu::describe().memory);
}

void PreparedEngine::build(MultigridSettings settings) {
  drop_hierarchy();
  if (settings.nodal) {
    nodal_ = build_nodal_hierarchy(context_, system_.A, near_null(), settings.careful);
    return;
  }
  hierarchy_ = build_hierarchy(context_, system_.A, overlap(), settings);
}

void PreparedEngine::drop_hierarchy() {
  hierarchy_.reset();
  nodal_.reset();
  norms_only_ = {};
}

void PreparedEngine::precondition_with(HostSolve solve) { host_solve_ = std::move(solve); }

void PreparedEngine::describe(Plan& plan) const {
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

HostCsr PreparedEngine::matrix_on_host() {
  return extension_ ? extension_->whole_matrix(system_.on_host()) : system_.on_host();
}

void PreparedEngine::precondition(Values r, Output z) {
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

Change PreparedEngine::start_afresh() {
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

void PreparedEngine::apply_preconditioner(const double* r, double* z) {
  if (hierarchy_) return ROOST_BACKEND::precondition(context_, *hierarchy_, fine(), r, z);
  if (nodal_) return cycle(context_, *nodal_, r, z);
  from_host(z, host_solve_(on_host(r)));
}

std::vector<double> PreparedEngine::on_host(const double* v) {
  return extension_ ? extension_->whole_vector(v) : to_host(context_, v, n());
}
void PreparedEngine::from_host(double* to, const std::vector<double>& whole) {
  extension_ ? extension_->set_part(to, whole) : context_.copy(to, whole.data(), n() * sizeof(double));
}

std::int64_t PreparedEngine::entries_in(CsrView A, OwnRows rows) const {
  return rows.peers ? rows.total(read(context_, A.start + rows.end) - read(context_, A.start + rows.first)) : A.entries;
}

FineView PreparedEngine::fine() {
  const Halo* halo = extension_ ? &overlap()->near : nullptr;
  if (hierarchy_) {
    const Level& level = hierarchy_->levels[0];
    return {level.A,          level.norm.data(), own(), halo, level.numbering(), level.scale.data(),
            hierarchy_->unit, level.u.data()};
  }
  if (norms_only_.norm.empty()) {
    norms_only_ = {.A = system_.A, .norm = Buffer<RowNorm>(context_, n())};
    weigh_rows(context_, norms_only_, Items{n()});
  }
  return {norms_only_.A, norms_only_.norm.data(), own(), halo};
}

void PreparedEngine::follow_products(Items rows) {
  for (const History& history : histories_) history.follow(context_, system_.A, rows);
}

}  // namespace roost::detail::ROOST_BACKEND
