// The steps are Espresso's (Brayton, Hachtel, McMullen and Sangiovanni-Vincentelli, 1984, chapter 4), but they ask the
// specification what is allowed, so no complement is ever formed.
#include "logic/reshape.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <ranges>
#include <utility>

namespace roost::detail::logic {

namespace {

/// Holds a cover that is right after every step. A term that is gone serves no output, until the destructor drops it.
class Reshaper {
 public:
  Reshaper(const Specification& specification, Cubes& cover, Deadline deadline)
      : specification_(specification),
        layout_(specification.layout()),
        cover_(cover),
        walk_(layout_, deadline),
        scratch_(layout_.words) {}
  Reshaper(const Reshaper&) = delete;
  Reshaper& operator=(const Reshaper&) = delete;
  ~Reshaper() { drop_gone(); }

  [[nodiscard]] std::int64_t work() const { return walk_.work() + work_; }

  void drop_gone() {
    std::size_t kept = 0;
    for (std::size_t k = 0; k < cover_.size(); ++k) {
      if (!is_gone(cover_[k])) std::memmove(cover_[kept++], cover_[k], layout_.words * sizeof(Word));
    }
    cover_.resize(kept);
  }

  /// f(term) for each that is not gone, in a random order.
  template <class F>
  void for_each_term(F f) {
    std::vector<std::size_t> order(cover_.size());
    std::iota(order.begin(), order.end(), 0);
    shuffle(order);
    for (const std::size_t k : order) {
      if (!is_gone(cover_[k])) f(cover_[k]);
    }
    drop_gone();
  }

  bool needs_a_term() {
    int output = 0;
    while (output < layout_.outputs && uncovered(output, {}) == nullptr) ++output;
    return output < layout_.outputs;
  }

  /// Adds primes until the output is covered.
  void complete(int output) {
    for (TermList terms;; terms.clear()) {
      layout_.select(cover_, output, terms);
      Cube cube(layout_.words, ~Word{0});
      if (!enclose(cube, uncovered(output, terms), output)) return;
      raise(cube.data(), true);
      cover_.add_packed(cube.data());
    }
  }

  /// Leaves the term only the outputs, and if asked the inputs, at which no other term does its work.
  void shrink(Word* term, bool inputs_too) {
    find_neighbours(term);
    Cube& hull = scratch_;
    std::ranges::fill(hull, ~Word{0});
    layout_.for_each_output(term, [&](int output) {
      const Points own = own_points(output);
      if (!enclose(hull, walk_.find(term, own), output) || !inputs_too) return;
      Cube half(term, term + layout_.words);
      for (int bit = 0; bit < 2 * layout_.inputs; ++bit) {
        if (!has_bit(hull.data(), bit) || has_bit(term, bit)) continue;
        set_bit(half.data(), bit ^ 1);
        enclose(hull, walk_.find(half.data(), own), output);
        clear_bit(half.data(), bit ^ 1);
      }
    });
    for (int w = 0; w < layout_.words; ++w) {
      term[w] |= hull[w] & (layout_.output_bits[w] | (inputs_too ? layout_.input_bits[w] : 0));
    }
  }

  /// Makes the term prime, after it has swallowed those of the nearest terms that it can.
  void grow(Word* term) {
    std::vector<std::pair<std::uint64_t, Word*>> nearest;
    for (std::size_t k = 0, size = cover_.size(); k < size; ++k) {
      Word* other = cover_[k];
      if (other == term || is_gone(other)) continue;
      std::uint64_t distance = 0;
      for (int w = 0; w < layout_.words; ++w) distance += count_ones(term[w] & ~other[w]);
      nearest.emplace_back((distance << 29) + random_(), other);
    }
    const auto last = nearest.begin() + std::min<std::ptrdiff_t>(std::ssize(nearest), 48);
    std::partial_sort(nearest.begin(), last, nearest.end());
    Cube joint(layout_.words);
    for (const auto& [distance, other] : std::span(nearest.begin(), last)) {
      std::transform(term, term + layout_.words, other, joint.begin(), std::bit_and());
      if (!specification_.allows(joint.data(), walk_)) continue;
      std::ranges::copy(joint, term);
      std::ranges::copy(layout_.output_bits, other);
    }
    // Taking over a part of a term lets that term shrink, so that a later round may swallow it.
    for (const auto& [distance, other] : std::span(nearest.begin(), last)) {
      int output = static_cast<int>(random_() % layout_.outputs);
      while (!is_gone(other) && !layout_.serves(other, output)) output = (output + 1) % layout_.outputs;
      joint.assign(term, term + layout_.words);
      if (is_gone(other) || !enclose(joint, walk_.find(other, specification_.ones(output)), output)) continue;
      if (specification_.allows(joint.data(), walk_)) std::ranges::copy(joint, term);
    }
    raise(term, true);
  }

