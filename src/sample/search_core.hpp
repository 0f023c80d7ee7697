// What stands behind roost::search and roost::SearchIndex, on either back end. Use it inside a `Call`.
#pragma once

#include <memory>

#include "roost/search.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

/// The type in which keys and queries of these types are compared.
inline RealType common_type(RealType keys, RealType queries) {
  using enum RealType;
  if (keys == queries) return keys;
  if (keys == float32 || keys == float64 || queries == float32 || queries == float64) return float64;
  return keys == uint64 || (keys == uint32 && queries == uint64) ? uint64 : int64;
}

struct SearchPlan {
  RealType type;  ///< that of the keys, or a wider one
  bool copies_keys = true, checks_order = true;
  std::int64_t index_for = max_items;  ///< the number of queries to expect; 0 for no index
};

class SearchCore {
 public:
  virtual ~SearchCore() = default;

  [[nodiscard]] virtual Reals keys() const = 0;
  /// Writes the SearchView of the keys' type.
  virtual void copy_view(void* to) const = 0;
  virtual void search(Reals queries, IndexOutput out, Side side) const = 0;
};

namespace cpu {
std::unique_ptr<SearchCore> make_search(Context& context, Reals keys, SearchPlan plan);
}
namespace gpu {
std::unique_ptr<SearchCore> make_search(Context& context, Reals keys, SearchPlan plan);
}

}  // namespace roost::detail
