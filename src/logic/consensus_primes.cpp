// Primes by Tison's method: the consensus of all pairs of terms, on one input after another. Its cost is about the
// square of the number of primes, however tangled the inputs are.
#include "logic/primes.hpp"
#include "logic/specification.hpp"

namespace roost::detail::logic {

namespace {

/// Terms of which none holds another.
class Antichain {
 public:
  Antichain(const Layout& layout, std::int64_t work, Deadline deadline)
      : layout_(layout), terms_(layout.inputs, layout.outputs), work_left_(work), deadline_(deadline) {}

  [[nodiscard]] const Cubes& terms() const { return terms_; }

  /// False once the work is used up.
  bool add(const Word* term) {
    const int words = layout_.words;
    const auto holds = [words](const Word* a, const Word* b) {
      int w = 0;
      while (w < words && (a[w] & ~b[w]) == 0) ++w;
      return w == words;
    };
    std::size_t size = terms_.size();
    for (std::size_t k = 0; k < size; ++k) {
      if (holds(terms_[k], term)) return spend(k);
    }
    for (std::size_t k = size; k-- > 0;) {
      if (holds(term, terms_[k])) std::memmove(terms_[k], terms_[--size], words * sizeof(Word));
    }
    terms_.resize(size);
    terms_.add_packed(term);
    return spend(2 * size);
  }

  /// Adds the consensus of each pair of terms on an input, given by its first bit, or on an output's bit.
  bool close_on(int bit) {
    const bool on_input = bit < layout_.output_bit(0);
    Cubes firsts(layout_.inputs, layout_.outputs), seconds = firsts;
    for (std::size_t k = 0, size = terms_.size(); k < size; ++k) {
      if (has_bit(terms_[k], bit)) {
        firsts.add_packed(terms_[k]);
      } else if (!on_input || has_bit(terms_[k], bit + 1)) {
        seconds.add_packed(terms_[k]);
      }
    }
    if (!spend(terms_.size() + firsts.size() * seconds.size())) return false;
    Cube joint(layout_.words);
    for (std::size_t i = 0, size = firsts.size(), others = seconds.size(); i < size; ++i) {
      Word* a = firsts[i];
      if (on_input) clear_bit(a, bit);
      for (std::size_t k = 0; k < others; ++k) {
        const Word* b = seconds[k];
        if (!layout_.inputs_meet(a, b)) continue;
        for (int w = 0; w < layout_.words; ++w) {
          joint[w] = (a[w] | b[w]) & ~(on_input ? 0 : (a[w] ^ b[w]) & layout_.output_bits[w]);
        }
        if (on_input) clear_bit(joint.data(), bit + 1);
        if (layout_.serves_any(joint.data()) && !add(joint.data())) return false;
      }
    }
    return true;
  }

 private:
  bool spend(std::size_t work) {
    const std::int64_t before = work_left_;
    work_left_ -= static_cast<std::int64_t>(work);
    if (before >> 20 != work_left_ >> 20) deadline_.check();
    return work_left_ >= 0;
  }

  const Layout& layout_;
  Cubes terms_;
  std::int64_t work_left_;
  Deadline deadline_;
};

}  // namespace

bool suits_consensus(const LogicFunction& function) {
  if (function.rest != Truth::off || std::ranges::count(function.inverted, true) > 0) return false;
  const Layout layout(function.on);
  const TermList terms = all_terms(function);
  const std::size_t sample = std::min<std::size_t>(terms.size(), 16);
  std::size_t partners = 0;
  for (std::size_t k = 0; k < sample; ++k) {
    const Word* term = terms[k * terms.size() / sample];
    for (const Word* other : terms) {
      int distance = 0;
      for (int w = 0; w < layout.words; ++w) distance += count_ones(negated(term[w] & layout.input_bits[w]) & other[w]);
      // Terms of one output give nothing new by meeting.
      partners += distance == 1 || (distance == 0 && layout.outputs > 1 && other != term) ? 1 : 0;
    }
    if (partners > 4 * sample) return false;
  }
  return true;
}

std::optional<Cubes> consensus_primes(const LogicFunction& function, std::int64_t work, Deadline deadline) {
  const Layout layout(function.on);
  Antichain found(layout, work, deadline);
  for (const Cubes* cubes : {&function.on, &function.dont_care}) {
    for (std::size_t k = 0; k < cubes->size(); ++k) {
      if (layout.serves_any((*cubes)[k]) && !found.add((*cubes)[k])) return std::nullopt;
    }
  }
  // After the inputs, each prime of one output is there. Each output's turn then lets it join the earlier ones.
  for (int bit = 0; bit < layout.output_bit(layout.outputs); bit += bit < layout.output_bit(0) ? 2 : 1) {
    if (!found.close_on(bit)) return std::nullopt;
  }
  return found.terms();
}

}  // namespace roost::detail::logic
