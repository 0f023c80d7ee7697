#include "logic/diagrams.hpp"

#include <algorithm>
#include <utility>

#include "runtime/portable.hpp"

namespace roost::detail::logic {

namespace {

using Id = Diagrams::Id;

std::size_t hash(const Diagrams::Node& node) {
  return ((std::uint64_t{node.low} << 32 | node.high) * 0x9e3779b97f4a7c15 + node.test * 0xc2b2ae3d27d4eb4f) >> 36;
}

}  // namespace

Diagrams::Diagrams(std::size_t most_nodes, Deadline deadline)
    : most_nodes_(most_nodes), deadline_(deadline), nodes_(2, {~Id{0}, zero, zero}) {
  grow();
}

/// Most calls end here, without a recursion.
template <Diagrams::Operation operation>
ROOST_INLINE Id Diagrams::apply(Id a, Id b) {
  if constexpr (operation == Operation::without) {
    if (a == zero) return zero;
    while (nodes_[b].test < nodes_[a].test) b = nodes_[b].low;
    if (a == b || b == zero) return only_if(a != b, a);
  } else {
    const Id least = std::min(a, b);
    b ^= a ^ least;
    a = least;
    if (operation == Operation::differ && (a == b || a == zero)) return only_if(a != b, b);
    if (operation != Operation::differ && (a == b || a <= one)) {
      return (a == zero) == (operation == Operation::both) ? a : b;
    }
  }
  const Node key{static_cast<Id>(operation), a, b};
  const std::size_t place = hash(key);
  if (const Cached& cached = cache_[place & (cache_.size() - 1)]; cached.key == key) return cached.result;
  const Id result = recur<operation>(a, b);
  cache_[place & (cache_.size() - 1)] = {key, result};
  return result;
}

template <Diagrams::Operation operation>
Id Diagrams::recur(Id a, Id b) {
  count_step();
  constexpr bool on_sets = operation == Operation::without;
  const Node x = nodes_[a], y = nodes_[b];
  const Id test = std::min(x.test, y.test);
  const auto child = [&](const Node& parent, Id own, Id otherwise) {
    return otherwise ^ only_if(parent.test == test, own ^ otherwise);
  };
  const Node result{test, apply<operation>(child(x, x.low, a), child(y, y.low, b)),
                    apply<operation>(child(x, x.high, on_sets ? zero : a), child(y, y.high, on_sets ? zero : b))};
  if (result == x) return a;
  if (result == y) return b;
  return on_sets ? set(test, result.low, result.high) : function(test, result.low, result.high);
}

Id Diagrams::both(Id f, Id g) { return apply<Operation::both>(f, g); }
Id Diagrams::either(Id f, Id g) { return apply<Operation::either>(f, g); }
Id Diagrams::opposite(Id f) { return apply<Operation::differ>(one, f); }

Id Diagrams::primes(Id f) {
  if (f <= one) return f;
  if (primes_[f] != zero) return primes_[f];
  const auto [level, low, high] = nodes_[f];
  const Id free = primes(both(low, high));
  const Id at_zero = apply<Operation::without>(primes(low), free);
  const Id at_one = apply<Operation::without>(primes(high), free);
  const Id result = set(2 * level, set(2 * level + 1, free, at_one), at_zero);
  return primes_[f] = result;
}

Id& Diagrams::place_of(const Node& wanted) {
  for (std::size_t at = hash(wanted);; ++at) {
    Id& id = unique_[at & (unique_.size() - 1)];
    if (id == zero || nodes_[id] == wanted) return id;
  }
}

Id Diagrams::node(const Node& wanted) {
  count_step();
  if (nodes_.size() == primes_.size()) grow();
  Id& id = place_of(wanted);
  if (id == zero) {
    id = static_cast<Id>(nodes_.size());
    nodes_.push_back(wanted);
  }
  return id;
}

void Diagrams::grow() {
  if (nodes_.size() >= most_nodes_) throw TooLarge();
  // Small tables cost less to clear than to fill again.
  const std::size_t size = nodes_.size(), room = size < 128 ? 128 : size < 1 << 15 ? 4 * size : 2 * size;
  nodes_.reserve(room);
  primes_.resize(room, zero);
  const std::vector<Cached> known = std::exchange(cache_, std::vector<Cached>(room / 2));
  for (const Cached& cached : known) cache_[hash(cached.key) & (cache_.size() - 1)] = cached;
  unique_.assign(4 * room, zero);
  for (Id id = 2; id < size; ++id) {
    std::size_t at = hash(nodes_[id]);
    while (unique_[at & (unique_.size() - 1)] != zero) ++at;
    unique_[at & (unique_.size() - 1)] = id;
  }
}

}  // namespace roost::detail::logic
