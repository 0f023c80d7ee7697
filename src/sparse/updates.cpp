// Writes values. Every check and allocation comes before the first write, so an update that fails changes nothing.
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// New values for distinct positions.
struct Changes {
  int count;
  const int* position;  ///< -1 to pass over; null for every position in order
  ValueReader value;
  bool by_position = false;  ///< `value` is a whole array

  [[nodiscard]] ROOST_INLINE int position_at(int k) const { return position ? position[k] : k; }
  [[nodiscard]] ROOST_INLINE double value_at(int k) const { return value[by_position ? position_at(k) : k]; }
};

ROOST_INLINE bool same(double a, double b) { return same_bits<std::uint64_t>(a) == same_bits<std::uint64_t>(b); }

struct Writer {
  StructureView view;
  double* draft;

  /// Says whether the value changed.
  [[nodiscard]] ROOST_INLINE bool write(int position, double value) const {
    if (draft) draft[position] = value;
    if (same(view.given[position], value)) return false;
    view.given[position] = value;
    return true;
  }
};

void write_mapped(Store& store, Changes changes, Writer writer) {
  Context& context = store.context;
  const StructureView view = writer.view;
  const ItemSet::View stale = store.stale_entries.view();
  const ItemSet::View listed = store.log.listed();
  collect(context, Items{changes.count}, {}, store.stale_entries.list(),
          [=] ROOST_KERNEL(const Team&, int k, Appender& entries) {
            const int p = changes.position_at(k);
            if (p >= 0 && writer.write(p, changes.value_at(k))) stale.insert(view.entry_of[p], entries);
          });
  collect(context, store.stale_entries.items(), {}, store.log.list(),
          [=] ROOST_KERNEL(const Team&, int entry, Appender& rows) {
            const int i = view.A.row_of(entry);
            const int j = view.A.column[entry];
            view.A.value[entry] = view.sum_of_sources(entry);
            listed.insert(i, rows);
            if (!view.triangle) return;
            view.A.value[view.A.find(j, i)] = view.A.value[entry];
            listed.insert(j, rows);
          });
  store.stale_entries.clear(context);
}

void write_direct(Store& store, Changes changes, Writer writer) {
  const CsrView A = writer.view.A;
  const ItemSet::View listed = store.log.listed();
  if (changes.position) {
    collect(store.context, Items{changes.count}, {}, store.log.list(),
            [=] ROOST_KERNEL(const Team&, int k, Appender& rows) {
              const int p = changes.position[k];
              if (p >= 0 && writer.write(p, changes.value_at(k))) listed.insert(A.row_of(p), rows);
            });
    return;
  }
  collect(store.context, Items{A.rows}, A.shape(2), store.log.list(),
          [=] ROOST_KERNEL(const Team& team, int i, Appender& rows) {
            bool changed = false;
            A.each(team, i, [&](int p) { changed |= writer.write(p, changes.value[p]); });
            if (team.any(changed) && team.leads()) listed.insert(i, rows);
          });
}

/// Where new values come from.
enum class Origin : std::uint8_t { given, sum, checkpoint };

void commit(Store& store, Changes changes, Origin origin) {
  Context& context = store.context;
  const Writer writer{store.structure.view(), store.draft.data()};
  const double* given = writer.view.given;
  const auto changing = [=] ROOST_KERNEL(int k) {
    const int p = changes.position_at(k);
    return p >= 0 && !same(given[p], changes.value_at(k)) ? p : -1;
  };
  sum<1>(
      context, changes.count, [=] ROOST_KERNEL(int k) { return Sums<1>{changing(k) >= 0 ? 1.0 : 0.0}; }, Post(context));
  if (origin != Origin::checkpoint && store.undo.is_active()) {
    store.undo.reserve(context, static_cast<int>(receive<1>(context)[0]), store.structure.positions);
    store.undo.save(context, given, changes.count, changing);
  }
  if (origin != Origin::sum) store.cancellations.note_set(context, writer.view, changes.count, changing);
  (store.structure.is_mapped() ? write_mapped : write_direct)(store, changes, writer);
  store.log.note_writes();
  store.totals.changed += static_cast<int>(receive<1>(context)[0]);
}

/// Changes that own their arrays.
struct OwnedChanges {
  Buffer<int> position;
  Buffer<double> value;
  [[nodiscard]] Changes view() const { return {static_cast<int>(position.size()), position.data(), {value.data()}}; }
};

