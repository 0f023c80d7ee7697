// Work on the packed terms of roost::Cubes. Each set bit narrows a term, so | intersects two and & encloses them.
// A "slot" is an input, numbered as the bits of a minterm are, and the literal "slot s is v" is bit 2s + v.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "roost/logic.hpp"
#include "runtime/portable.hpp"

namespace roost::detail::logic {

using Word = Cubes::Word;
using Cube = std::vector<Word>;
using Terms = std::span<const Word* const>;
using TermList = std::vector<const Word*, Unfilled<const Word*>>;

inline constexpr Word even_bits = 0x5555555555555555;

ROOST_INLINE bool has_bit(const Word* cube, unsigned bit) { return (cube[bit / 64] >> bit % 64 & 1) != 0; }
ROOST_INLINE void set_bit(Word* cube, unsigned bit) { cube[bit / 64] |= Word{1} << bit % 64; }
ROOST_INLINE void clear_bit(Word* cube, unsigned bit) { cube[bit / 64] &= ~(Word{1} << bit % 64); }
ROOST_INLINE Word negated(Word literals) { return (literals & even_bits) << 1 | (literals >> 1 & even_bits); }

/// std::popcount is a library call unless the compiler may assume the instruction.
inline int count_ones(Word bits) {
  bits -= bits >> 1 & even_bits;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return static_cast<int>(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/// The literals of a minterm of 32 slots.
ROOST_INLINE Word literals_of(std::uint32_t minterm) {
  Word ones = minterm;
  ones = (ones | ones << 16) & 0x0000ffff0000ffff;
  ones = (ones | ones << 8) & 0x00ff00ff00ff00ff;
  ones = (ones | ones << 4) & 0x0f0f0f0f0f0f0f0f;
  ones = (ones | ones << 2) & 0x3333333333333333;
  return even_bits + ((ones | ones << 1) & even_bits);
}

/// The even bits, side by side.
ROOST_INLINE std::uint32_t slots_of(Word bits) {
  bits &= even_bits;
  bits = (bits | bits >> 1) & 0x3333333333333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
  bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
  return static_cast<std::uint32_t>(bits | bits >> 16);
}

/// Where the inputs and the outputs lie in a term's words.
struct Layout {
  int inputs, outputs, words;
  Cube input_bits, output_bits;

  explicit Layout(const Cubes& cubes)
      : inputs(cubes.inputs()), outputs(cubes.outputs()), words(cubes.words()), input_bits(words), output_bits(words) {
    for (int bit = 0; bit < 2 * inputs + outputs; ++bit)
      set_bit((bit < 2 * inputs ? input_bits : output_bits).data(), bit);
  }

  [[nodiscard]] int output_bit(int output) const { return 2 * inputs + output; }
  [[nodiscard]] bool serves(const Word* cube, int output) const { return !has_bit(cube, output_bit(output)); }

  [[nodiscard]] int count(const Word* cube, const Cube& among) const {
    int bits = 0;
    for (int w = 0; w < words; ++w) bits += count_ones(cube[w] & among[w]);
    return bits;
  }
  [[nodiscard]] int literals(const Word* cube) const { return count(cube, input_bits); }
  [[nodiscard]] int outputs_served(const Word* cube) const { return outputs - count(cube, output_bits); }
  [[nodiscard]] bool serves_any(const Word* cube) const {
    for (int w = words - 1; w >= 0; --w) {
      if ((~cube[w] & output_bits[w]) != 0) return true;
    }
    return false;
  }

  [[nodiscard]] bool inputs_meet(const Word* a, const Word* b) const {
    for (int w = 0; w < words; ++w) {
      if ((negated(a[w] & input_bits[w]) & b[w]) != 0) return false;
    }
    return true;
  }

  /// f(bit) for each literal.
  template <class F>
  void for_each_literal(const Word* cube, F f) const {
    for (int w = 0; w < words; ++w) {
      for (Word bits = cube[w] & input_bits[w]; bits != 0; bits &= bits - 1) f(64 * w + std::countr_zero(bits));
    }
  }

  /// f(output) for each that the term serves.
  template <class F>
  void for_each_output(const Word* cube, F f) const {
    for (int w = inputs / 32; w < words; ++w) {
      for (Word bits = ~cube[w] & output_bits[w]; bits != 0; bits &= bits - 1) {
        f(64 * w + std::countr_zero(bits) - 2 * inputs);
      }
    }
  }

  /// Appends the terms that serve this output.
  void select(const Cubes& cubes, int output, TermList& list) const {
    select(cubes.size(), [first = cubes[0], step = words](std::size_t k) { return first + k * step; }, output, list);
  }
  void select(Terms terms, int output, TermList& list) const {
    select(terms.size(), [=](std::size_t k) { return terms[k]; }, output, list);
  }

 private:
  /// Writes every term and keeps some, as a branch could not be predicted.
  template <class At>
  void select(std::size_t count, At at, int output, TermList& list) const {
    constexpr std::size_t block = 256;
    const unsigned bit = output_bit(output);
    std::size_t size = list.size();
    for (std::size_t k = 0; k < count;) {
      const std::size_t end = std::min(k + block, count);
      list.resize(size + end - k);
      for (; k < end; ++k) {
        list[size] = at(k);
        size += has_bit(at(k), bit) ? 0 : 1;
      }
    }
    list.resize(size);
  }
};

}  // namespace roost::detail::logic
