#include "solve/system.hpp"

#include "solve/row_units.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// The pattern of A + Aᵀ + I.
Csr completed(Context& context, CsrView A) {
  const Buffer<int> gaps(context, static_cast<std::size_t>(A.entries) + A.rows);
  const auto count = Buffer<unsigned>::zeros(context, 1);
  collect(context, Items{A.rows}, A.shape(), {gaps.data(), count.data()},
          [=] ROOST_KERNEL(const Team& team, int i, Appender& list) {
            if (team.leads() && A.find(i, i) < 0) list.push(~i);
            A.each(team, i, [&](int p) {
              if (A.find(A.column[p], i) < 0) list.push(p);
            });
          });
  const int n = checked_size(std::int64_t{A.entries} + count.read(0), "entries, with their mirrors and the diagonal,");
  const int* gap = gaps.data();
  Buffer<int> rows(context, n);
  Buffer<int> columns(context, n);
  int* row = rows.data();
  int* column = columns.data();
  for_each(context, n, [=] ROOST_KERNEL(int k) {
    const int p = k < A.entries ? k : gap[k - A.entries];
    (k < A.entries ? row : column)[k] = p < 0 ? ~p : A.row_of(p);
    (k < A.entries ? column : row)[k] = p < 0 ? ~p : A.column[p];
  });
  Buffer<double> zeros = Buffer<double>::zeros(context, n);
  return assemble(context, A.rows, A.rows, std::move(rows), std::move(columns), std::move(zeros), false).matrix;
}

/// The user's matrix, or its transpose.
struct Source {
  CsrView given;
  bool transposed;

  [[nodiscard]] ROOST_INLINE int find(int i, int j) const { return transposed ? given.find(j, i) : given.find(i, j); }
  [[nodiscard]] ROOST_INLINE double at(int i, int j) const { return transposed ? given.at(j, i) : given.at(i, j); }
};

Source source_of(const System& system) { return {system.store.structure.matrix.view(), system.transposed}; }

void copy_values(const System& system, Items rows) {
  const Source source = source_of(system);
  const CsrView A = system.A;
  const Role* role = system.role.data();
  const double* factor = system.factor.data();
  for_each_row(system.store.context, rows, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    A.each(team, i, [&](int p) {
      const int j = A.column[p];
      const double a = source.at(i, j) * (factor ? factor[i] : 1);
      const bool is_kept = !role || (role[i] == Role::free && role[j] == Role::free);
      A.value[p] = is_kept ? a : j != i || role[i] == Role::blank ? 0 : a != 0 ? a : 1;
    });
  });
}

struct Casting {
  const double* fixed;
  Cancellations::View cancellations;

  ROOST_KERNEL Role operator()(int i) const {
    if (fixed && is_finite(fixed[i])) return Role::fixed;
    return cancellations.is_blank(i) ? Role::blank : Role::free;
  }
};

Casting casting_of(const System& system) {
  return {system.fixed.value.data(), system.store.cancellations.view(system.store.structure.matrix.view())};
}

bool has_roles(const System& system) { return !system.fixed.value.empty() || system.store.cancellations.is_active(); }

}  // namespace

void System::take_matrix(OwnRows across) {
  Context& context = store.context;
  const CsrView given = store.structure.matrix.view();
  A = given;
  copy = {};
  factor = {};
  changed = ItemSet(context, A.rows);
  fixed_version = fixed.version;
  const Casting casting = casting_of(*this);
  const bool leaves_rows_out = has_roles(*this) && first_where(context, A.rows, [=] ROOST_KERNEL(int i) {
                                                     return casting(i) != Role::free;
                                                   }) >= 0;
  role = leaves_rows_out ? tabulate<Role>(context, A.rows, casting) : Buffer<Role>();
  const auto use_copy = [&] {
    if (copy.value.empty()) copy.value = Buffer<double>(context, A.entries);
    A.value = copy.value.data();
    copy_values(*this, Items{A.rows});
    found = Examination(across);
    found.examine(context, tied());
  };
  found = Examination(across);
  const bool is_complete = found.examine(context, tied());
  if (!is_complete) {
    copy = completed(context, given);
    A = copy.view();
  }
  if (!is_complete || transposed || leaves_rows_out) use_copy();
  if (found.has_mixed_units && !found.traits.zero_diagonal && !across.peers) factor = row_factors(context, A);
  if (!factor.empty()) use_copy();
}

