// A matrix on its device, and every operation on it.
#pragma once

#include "runtime/caller_arrays.hpp"
#include "sparse/cancellations.hpp"
#include "sparse/change_log.hpp"
#include "sparse/matrix_core.hpp"
#include "sparse/structure.hpp"
#include "sparse/undo_log.hpp"

namespace roost::detail::ROOST_BACKEND {

struct Store {
  Context& context;
  Structure structure;
  ChangeLog log;
  ItemSet stale_entries;  ///< in a mapped structure, those to sum again
  UndoLog undo;
  Cancellations cancellations;
  Buffer<double> draft;  ///< behind the device view
  UpdateTotals totals;
  int pattern_version = 0;
};

/// The store behind a matrix of this back end.
Store& store_of(MatrixCore& core);

/// Where the values of an update go.
struct Targets {
  Buffer<int> position;  ///< -1 for a value to pass over
  bool rising = false;   ///< no position stands twice
};

/// Checks a selection and the values for it, and turns it into positions. Throws InputError. (selection.cpp)
Targets resolve(Store& store, const Selection& selection, std::int64_t value_count, ValueReader values);
/// The positions of all the entries of some rows.
Targets resolve_rows(Store& store, Indices rows);
/// The entry at each coordinate. One that is absent is an error, or else gives -1.
Buffer<int> find_entries(Store& store, Coordinates coordinates, bool must_exist);
Buffer<int> checked_positions(Store& store, Indices positions);

// updates.cpp
void update(Store& store, const Selection& selection, Values values, Operation operation);
void assign_whole(Store& store, Values whole);
void touch(Store& store, Indices rows);
void restore(Store& store);
ItemSet stale_entries_for(Context& context, const Structure& structure);

// norms.cpp
std::vector<Norms> residual_norms(Context& context, CsrView A, Values b, Values x, int unknowns);

// reassembly.cpp
void assign_matrix(Store& store, const SparseArrays& arrays);

/// Whether two values that should be each other's mirror differ by more than rounding.
ROOST_INLINE bool differ(double a, double b, double scale = 0) {
  return fabs(a - b) > 1e-12 * larger(larger(fabs(a), fabs(b)), scale);
}

}  // namespace roost::detail::ROOST_BACKEND
