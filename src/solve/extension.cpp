#include "solve/extension.hpp"

namespace roost::detail::ROOST_BACKEND {

Extension::Extension(Store& given, const Distribution& distribution, const Fixed& given_fixed)
    : given_(given),
      distribution_(distribution),
      given_fixed_(given_fixed),
      store_{given.context, {}, ChangeLog(given.context, 0)} {}

bool Extension::update() {
  Context& context = given_.context;
  Peers& peers = *distribution_.peers;
  const ChangedRows rows = given_.log.read(context, cursor_);
  std::array<double, 4> any{1.0 * (std::exchange(pattern_version_, given_.pattern_version) != given_.pattern_version),
                            1.0 * !rows.empty(), 1.0 * !given_fixed_.value.empty(),
                            1.0 * (std::exchange(fixed_version_, given_fixed_.version) != given_fixed_.version)};
  peers.sum(any);
  const auto [new_pattern, new_values, has_fixed, other_fixed] = any;
  if (new_pattern > 0) {
    Part part =
        make_part(context, peers, given_.structure.matrix.view(), distribution_.columns, Reach::two_links_either_way);
    overlap_ = std::move(part.overlap);
    store_.log = ChangeLog(context, part.A.rows);
    store_.structure = {std::move(part.A)};
    ++store_.pattern_version;
  } else if (new_values > 0) {
    copy_rows(rows);
    overlap_->share_values(context, store_.structure.matrix.view(), store_.log.listed(), store_.log.list());
    store_.log.note_writes();
  }
  fixed_.version += other_fixed > 0 ? 1 : 0;
  fixed_.value = {};
  if (has_fixed > 0) update_fixed();
  return new_pattern > 0;
}

void Extension::copy_rows(ChangedRows rows) {
  const CsrView from = given_.structure.matrix.view();
  double* to = store_.structure.matrix.value.data() + overlap_->first_own_entry;
  const int below = overlap_->unknowns.below();
  const ItemSet::View listed = store_.log.listed();
  collect(given_.context, Items{rows.everything ? from.rows : rows.count}, {nullptr, from.shape().team_size},
          store_.log.list(), [=] ROOST_KERNEL(const Team& team, int k, Appender& list) {
            const int i = rows.everything ? k : rows[k];
            from.each(team, i, [&](int p) { to[p] = from.value[p]; });
            if (team.leads()) listed.insert(below + i, list);
          });
}

void Extension::update_fixed() {
  Context& context = given_.context;
  fixed_.value = Buffer<double>(context, store_.structure.matrix.rows);
  // These bits are not a number, so they stand for a free unknown.
  fixed_.value.fill_bytes(0xff);
  const Buffer<double>& own = given_fixed_.value;
  if (!own.empty()) context.copy(fixed_.value.data() + overlap_->unknowns.below(), own.data(), own.bytes());
  overlap_->all.exchange(context, fixed_.value.data());
}

HostCsr Extension::whole_matrix(const HostCsr& part) const {
  const Unknowns& unknowns = overlap_->unknowns;
  const auto start = part.row_start.begin() + unknowns.below();
  std::vector<int> lengths(unknowns.owned());
  std::transform(start + 1, start + 1 + unknowns.owned(), start, lengths.begin(), std::minus());
  std::vector<int> columns(part.column.begin() + start[0], part.column.begin() + start[unknowns.owned()]);
  for (int& column : columns) column = static_cast<int>(unknowns.global(column));
  Peers& peers = *distribution_.peers;
  HostCsr whole{unknowns.total(), unknowns.total(), peers.join(lengths), peers.join(columns),
                peers.join(std::vector(part.value.begin() + start[0], part.value.begin() + start[unknowns.owned()]))};
  whole.row_start.push_back(0);
  std::exclusive_scan(whole.row_start.begin(), whole.row_start.end(), whole.row_start.begin(), 0);
  return whole;
}

std::vector<double> Extension::whole_vector(const double* part) const {
  const OwnRows own = overlap_->own();
  return distribution_.peers->join(own.size() > 0 ? to_host(given_.context, part + own.first, own.size())
                                                  : std::vector<double>());
}

void Extension::set_part(double* part, const std::vector<double>& whole) const {
  const OwnRows own = overlap_->own();
  given_.context.fill(part, 0, store_.structure.matrix.rows * sizeof(double));
  if (own.size() > 0)
    given_.context.copy(part + own.first, whole.data() + overlap_->unknowns.first(), own.size() * sizeof(double));
}

}  // namespace roost::detail::ROOST_BACKEND
