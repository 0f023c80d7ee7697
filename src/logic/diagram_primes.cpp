// Primes through decision diagrams, which count them before they are listed.
//
// With a variable y for each output f, the primes of the product of all (¬y ∨ f) are those of the outputs together.
// The literal ¬y says that a term does not serve f.
#include <algorithm>
#include <array>

#include "logic/diagrams.hpp"
#include "logic/primes.hpp"
#include "logic/specification.hpp"

namespace roost::detail::logic {

namespace {

using Id = Diagrams::Id;

/// Orders the inputs, as the first bits of their slots, so that a term which has been begun is soon finished: few terms
/// are then open at any level. Each term votes for its inputs, the more strongly the nearer it is to its end.
void finish_terms_early(const Layout& layout, Terms terms, std::vector<int>& order) {
  struct Voter {
    std::vector<int> left;
    double urge = 1, vote = 0;
  };
  std::vector<Voter> voters(terms.size());
  std::vector<std::vector<Voter*>> voters_of(layout.inputs);
  std::vector<double> votes(layout.inputs);
  const auto cast = [&](Voter& voter) {
    const double vote = voter.urge / static_cast<double>(std::max<std::size_t>(voter.left.size(), 1));
    for (const int slot : voter.left) votes[slot] += vote - voter.vote;
    voter.vote = vote;
    voter.urge = std::min(1.5 * voter.urge, 1e30);
  };
  for (std::size_t k = 0; k < terms.size(); ++k) {
    voters[k].left.reserve(layout.literals(terms[k]));
    layout.for_each_literal(terms[k], [&](int bit) {
      voters[k].left.push_back(bit / 2);
      voters_of[bit / 2].push_back(&voters[k]);
    });
    cast(voters[k]);
  }
  for (auto next = order.begin(); next != order.end(); ++next) {
    const auto winner = std::ranges::max_element(next, order.end(), {}, [&](int bit) { return votes[bit / 2]; });
    std::rotate(next, winner, winner + 1);
    for (Voter* voter : voters_of[*next / 2]) {
      std::erase(voter->left, *next / 2);
      cast(*voter);
    }
  }
}

/// For each level, the first bit of its slot or the bit of its output. An output follows the last of its inputs.
std::vector<int> level_order(const Layout& layout, Terms terms) {
  std::vector<int> order;
  std::vector<std::int64_t> uses(layout.inputs);
  std::size_t voting_work = 0;
  for (const Word* term : terms) {
    std::size_t literals = 0;
    layout.for_each_literal(term, [&](int bit) {
      if (uses[bit / 2]++ == 0) order.push_back(bit & ~1);
      ++literals;
    });
    voting_work += literals * literals;
  }
  std::ranges::stable_sort(order, std::greater(), [&](int bit) { return uses[bit / 2]; });
  if (order.size() > 16 && voting_work < 1 << 22) finish_terms_early(layout, terms, order);

  std::vector<int> after(2 * layout.inputs + layout.outputs);
  for (int level = 0; const int bit : order) after[bit] = ++level;
  for (const Word* term : terms) {
    int last = 0;
    layout.for_each_literal(term, [&](int bit) { last = std::max(last, after[bit & ~1]); });
    layout.for_each_output(term, [&](int output) {
      int& own = after[layout.output_bit(output)];
      own = std::max(own, last);
    });
  }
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
        terms_(all_terms(function)),
        order_(level_order(layout_, terms_)),
        diagrams_(most_nodes, deadline) {}

  std::optional<Cubes> find(std::size_t most) {
    const Stretch all = terms_;
    const std::size_t on = function_.on.size(), off = function_.off.size();
    const Id primes = diagrams_.primes(product({all.first(on), all.subspan(on, off), all.subspan(on + off)}, 0));

    // What this gives for the nodes of functions is not used.
    std::vector<float> count(primes + 2);
    count[Diagrams::one] = 1;
    for (Id id = 2; id <= primes; ++id) count[id] = count[diagrams_[id].low] + count[diagrams_[id].high];
    if (count[primes] > static_cast<float>(most)) return std::nullopt;
    Cubes listed(layout_.inputs, layout_.outputs);
    Cube cube(layout_.words);
    list(primes, cube, listed);
    return listed;
  }

 private:
  /// Terms that are on, off and don't-care.
  using Lists = std::array<Stretch, 3>;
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
      all = diagrams_.both(all, diagrams_.either(not_asked, allowed));
    }
    if (is_empty) where_empty_ = all;
    return all;
  }

  Id allowed_for(int output, const Lists& lists, Id level) {
    const Side zeros = side(function_, output, false);
    TermList listed, free;
    layout_.select(lists[zeros.list == &function_.on ? 0 : 1], output, zeros.inside ? listed : free);
    layout_.select(lists[2], output, free);
    const Id unlisted = zeros.inside ? diagrams_.opposite(sum(listed, level)) : Diagrams::zero;
    return diagrams_.either(unlisted, sum(free, level));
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
      return diagrams_.either(fixed, sum(free, level + 1));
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
    if (set == Diagrams::one && layout_.serves_any(cube.data())) listed.add_packed(cube.data());
  }

  const LogicFunction& function_;
  Layout layout_;
  TermList terms_;
  std::vector<int> order_;
  Diagrams diagrams_;
  std::optional<Id> where_empty_;
};

}  // namespace

std::optional<Cubes> diagram_primes(const LogicFunction& function, PrimeLimits limits, Deadline deadline) {
  try {
    return PrimeFinder(function, limits.nodes, deadline).find(limits.words / function.on.words());
  } catch (const Diagrams::TooLarge&) {
    return std::nullopt;
  }
}

}  // namespace roost::detail::logic
