#include "ranks/distribution.hpp"

#include "roost/error.hpp"
#include "runtime/host_arrays.hpp"
#include "runtime/text.hpp"
#include "sparse/matrix_core.hpp"

namespace roost::detail {

namespace {

/// f(index) for each, in order.
template <class F>
void each_index(Context& context, Indices indices, F f) {
  const HostIndices index(context, indices);
  for (std::int64_t k = 0; k < index.size(); ++k) f(index[k]);
}

}  // namespace

Distribution::Distribution(std::shared_ptr<Context> context, std::shared_ptr<Peers> among, const SparseArrays& arrays)
    : peers(std::move(among)),
      columns(*peers, checked_size(arrays.rows, "rows on one rank")),
      context_(std::move(context)) {
  if (arrays.layout.cols >= 0 && arrays.layout.cols != columns.total()) {
    throw InputError(text("there are ", arrays.layout.cols, " columns, but the ranks have ", columns.total(),
                          " rows; the matrix must be square"));
  }
  std::vector<std::int64_t> ghosts;
  each_index(*context_, arrays.column, [&](std::int64_t given) {
    const std::int64_t global = given - arrays.layout.base;
    if (global >= 0 && global < columns.total() && !columns.owns(global)) ghosts.push_back(global);
  });
  columns = columns.with(std::move(ghosts));
}

std::vector<int> Distribution::local_rows(Indices rows, int base) const {
  std::vector<int> local;
  local.reserve(rows.size());
  each_index(*context_, rows, [&](std::int64_t given) {
    if (!columns.owns(given - base)) {
      throw InputError(text("rows[", local.size(), "] is ", given, ", but this rank has the ", columns.owned(),
                            " rows from ", columns.first() + base, " on"));
    }
    local.push_back(static_cast<int>(given - base - columns.first()));
  });
  return local;
}

std::vector<int> Distribution::local_columns(Indices cols, bool may_be_absent, int base) const {
  std::vector<int> local;
  local.reserve(cols.size());
  each_index(*context_, cols, [&](std::int64_t given) {
    const int column = columns.local(given - base);
    const bool exists = given >= base && given - base < columns.total();
    if (column < 0 && !(may_be_absent && exists)) {
      throw InputError(text("columns[", local.size(), "] is ", given,
                            exists ? ", which is not in this rank's pattern; make a new matrix"
                                   : text(", but there are ", columns.total(), " columns")));
    }
    local.push_back(column < 0 ? columns.size() : column);
  });
  return local;
}

Distribution::LocalArrays Distribution::to_local(const SparseArrays& arrays) const {
  if (arrays.format == Format::csc || arrays.layout.triangle) {
    throw InputError("a matrix across ranks takes whole rows, as CSR or COO");
  }
  const int base = arrays.layout.base;
  LocalArrays local{{}, local_columns(arrays.column, false, base)};
  if (arrays.format == Format::coo) local.row = local_rows(arrays.row, base);
  each_index(*context_, arrays.format == Format::csr ? arrays.row : Indices(), [&](std::int64_t start) {
    local.row.push_back(static_cast<int>(std::clamp<std::int64_t>(start - base, -1, max_matrix_size + 1)));
  });
  local.arrays = {arrays.format, arrays.rows, local.row, local.column, arrays.value, {.cols = columns.size() + 1}};
  return local;
}

void Distribution::to_global(HostCsr& local) const {
  local.cols = checked_size(columns.total(), "columns, for 32-bit indices,");
  for (int& column : local.column) column = static_cast<int>(columns.global(column));
}

Buffer<double> Distribution::widen(Values own) {
  require_length("x", own.size(), columns.owned(), "rows on this rank");
  // A rank that made it keeps it, so all must know whether all did.
  if (peers->total(widen_ ? 0 : 1) > 0) widen_ = ROOST_DISPATCH(*context_, make_widen(*context_, *peers, columns));
  return widen_(own);
}

}  // namespace roost::detail