  /// Clears each literal, and if asked each missing output, that the function allows.
  void raise(Word* term, bool outputs_too) {
    std::vector<int>& bits = bits_;
    bits.clear();
    layout_.for_each_literal(term, [&](int bit) { bits.push_back(bit); });
    for (int output = 0; output < layout_.outputs && outputs_too; ++output) {
      if (!layout_.serves(term, output)) bits.push_back(layout_.output_bit(output));
    }
    shuffle(bits);
    Cube& gain = scratch_;
    for (const int bit : bits) {
      const bool is_output = bit >= layout_.output_bit(0);
      for (int w = 0; w < layout_.words; ++w) gain[w] = term[w] | (is_output ? layout_.output_bits[w] : 0);
      clear_bit(gain.data(), bit);
      if (!is_output) set_bit(gain.data(), bit ^ 1);
      if (specification_.allows(gain.data(), walk_)) clear_bit(term, bit);
    }
  }

  /// Raises `bound` to the size of a set of points of which no term can hold two.
  void separate_points(std::size_t& bound) {
    std::vector<Cube> points;
    for_each_term([&](const Word* term) {
      find_neighbours(term);
      // A point that no other term has, whatever its outputs, is the likeliest to stand apart, so it gets two draws.
      for (const bool lonely : {true, true, false}) {
        for (int output = 0; output < layout_.outputs; ++output) {
          if (!layout_.serves(term, output)) continue;
          Points own = own_points(output);
          if (lonely) own.except[1] = neighbours_;
          if (!add_if_apart(points, lonely ? walk_.guess(term, own) : walk_.find(term, own), output)) continue;
          bound = std::max(bound, points.size());
          return;
        }
      }
    });
  }

 private:
  [[nodiscard]] bool is_gone(const Word* term) const { return !layout_.serves_any(term); }

  /// Unlike std::shuffle, this gives the same order with every standard library.
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t k = items.size(); k > 1; --k) std::swap(items[k - 1], items[random_() % k]);
  }

  /// Widens the hull to hold a cube of this output, if the walk found one.
  bool enclose(Cube& hull, const Word* found, int output) const {
    if (found == nullptr) return false;
    for (int w = 0; w < layout_.words; ++w) hull[w] &= found[w];
    clear_bit(hull.data(), layout_.output_bit(output));
    return true;
  }

  /// Adds a random point of the cube, if there is one, unless some term could hold it together with another.
  bool add_if_apart(std::vector<Cube>& points, const Word* cube, int output) {
    Cube point(layout_.words, ~Word{0});
    if (!enclose(point, cube, output)) return false;
    for (int bit = 0; bit < 2 * layout_.inputs; bit += 2) {
      if (!has_bit(point.data(), bit) && !has_bit(point.data(), bit + 1)) set_bit(point.data(), bit + random_() % 2);
    }
    const auto can_join = [&](const Cube& other) {
      std::ranges::transform(point, other, scratch_.begin(), std::bit_and());
      return specification_.allows(scratch_.data(), walk_);
    };
    if (std::ranges::any_of(points, can_join)) return false;
    points.push_back(std::move(point));
    return true;
  }

  void find_neighbours(const Word* term) {
    const std::size_t size = cover_.size();
    neighbours_.resize(size);
    const Word first_against = negated(term[0] & layout_.input_bits[0]);
    std::size_t found = 0;
    for (std::size_t k = 0; k < size; ++k) {
      neighbours_[found] = cover_[k];
      found += (cover_[k][0] & first_against) == 0 ? 1 : 0;
    }
    neighbours_.resize(found);
    std::erase_if(neighbours_, [&](const Word* other) { return other == term || !layout_.inputs_meet(term, other); });
    work_ += static_cast<std::int64_t>(size);
  }

