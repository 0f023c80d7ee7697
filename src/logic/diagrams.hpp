// Binary decision diagrams for functions, and zero-suppressed ones for sets of terms, in one table of nodes.
#pragma once

#include <cstdint>
#include <vector>

#include "logic/deadline.hpp"

namespace roost::detail::logic {

/// A function's nodes test a level, and a set's test the literal 2 · level + value. Children come before their parents.
class Diagrams {
 public:
  using Id = std::uint32_t;
  /// As sets, these are no term at all, and the one term without literals.
  static constexpr Id zero = 0, one = 1;
  struct Node {
    Id test, low, high;
    bool operator==(const Node&) const = default;
  };
  struct TooLarge : std::exception {};

  /// Its operations throw TooLarge and OutOfTime.
  Diagrams(std::size_t most_nodes, Deadline deadline);

  [[nodiscard]] Node operator[](Id id) const { return nodes_[id]; }
  Id function(Id level, Id low, Id high) { return low == high ? low : node({level, low, high}); }
  Id both(Id f, Id g);
  Id either(Id f, Id g);
  Id opposite(Id f);
  /// The set of a function's primes, by the recursion of Coudert and Madre (1992).
  Id primes(Id f);

  void count_step() {
    if (++steps_ % 4096 == 0) deadline_.check();
  }

 private:
  enum class Operation : std::uint8_t { both, either, differ, without };
  struct Cached {
    Node key;
    Id result;
  };

  template <Operation operation>
  Id apply(Id a, Id b);
  template <Operation operation>
  Id recur(Id a, Id b);
  Id set(Id literal, Id low, Id high) { return high == zero ? low : node({literal, low, high}); }
  Id node(const Node& wanted);
  Id& place_of(const Node& wanted);
  void grow();

  std::size_t most_nodes_;
  Deadline deadline_;
  std::vector<Node> nodes_;
  std::vector<Id> unique_, primes_;
  std::vector<Cached> cache_;
  std::size_t steps_ = 0;
};

}  // namespace roost::detail::logic