bool System::take_changes(ChangedRows rows) {
  Context& context = store.context;
  const CsrView own = A;
  const ItemSet::View set = changed.view();
  const Casting casting = casting_of(*this);
  const bool recasts_all = std::exchange(fixed_version, fixed.version) != fixed.version || rows.everything;
  const int candidates = recasts_all ? A.rows : rows.count;
  if (role.empty() && has_roles(*this)) {
    const auto is_left_out = [=] ROOST_KERNEL(int k) { return casting(recasts_all ? k : rows[k]) != Role::free; };
    if (first_where(context, candidates, is_left_out) >= 0) return false;
  }

  const bool spreads = transposed;
  collect(context, Items{rows.count}, {}, changed.list(), [=] ROOST_KERNEL(const Team&, int k, Appender& list) {
    const int i = rows[k];
    set.insert(i, list);
    for (int p = own.start[i]; spreads && p < own.start[i + 1]; ++p) set.insert(own.column[p], list);
  });
  if (Role* roles = role.data()) {
    collect(context, Items{candidates}, {}, changed.list(), [=] ROOST_KERNEL(const Team&, int k, Appender& list) {
      const auto recast = [&](int i) {
        const Role now = casting(i);
        if (now == load_shared(roles + i)) return;
        store_shared(roles + i, now);
        for (int p = own.start[i]; p < own.start[i + 1]; ++p) set.insert(own.column[p], list);
      };
      const int i = recasts_all ? k : rows[k];
      recast(i);
      // A row is blank only while its column is too.
      for (int p = own.start[i]; !recasts_all && p < own.start[i + 1]; ++p) {
        if (load_shared(roles + own.column[p]) == Role::blank) recast(own.column[p]);
      }
    });
  }
  if (!copy.value.empty()) copy_values(*this, rows.everything ? Items{A.rows} : changed.items());
  return true;
}

void System::examine_changes(bool everything) {
  if (!everything) return found.examine_changes(store.context, tied(), changed);
  if (!role.empty()) changed.clear(store.context);
  found.examine(store.context, tied());
}

void System::adapt(double* b) const {
  const Source source = source_of(*this);
  const CsrView own = A;
  const Role* roles = role.data();
  const double* value = fixed.value.data();
  for_each_row(store.context, Items{value && roles ? A.rows : 0}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    double pull = 0;
    own.each(team, i, [&](int p) {
      const int j = own.column[p];
      if (roles[j] == Role::fixed && roles[i] == Role::free) pull += source.at(i, j) * value[j];
    });
    pull = team.sum(pull);
    if (team.leads()) b[i] = roles[i] == Role::fixed ? 0 : b[i] - pull;
  });
  scale_rows(b);
}

void System::scale_rows(double* b) const {
  const double* factors = factor.data();
  if (factors) stream(store.context, A.rows, [=] ROOST_KERNEL(int i) { b[i] *= factors[i]; });
}

void System::overwrite_fixed(double* x, bool with_zero) const {
  const double* value = fixed.value.data();
  stream(store.context, static_cast<int>(fixed.value.size()), [=] ROOST_KERNEL(int i) {
    if (is_finite(value[i])) x[i] = with_zero ? 0 : value[i];
  });
}

HostCsr System::on_host() const {
  Context& context = store.context;
  if (copy.column.empty()) return download(context, A);
  // The zeros that were added to the pattern would only cause fill.
  const Source source = source_of(*this);
  const CsrView own = A;
  const auto is_given = [=] ROOST_KERNEL(int i, int p) {
    return (own.column[p] == i && own.value[p] != 0) || source.find(i, own.column[p]) >= 0;
  };
  Csr kept{A.rows, A.rows, group_starts(context, A.rows, [=] ROOST_KERNEL(int i) {
             int count = 0;
             own.each(Solo{}, i, [&](int p) { count += is_given(i, p); });
             return count;
           })};
  const int entries = kept.start.read(A.rows);
  kept.column = Buffer<int>(context, entries);
  kept.value = Buffer<double>(context, entries);
  const int* start = kept.start.data();
  int* column = kept.column.data();
  double* value = kept.value.data();
  for_each(context, A.rows, [=] ROOST_KERNEL(int i) {
    int to = start[i];
    own.each(Solo{}, i, [&](int p) {
      if (is_given(i, p)) column[to] = own.column[p], value[to++] = own.value[p];
    });
  });
  return download(context, kept.view());
}

}  // namespace roost::detail::ROOST_BACKEND
