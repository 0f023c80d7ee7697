// What stands behind roost::search and roost::SearchIndex, on either back end. Use it inside a `Call`.
#pragma once

#include <memory>

#include "roost/search.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

/// The type in which keys and queries of these types are compared: a SearchKey.
inline NumberType common_type(NumberType keys, NumberType queries) {
  using enum NumberType;
  if (keys == queries && item_bytes(keys) >= 4 && !is_complex(keys)) return keys;
  if (!is_integer(keys) || !is_integer(queries)) return float64;
  return keys == uint64 || (keys >= uint8 && queries == uint64) ? uint64 : int64;
}

struct SearchPlan {
  NumberType type;  ///< that of the keys, or a wider one
  bool copies_keys = true, checks_order = true;
  std::int64_t index_for = max_items;  ///< the number of queries to expect; 0 for no index
};

class SearchCore {
 public:
  virtual ~SearchCore() = default;

  [[nodiscard]] virtual Numbers keys() const = 0;
  /// Writes the SearchView of the keys' type.
  virtual void copy_view(void* to) const = 0;
  virtual void search(Numbers queries, IndexOutput out, Side side) const = 0;
};

namespace cpu {
std::unique_ptr<SearchCore> make_search(Context& context, Numbers keys, SearchPlan plan);
}
namespace gpu {
std::unique_ptr<SearchCore> make_search(Context& context, Numbers keys, SearchPlan plan);
}

}  // namespace roost::detail
