// Primes by the recursion of Coudert and Madre (1992): the function is a binary decision diagram, and the set of its
// primes a zero-suppressed one, which is counted before it is listed.
//
// With a variable y for each output f, the primes of the product of all (¬y ∨ f) are those of the outputs together.
// The literal ¬y says that a term does not serve f.
#include <algorithm>
#include <numeric>

#include "logic/primes.hpp"
#include "logic/specification.hpp"

namespace roost::detail::logic {

namespace {

struct TooLarge : std::exception {};

/// Nodes of both kinds of diagram. A function's test a level, and a set's test the literal 2 · level + value.
class Diagrams {
 public:
  using Id = std::uint32_t;
  /// As sets, these are no term at all, and the one term without literals.
  static constexpr Id zero = 0, one = 1;
  struct Node {
    Id test, low, high;
    bool operator==(const Node&) const = default;
  };
  enum Operation : std::uint8_t { both, either, only_first, without };

  Diagrams(std::size_t most_nodes, Deadline deadline)
      : most_nodes_(most_nodes), deadline_(deadline), nodes_(2, {~Id{0}, zero, zero}) {
    grow();
  }

  [[nodiscard]] Node operator[](Id id) const { return nodes_[id]; }
  Id function(Id level, Id low, Id high) { return low == high ? low : node({level, low, high}); }

  void count_step() {
    if (++steps_ % 4096 == 0) deadline_.check();
  }

  Id apply(Operation operation, Id a, Id b) {
    if (operation == both || operation == either) {
      if (b < a) std::swap(a, b);
      if (a == b) return a;
      if (a <= one) return (a == zero) == (operation == both) ? a : b;
    } else {
      if (a == zero || a == b || (b == one && operation == only_first)) return zero;
      if (b == zero) return a;
    }
    const Node key{operation, a, b};
    if (const Cached& cached = cache_[hash(key) & (cache_.size() - 1)]; cached.key == key) return cached.result;
    count_step();

    const bool on_sets = operation == without;
    const Id test = std::min(nodes_[a].test, nodes_[b].test);
    const auto split = [&](Id id) {
      return nodes_[id].test == test ? nodes_[id] : Node{test, id, on_sets ? zero : id};
    };
    const Node x = split(a), y = split(b);
    const Id low = apply(operation, x.low, y.low);
    const Id high = apply(operation, x.high, y.high);
    const Id result = on_sets ? set(test, low, high) : function(test, low, high);
    cache_[hash(key) & (cache_.size() - 1)] = {key, result};
    return result;
  }

  Id primes(Id f) {
    if (f <= one) return f;
    if (primes_[f] != zero) return primes_[f];
    const auto [level, low, high] = nodes_[f];
    const Id free = primes(apply(both, low, high));
    const Id at_zero = apply(without, primes(low), free);
    const Id at_one = apply(without, primes(high), free);
    const Id result = set(2 * level, set(2 * level + 1, free, at_one), at_zero);
    return primes_[f] = result;
  }

 private:
  struct Cached {
    Node key;
    Id result;
  };

  static std::size_t hash(const Node& node) {
    return ((Word{node.low} << 32 | node.high) * 0x9e3779b97f4a7c15 + node.test * 0xc2b2ae3d27d4eb4f) >> 36;
  }

  Id set(Id literal, Id low, Id high) { return high == zero ? low : node({literal, low, high}); }

  Id& place_of(const Node& wanted) {
    for (std::size_t at = hash(wanted);; ++at) {
      Id& id = unique_[at & (unique_.size() - 1)];
      if (id == zero || nodes_[id] == wanted) return id;
    }
  }

  Id node(const Node& wanted) {
    count_step();
    if (nodes_.size() == primes_.size()) grow();
    Id& id = place_of(wanted);
    if (id == zero) {
      id = static_cast<Id>(nodes_.size());
      nodes_.push_back(wanted);
    }
    return id;
  }

