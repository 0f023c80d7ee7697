#include "solve/fixed.hpp"

#include "runtime/caller_arrays.hpp"
#include "sparse/matrix_core.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

Buffer<double> fixed_values(Context& context, int rows, Indices indices, Values values) {
  const int count = checked_size(indices.size(), "fixed unknowns");
  require_length("values", values.size(), count, "indices");
  if (count == 0) return {};
  const ResidentIndices resident_indices(context, indices);
  const ResidentValues resident_values(context, values);
  const IndexReader index = resident_indices.reader();
  const ValueReader value = resident_values.reader();
  const int bad = first_where(context, count, [=] ROOST_KERNEL(int k) { return is_outside(index[k], rows); });
  if (bad >= 0) throw out_of_range("indices", bad, index.read(context, bad), rows, "unknowns");
  require_finite(context, "values", value, count);

  const Buffer<unsigned> from_end(context, rows);
  from_end.fill_bytes(0xff);
  unsigned* last = from_end.data();
  for_each(context, count, [=] ROOST_KERNEL(int k) { atomic_min(last + index[k], count - 1 - k); });
  return tabulate<double>(context, rows,
                          [=] ROOST_KERNEL(int i) { return last[i] == ~0U ? HUGE_VAL : value[count - 1 - last[i]]; });
}

}  // namespace

void fix(Context& context, Fixed& fixed, int rows, Indices indices, Values values) {
  Buffer<double> now = fixed_values(context, rows, indices, values);
  const double* before = fixed.value.data();
  const double* after = now.data();
  const auto differs = [=] ROOST_KERNEL(int i) { return is_finite(before[i]) != is_finite(after[i]); };
  if (before && after ? first_where(context, rows, differs) >= 0 : before != after) ++fixed.version;
  fixed.value = std::move(now);
}

}  // namespace roost::detail::ROOST_BACKEND
