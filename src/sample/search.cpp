#include "roost/search.hpp"

#include "roost/error.hpp"
#include "runtime/text.hpp"
#include "sample/search_core.hpp"
#include "sparse/matrix_core.hpp"

namespace roost {

using detail::Call;
using detail::Context;
using detail::text;

std::string_view name(Side side) { return side == Side::left ? "left" : "right"; }

void search(Numbers keys, Numbers queries, IndexOutput out, const SearchOptions& options, const Device& device) {
  detail::require_length("out", out.size(), queries.size, "queries");
  Context& context = *device.context();
  const Call call(context);
  const bool pays =
      keys.size >= 16 && queries.size >= keys.size / 16 && queries.size >= (context.is_gpu() ? 1 << 20 : 1 << 11);
  const detail::SearchPlan plan{.type = detail::common_type(keys.type, queries.type),
                                .copies_keys = false,
                                .checks_order = pays || !options.assume_sorted,
                                .index_for = pays ? queries.size : 0};
  ROOST_DISPATCH(context, make_search(context, keys, plan))->search(queries, out, options.side);
}

std::vector<int> search(Numbers keys, Numbers queries, const SearchOptions& options, const Device& device) {
  std::vector<int> intervals(queries.size);
  search(keys, queries, intervals, options, device);
  return intervals;
}

SearchIndex::SearchIndex(Numbers keys, const Device& device) : device_(device) {
  Context& context = *device.context();
  const Call call(context);
  core_ = ROOST_DISPATCH(context, make_search(context, keys, {detail::common_type(keys.type, keys.type)}));
}

Numbers SearchIndex::keys() const { return core_->keys(); }

void SearchIndex::search(Numbers queries, IndexOutput out, Side side) const {
  detail::require_length("out", out.size(), queries.size, "queries");
  const Call call(*device_.context());
  core_->search(queries, out, side);
}

std::vector<int> SearchIndex::search(Numbers queries, Side side) const {
  std::vector<int> intervals(queries.size);
  search(queries, intervals, side);
  return intervals;
}

void SearchIndex::copy_view(NumberType type, void* view) const {
  if (type != keys().type) {
    throw InputError(text("a view of ", name(type), " was asked for, but the keys are ", name(keys().type)));
  }
  core_->copy_view(view);
}

}  // namespace roost