  void grow() {
    if (nodes_.size() >= most_nodes_) throw TooLarge();
    const std::size_t room = std::max<std::size_t>(2 * nodes_.size(), 1024);
    primes_.resize(room, zero);
    cache_.assign(room / 2, {});
    unique_.assign(2 * room, zero);
    for (Id id = 2; id < nodes_.size(); ++id) place_of(nodes_[id]) = id;
  }

  std::size_t most_nodes_;
  Deadline deadline_;
  std::vector<Node> nodes_;
  std::vector<Id> unique_, primes_;
  std::vector<Cached> cache_;
  std::size_t steps_ = 0;
};

using Id = Diagrams::Id;

/// For each level, the first bit of its slot or the bit of its output. The inputs that most terms fix come first, and
/// those that are used equally often stay with their terms. An output follows the last of its inputs.
std::vector<int> level_order(const Layout& layout, const LogicFunction& function) {
  std::vector<int> order;
  std::vector<std::int64_t> uses(layout.inputs);
  const auto for_each_term = [&](auto f) {
    for (const Cubes* cubes : {&function.on, &function.off, &function.dont_care}) {
      for (std::size_t k = 0; k < cubes->size(); ++k) f((*cubes)[k]);
    }
  };
  for_each_term([&](const Word* term) {
    layout.for_each_literal(term, [&](int bit) {
      if (uses[bit / 2]++ == 0) order.push_back(bit & ~1);
    });
  });
  std::ranges::stable_sort(order, std::greater(), [&](int bit) { return uses[bit / 2]; });

  std::vector<int> after(2 * layout.inputs + layout.outputs);
  for (int level = 0; const int bit : order) after[bit] = ++level;
  for_each_term([&](const Word* term) {
    int last = 0;
    layout.for_each_literal(term, [&](int bit) { last = std::max(last, after[bit & ~1]); });
    for (int bit = layout.output_bit(0); bit < std::ssize(after); ++bit) {
      if (!has_bit(term, bit)) after[bit] = std::max(after[bit], last);
    }
  });
  for (int output = 0; output < layout.outputs; ++output) order.push_back(layout.output_bit(output));
  std::ranges::stable_sort(order, {}, [&](int bit) { return after[bit]; });
  return order;
}

using Stretch = std::span<const Word*>;

/// Reorders terms into those in which a slot is 0, 1 and free.
std::array<Stretch, 3> part_by(Stretch terms, int bit) {
  const auto with = [](int literal) { return [=](const Word* term) { return has_bit(term, literal); }; };
  const auto ones = std::partition(terms.begin(), terms.end(), with(bit));
  const auto free = std::partition(ones, terms.end(), with(bit + 1));
  return {{{terms.begin(), ones}, {ones, free}, {free, terms.end()}}};
}

class PrimeFinder {
 public:
  PrimeFinder(const LogicFunction& function, std::size_t most_nodes, Deadline deadline)
      : function_(function),
        layout_(function.on),
        order_(level_order(layout_, function)),
        diagrams_(most_nodes, deadline) {}

  std::optional<Cubes> find(std::size_t most) {
    std::array<TermList, 3> all;
    for (int list = 0; const Cubes* cubes : given()) {
      for (std::size_t k = 0; k < cubes->size(); ++k) all[list].push_back((*cubes)[k]);
      ++list;
    }
    const Id primes = diagrams_.primes(product({all[0], all[1], all[2]}, 0));

    // Children come before their parents. What this gives for the nodes of functions is not used.
    std::vector<float> count{0, 1};
    for (Id id = 2; id <= primes; ++id) count.push_back(count[diagrams_[id].low] + count[diagrams_[id].high]);
    if (count[primes] > static_cast<float>(most)) return std::nullopt;
    Cubes listed(layout_.inputs, layout_.outputs);
    Cube cube(layout_.words);
    list(primes, cube, listed);
    return listed;
  }

