// The steps are Espresso's (Brayton, Hachtel, McMullen and Sangiovanni-Vincentelli, 1984, chapter 4), but they ask the
// specification what is allowed, so no complement is ever formed.
#include "logic/reshape.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace roost::detail::logic {

namespace {

/// Holds a cover that is right after every step. A term that is gone serves no output, until the destructor drops it.
class Reshaper {
 public:
  Reshaper(const Specification& specification, Cubes& cover, Deadline deadline)
      : specification_(specification), layout_(specification.layout()), cover_(cover), walk_(layout_, deadline) {}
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
    while (output < layout_.outputs && own_cube(layout_.output_bits.data(), output, {}).empty()) ++output;
    return output < layout_.outputs;
  }

  /// Adds primes until the output is covered.
  void complete(int output) {
    for (TermList terms;; terms.clear()) {
      layout_.select(cover_, output, terms);
      Cube cube = own_cube(layout_.output_bits.data(), output, terms);
      if (cube.empty()) return;
      raise(cube.data(), true);
      cover_.add_packed(cube.data());
    }
  }

  /// Leaves the term only the outputs, and if asked the inputs, at which no other term does its work.
  void shrink(Word* term, bool inputs_too) {
    const TermList others = neighbours(term);
    Cube hull(layout_.words, ~Word{0});
    for (int output = 0; output < layout_.outputs; ++output) {
      if (!layout_.serves(term, output)) continue;
      const TermList rivals = serving(others, output);
      if (!enclose(hull, own_cube(term, output, rivals)) || !inputs_too) continue;
      for (int bit = 0; bit < 2 * layout_.inputs; ++bit) {
        if (!has_bit(hull.data(), bit) || has_bit(term, bit)) continue;
        Cube half(term, term + layout_.words);
        set_bit(half.data(), bit ^ 1);
        enclose(hull, own_cube(half.data(), output, rivals));
      }
    }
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
      for (int w = 0; w < layout_.words; ++w) distance += std::popcount(term[w] & ~other[w]);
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
      if (is_gone(other) || !enclose(joint, own_cube(other, output, {}))) continue;
      if (specification_.allows(joint.data(), walk_)) std::ranges::copy(joint, term);
    }
    raise(term, true);
  }

  /// Clears each literal, and if asked each missing output, that the function allows.
  void raise(Word* term, bool outputs_too) {
    std::vector<int> bits;
    for (int bit = 0; bit < layout_.output_bit(outputs_too ? layout_.outputs : 0); ++bit) {
      if (has_bit(term, bit)) bits.push_back(bit);
    }
    shuffle(bits);
    Cube gain(layout_.words);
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
      const TermList others = neighbours(term);
      for (int output = 0; output < layout_.outputs; ++output) {
        Cube point = layout_.serves(term, output) ? own_cube(term, output, serving(others, output)) : Cube();
        if (point.empty()) continue;
        for (int bit = 0; bit < 2 * layout_.inputs; bit += 2) {
          if (!has_bit(point.data(), bit) && !has_bit(point.data(), bit + 1))
            set_bit(point.data(), bit + random_() % 2);
        }
        const auto can_join = [&](Cube joint) {
          return enclose(joint, point) && specification_.allows(joint.data(), walk_);
        };
        if (std::ranges::any_of(points, can_join)) continue;
        points.push_back(point);
        bound = std::max(bound, points.size());
        return;
      }
    });
  }

 private:
  [[nodiscard]] bool is_gone(const Word* term) const { return layout_.outputs_served(term) == 0; }

  /// Unlike std::shuffle, this gives the same order with every standard library.
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t k = items.size(); k > 1; --k) std::swap(items[k - 1], items[random_() % k]);
  }

  /// Widens the hull to hold the cube, if there is one.
  static bool enclose(Cube& hull, const Cube& cube) {
    for (std::size_t w = 0; w < cube.size(); ++w) hull[w] &= cube[w];
    return !cube.empty();
  }

  TermList neighbours(const Word* term) {
    TermList others;
    for (std::size_t k = 0, size = cover_.size(); k < size; ++k) {
      if (cover_[k] != term && layout_.inputs_meet(term, cover_[k])) others.push_back(cover_[k]);
    }
    work_ += static_cast<std::int64_t>(cover_.size());
    return others;
  }

  [[nodiscard]] TermList serving(TermList terms, int output) const {
    std::erase_if(terms, [&](const Word* term) { return !layout_.serves(term, output); });
    return terms;
  }

  /// A cube of the output's ones in the region that the rivals miss, or an empty vector.
  Cube own_cube(const Word* region, int output, Terms rivals) {
    Points missed = specification_.ones(output);
    missed.except[1] = rivals;
    const Word* found = walk_.find(region, missed);
    if (found == nullptr) return {};
    Cube cube(found, found + layout_.words);
    clear_bit(cube.data(), layout_.output_bit(output));
    return cube;
  }

  const Specification& specification_;
  const Layout& layout_;
  Cubes& cover_;
  Walk walk_;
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
      if (side(function, output, true).within != listed) set_bit(other_outputs.data(), layout.output_bit(output));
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

std::size_t improve(const Specification& specification, Cubes& cover, Deadline deadline) {
  constexpr int patience = 2000;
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

void make_sparse(const Specification& specification, Cubes& cover, Deadline deadline) {
  // It compares each term with all others, and is not worth more than some tenths of a second.
  constexpr std::int64_t most_work = 300'000'000;
  const Layout& layout = specification.layout();
  Reshaper reshaper(specification, cover, deadline);
  try {
    for (bool changed = true; std::exchange(changed, false);) {
      reshaper.for_each_term([&](Word* term) {
        if (reshaper.work() > most_work) throw OutOfTime();
        const int before = layout.outputs_served(term);
        reshaper.shrink(term, false);
        const int after = layout.outputs_served(term);
        if (after == before || after == 0) return;
        reshaper.raise(term, false);
        changed = true;
      });
    }
  } catch (const OutOfTime&) {  // NOLINT(bugprone-empty-catch): the cover is right after every step
  }
}

}  // namespace roost::detail::logic