/// One final value for each position named: the last, or the present one plus all of them in order.
OwnedChanges combine(Store& store, const Targets& targets, Changes named, Operation operation) {
  Context& context = store.context;
  const int n = named.count;
  const int size = store.structure.positions;
  Buffer<int> keys =
      tabulate<int>(context, n, [=] ROOST_KERNEL(int k) { return named.position[k] < 0 ? size : named.position[k]; });
  Buffer<int> orders = sequence(context, n);
  if (!targets.rising) sort_pairs(context, keys, orders, size);
  OwnedChanges result{Buffer<int>(context, n), Buffer<double>(context, n)};
  const int* key = keys.data();
  const int* order = orders.data();
  const double* given = store.structure.view().given;
  int* position = result.position.data();
  double* value = result.value.data();
  const int bad = first_where(context, n, [=] ROOST_KERNEL(int k) {
    const int p = key[k];
    position[k] = -1;
    if (p == size || (k > 0 && key[k - 1] == p)) return false;
    double sum = given[p];
    for (int r = k; r < n && key[r] == p; ++r) {
      sum = operation == Operation::add ? sum + named.value_at(order[r]) : named.value_at(order[r]);
    }
    position[k] = p;
    value[k] = sum;
    return !is_finite(sum);
  });
  if (bad >= 0) throw InputError(text("adding to position ", keys.read(bad), " overflows; every value must be finite"));
  return result;
}

/// The same changes, with a zero for every other repeat of each entry.
OwnedChanges with_repeats_cleared(Store& store, Changes changes) {
  Context& context = store.context;
  const StructureView view = store.structure.view();
  const Buffer<int> starts = group_starts(context, changes.count, [=] ROOST_KERNEL(int k) {
    const int entry = changes.position[k] < 0 ? -1 : view.entry_of[changes.position[k]];
    return entry < 0 ? 0 : view.source_start[entry + 1] - view.source_start[entry];
  });
  const int n = starts.read(changes.count);
  OwnedChanges result{Buffer<int>(context, n), Buffer<double>(context, n)};
  const int* start = starts.data();
  int* position = result.position.data();
  double* value = result.value.data();
  for_each(context, changes.count, [=] ROOST_KERNEL(int k) {
    for (int r = 0; r < start[k + 1] - start[k]; ++r) {
      position[start[k] + r] = view.source[view.source_start[view.entry_of[changes.position[k]]] + r];
      value[start[k] + r] = r == 0 ? changes.value_at(k) : 0;
    }
  });
  return result;
}

void apply(Store& store, const Targets& targets, ValueReader values, bool whole, Operation operation,
           bool clear_repeats) {
  const Changes named{static_cast<int>(targets.position.size()), targets.position.data(), values, whole};
  if (named.count == 0) return;
  Changes changes = named;
  OwnedChanges combined;
  if (!targets.rising || operation == Operation::add) {
    combined = combine(store, targets, changes, operation);
    changes = combined.view();
  }
  if (clear_repeats && store.structure.is_mapped()) {
    combined = with_repeats_cleared(store, changes);
    changes = combined.view();
  }
  if (operation == Operation::set) return commit(store, changes, Origin::given);
  store.cancellations.activate(store.context, store.structure.matrix.rows);
  commit(store, changes, Origin::sum);
  store.cancellations.note_added(
      store.context, store.structure.view(), named.count, [=] ROOST_KERNEL(int k) { return named.position[k]; },
      [=] ROOST_KERNEL(int k) { return named.value_at(k); });
}

}  // namespace

ItemSet stale_entries_for(Context& context, const Structure& structure) {
  return structure.is_mapped() ? ItemSet(context, structure.matrix.view().entries) : ItemSet();
}

void update(Store& store, const Selection& selection, Values values, Operation operation) {
  const ResidentValues resident(store.context, values);
  const auto* from = std::get_if<FromWhole>(&selection);
  const bool by_entry = std::holds_alternative<Coordinates>(selection) || std::holds_alternative<Blocks>(selection);
  apply(store, resolve(store, selection, values.size(), resident.reader()), resident.reader(), from && !from->gathered,
        operation, by_entry && operation == Operation::set);
}

void assign_whole(Store& store, Values whole) {
  const int n = store.structure.positions;
  require_length("whole", whole.size(), n, "positions in the matrix");
  const ResidentValues resident(store.context, whole);
  const ValueReader value = resident.reader();
  require_finite(store.context, "whole", value, n);
  commit(store, {n, nullptr, value}, Origin::given);
}

void touch(Store& store, Indices rows) {
  Context& context = store.context;
  if (store.draft.empty() && store.structure.positions > 0) {
    throw InputError("touch takes its values from the device view; call device_view first");
  }
  const Targets targets = resolve_rows(store, rows);
  const Items positions{static_cast<int>(targets.position.size()), targets.position.data()};
  double* draft = store.draft.data();
  const int bad =
      first_where(context, positions.bound, [=] ROOST_KERNEL(int k) { return !is_finite(draft[positions[k]]); });
  if (bad >= 0) {
    const int position = targets.position.read(bad);
    const double value = store.draft.read(position);
    const double* given = store.structure.view().given;
    for_each(context, positions, [=] ROOST_KERNEL(int p) { store_shared(draft + p, given[p]); });
    throw not_finite("the device view's value", position, value);
  }
  apply(store, targets, {draft}, true, Operation::set, false);
}

void restore(Store& store) {
  UndoLog& undo = store.undo;
  if (!undo.is_active()) throw InputError("there is no checkpoint to restore; call checkpoint first");
  if (undo.count > 0) commit(store, {undo.count, undo.position.data(), {undo.value.data()}}, Origin::checkpoint);
  undo.clear(store.context);
}

}  // namespace roost::detail::ROOST_BACKEND