  /// The ones of this output that the neighbours miss, for a search inside their term.
  Points own_points(int output) {
    rivals_.clear();
    layout_.select(neighbours_, output, rivals_);
    Points own = specification_.ones(output);
    own.except[1] = rivals_;
    // Where the zeros are all that is not listed, a term holds nothing but listed ones and don't-cares.
    if (!specification_.zeros(output).within[0]) own.within[0].reset();
    return own;
  }

  const Word* uncovered(int output, Terms terms) {
    Points missed = specification_.ones(output);
    missed.except[1] = terms;
    return walk_.find(layout_.output_bits.data(), missed);
  }

  const Specification& specification_;
  const Layout& layout_;
  Cubes& cover_;
  Walk walk_;
  Cube scratch_;
  TermList neighbours_, rivals_;
  std::vector<int> bits_;
  std::minstd_rand random_;
  std::int64_t work_ = 0;
};

}  // namespace

Cubes first_cover(const Specification& specification, Deadline deadline) {
  const LogicFunction& function = specification.function();
  const Layout& layout = specification.layout();
  Cubes cover(layout.inputs, layout.outputs);
  for (const Cubes* listed : {&function.on, &function.off}) {
    Cube other_outputs(layout.words);
    for (int output = 0; output < layout.outputs; ++output) {
      const Side ones = side(function, output, true);
      if (!ones.inside || ones.list != listed) set_bit(other_outputs.data(), layout.output_bit(output));
    }
    Cube term(layout.words);
    for (std::size_t k = 0; k < listed->size(); ++k) {
      for (int w = 0; w < layout.words; ++w) term[w] = (*listed)[k][w] | other_outputs[w];
      if (layout.outputs_served(term.data()) > 0) cover.add_packed(term.data());
    }
  }
  {
    Reshaper reshaper(specification, cover, deadline);
    for (int output = 0; output < layout.outputs; ++output) {
      if (!specification.ones(output).within[0]) reshaper.complete(output);
    }
  }
  return cover;
}

std::size_t improve(const Specification& specification, Cubes& cover, int patience, Deadline deadline) {
  std::size_t bound = 0;
  Reshaper reshaper(specification, cover, deadline);
  // Shrinking and growing never add a term, but a round that is cut short would leave some shrunk.
  Cubes best = cover;
  try {
    bound = reshaper.needs_a_term() ? 1 : 0;
    for (int round = 0, last_gain = 0; round - last_gain < patience && bound < cover.size(); ++round) {
      if (round > 0) reshaper.for_each_term([&](Word* term) { reshaper.shrink(term, true); });
      reshaper.for_each_term([&](Word* term) { reshaper.grow(term); });
      if (cover.size() < best.size()) last_gain = round;
      best = cover;
      if (std::has_single_bit(round + 1U) || round % 32 == 0) reshaper.separate_points(bound);
    }
  } catch (const OutOfTime&) {
    reshaper.drop_gone();
    if (cover.size() == best.size()) cover = best;
  }
  return bound;
}

void make_sparse(const Specification& specification, Cubes& cover, bool smallest, Deadline deadline) {
  // It compares each term with all others, and is not worth more than some tenths of a second.
  constexpr std::int64_t most_work = 300'000'000;
  const Layout& layout = specification.layout();
  Reshaper reshaper(specification, cover, deadline);
  try {
    // Only a term that has grown can make others needless. The first round is as if one had grown to hold all points.
    Cubes grown(layout.inputs, layout.outputs);
    grown.add_packed(layout.output_bits.data());
    while (!grown.empty()) {
      const Cubes earlier = grown;
      grown.resize(0);
      reshaper.for_each_term([&](Word* term) {
        if (reshaper.work() > most_work) throw OutOfTime();
        const int before = layout.outputs_served(term);
        if (smallest && before == 1) return;
        const auto meets = [&](std::size_t k) { return layout.inputs_meet(term, earlier[k]); };
        if (std::ranges::none_of(std::views::iota(std::size_t{0}, earlier.size()), meets)) return;
        reshaper.shrink(term, false);
        const int after = layout.outputs_served(term);
        if (after == before || after == 0) return;
        const int literals = layout.literals(term);
        reshaper.raise(term, false);
        if (layout.literals(term) < literals) grown.add_packed(term);
      });
    }
  } catch (const OutOfTime&) {  // NOLINT(bugprone-empty-catch): the cover is right after every step
  }
}

}  // namespace roost::detail::logic