 private:
  /// Terms of each of the given lists.
  using Lists = std::array<Stretch, 3>;
  [[nodiscard]] std::array<const Cubes*, 3> given() const {
    return {&function_.on, &function_.off, &function_.dont_care};
  }
  [[nodiscard]] bool is_input(Id level) const { return order_[level] < layout_.output_bit(0); }

  /// The product over the outputs, below this level. While every term fixes the next input, as in a list of minterms,
  /// all outputs are split together, which makes no node that is not kept.
  Id product(const Lists& lists, Id level) {
    const bool is_empty = std::ranges::all_of(lists, &Stretch::empty);
    if (is_empty && where_empty_) return *where_empty_;
    if (!is_empty && is_input(level)) {
      Lists at_zero, at_one;
      bool all_fix_it = true;
      for (int k = 0; k < 3 && all_fix_it; ++k) {
        const auto [zeros, ones, free] = part_by(lists[k], order_[level]);
        at_zero[k] = zeros;
        at_one[k] = ones;
        all_fix_it = free.empty();
      }
      if (all_fix_it) {
        const Id low = product(at_zero, level + 1);
        return diagrams_.function(level, low, product(at_one, level + 1));
      }
    }
    Id all = Diagrams::one;
    for (Id own = order_.size(); own-- > level;) {
      if (is_input(own)) continue;
      const Id not_asked = diagrams_.function(own, Diagrams::one, Diagrams::zero);
      const Id allowed = allowed_for(order_[own] - layout_.output_bit(0), lists, level);
      all = diagrams_.apply(Diagrams::both, all, diagrams_.apply(Diagrams::either, not_asked, allowed));
    }
    if (is_empty) where_empty_ = all;
    return all;
  }

  Id allowed_for(int output, const Lists& lists, Id level) {
    const Side zeros = side(function_, output, false);
    TermList within, except;
    for (int k = 0; k < 3; ++k) {
      const bool is_within = given()[k] == zeros.within;
      if (!is_within && std::ranges::count(zeros.except, given()[k]) == 0) continue;
      std::ranges::copy_if(lists[k], std::back_inserter(is_within ? within : except),
                           [&](const Word* term) { return layout_.serves(term, output); });
    }
    const Id among = zeros.within != nullptr ? sum(within, level) : Diagrams::one;
    return diagrams_.apply(Diagrams::either, diagrams_.apply(Diagrams::only_first, Diagrams::one, among),
                           sum(except, level));
  }

  /// The sum of the terms, without their literals above this level.
  Id sum(Stretch terms, Id level) {
    if (terms.empty()) return Diagrams::zero;
    for (; level < order_.size(); ++level) {
      if (!is_input(level)) continue;
      const auto [zeros, ones, free] = part_by(terms, order_[level]);
      if (free.size() == terms.size()) continue;
      const Id low = sum(zeros, level + 1);
      const Id fixed = diagrams_.function(level, low, sum(ones, level + 1));
      return diagrams_.apply(Diagrams::either, fixed, sum(free, level + 1));
    }
    return Diagrams::one;
  }

  void list(Id set, Cube& cube, Cubes& listed) {
    diagrams_.count_step();
    for (; set > Diagrams::one; set = diagrams_[set].low) {
      const Id literal = diagrams_[set].test;
      const unsigned bit = order_[literal / 2] + literal % 2;
      set_bit(cube.data(), bit);
      list(diagrams_[set].high, cube, listed);
      clear_bit(cube.data(), bit);
    }
    if (set == Diagrams::one && layout_.outputs_served(cube.data()) > 0) listed.add_packed(cube.data());
  }

  const LogicFunction& function_;
  Layout layout_;
  std::vector<int> order_;
  Diagrams diagrams_;
  std::optional<Id> where_empty_;
};

}  // namespace

std::optional<Cubes> diagram_primes(const LogicFunction& function, std::size_t most, Deadline deadline,
                                    std::size_t most_nodes) {
  try {
    return PrimeFinder(function, most_nodes, deadline).find(most);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

}  // namespace roost::detail::logic
