#include "logic/parts.hpp"

#include <numeric>

namespace roost::detail::logic {

namespace {

/// Groups of the slots, which come first, and the outputs.
class Groups {
 public:
  explicit Groups(const Layout& layout) : parent_(layout.inputs + layout.outputs), inputs_(layout.inputs) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// The last member, which is an output if the group has one.
  int of_slot(int member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  int of_output(int output) { return of_slot(inputs_ + output); }

  /// Whether this made one of two groups with outputs.
  bool join(int a, int b) {
    const auto [first, last] = std::minmax({of_slot(a), of_slot(b)});
    parent_[first] = last;
    return first != last && first >= inputs_;
  }

 private:
  std::vector<int> parent_;
  int inputs_;
};

/// Whether all these outputs must be 0 at some point. Where zeros are listed it may miss such a point.
bool can_rest(const Specification& specification, const std::vector<int>& outputs, Walk& walk) {
  TermList except;
  for (const int output : outputs) {
    const Terms own = specification.zeros(output).except[0];
    except.insert(except.end(), own.begin(), own.end());
  }
  Cube region = specification.layout().output_bits;
  const auto narrow = [&](std::optional<Terms> within) {
    const Word* found = walk.find(region.data(), {{within}, {except}});
    if (found != nullptr) region.assign(found, found + region.size());
    return found != nullptr;
  };
  for (const int output : outputs) {
    const std::optional<Terms> within = specification.zeros(output).within[0];
    if (within && !narrow(within)) return false;
  }
  return narrow(std::nullopt);
}

/// The outputs of each part, or nothing if there is only one.
std::vector<std::vector<int>> outputs_by_part(const Specification& specification, Groups& groups, Deadline deadline) {
  const Layout& layout = specification.layout();
  int count = layout.outputs;
  std::vector<bool> reads(layout.outputs);
  for (const Word* term : all_terms(specification.function())) {
    int first = -1;
    const bool has_literals = layout.literals(term) > 0;
    layout.for_each_output(term, [&](int output) {
      if (first < 0) first = layout.inputs + output;
      count -= groups.join(first, layout.inputs + output) ? 1 : 0;
      if (has_literals) reads[output] = true;
    });
    if (first >= 0) layout.for_each_literal(term, [&](int bit) { count -= groups.join(first, bit / 2) ? 1 : 0; });
    if (count == 1) return {};
  }
  // A constant is not worth a part.
  const auto reader = static_cast<int>(std::ranges::find(reads, true) - reads.begin());
  if (reader == layout.outputs) return {};
  for (int output = 0; output < layout.outputs; ++output) {
    if (!reads[output]) count -= groups.join(layout.inputs + reader, layout.inputs + output) ? 1 : 0;
  }
  if (count == 1) return {};

  std::vector<std::vector<int>> parts(layout.outputs);
  for (int output = 0; output < layout.outputs; ++output) {
    parts[groups.of_output(output) - layout.inputs].push_back(output);
  }
  std::vector<int> restless;
  Walk walk(layout, deadline);
  for (std::vector<int>& outputs : parts) {
    if (outputs.empty() || can_rest(specification, outputs, walk)) continue;
    if (!restless.empty()) groups.join(layout.inputs + restless[0], layout.inputs + outputs[0]);
    restless.insert(restless.end(), outputs.begin(), outputs.end());
    outputs.clear();
  }
  parts.push_back(std::move(restless));
  std::erase_if(parts, std::mem_fn(&std::vector<int>::empty));
  if (parts.size() == 1) parts.clear();
  return parts;
}

/// The part's terms as terms of the whole.
Cubes lifted(const Layout& whole, const Subfunction& part, const Cubes& terms) {
  const Layout layout(terms);
  Cubes wide(whole.inputs, whole.outputs);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    wide.add_packed(whole.output_bits.data());
    layout.for_each_literal(terms[k], [&](int bit) { set_bit(wide[k], part.bit_in_whole[bit]); });
    layout.for_each_output(terms[k], [&](int o) { clear_bit(wide[k], part.bit_in_whole[layout.output_bit(o)]); });
  }
  return wide;
}

/// Gives each term the other's literals and outputs too.
void extend(const Layout& layout, const Word* terms, std::size_t count, const Word* other, Word* out) {
  for (int w = 0; w < layout.words; ++w) {
    const Word kept = other[w] | ~layout.output_bits[w], added = other[w] & layout.input_bits[w];
    for (std::size_t at = w, end = count * layout.words; at < end; at += layout.words) {
      out[at] = (terms[at] & kept) | added;
    }
  }
}

/// A prime of the whole takes one prime or none from each part. `idle` is what the last part gives for none: the
/// outputs that may be 1 everywhere, if it has any.
Cubes all_products(const Layout& whole, const std::vector<Subfunction>& parts, const std::vector<Minimized>& results,
                   const Word* idle) {
  Cubes products = lifted(whole, parts.back(), *results.back().primes);
  const std::size_t blank = products.size();
  if (!whole.serves_any(idle)) products.add_packed(idle);
  for (std::size_t part = 0; part + 1 < parts.size(); ++part) {
    const Cubes factor = lifted(whole, parts[part], *results[part].primes);
    const std::size_t size = products.size();
    products.resize(size * (factor.size() + 1));
    for (std::size_t k = 0; k < factor.size(); ++k) {
      extend(whole, products[0], size, factor[k], products[(k + 1) * size]);
    }
  }
  if (!whole.serves_any(idle)) {
    std::memmove(products[blank], products[products.size() - 1], whole.words * sizeof(Word));
    products.resize(products.size() - 1);
  }
  return products;
}

}  // namespace

std::vector<Subfunction> parts_of(const Specification& specification, Deadline deadline) {
  const Layout& whole = specification.layout();
  const LogicFunction& function = specification.function();
  Groups groups(whole);
  std::vector<Subfunction> parts;
  std::vector<int> part_of(whole.outputs), bit_in_part(whole.output_bit(whole.outputs));
  for (const std::vector<int>& outputs : outputs_by_part(specification, groups, deadline)) {
    std::vector<int> bits;
    for (int bit = 0, group = groups.of_output(outputs[0]); bit < 2 * whole.inputs; ++bit) {
      if (groups.of_slot(bit / 2) == group) bits.push_back(bit);
    }
    LogicFunction own(static_cast<int>(bits.size() / 2), static_cast<int>(outputs.size()));
    own.rest = function.rest;
    for (const int output : outputs) {
      bits.push_back(whole.output_bit(output));
      part_of[output] = static_cast<int>(parts.size());
      if (!function.inverted.empty()) own.inverted.push_back(function.inverted[output]);
    }
    for (int bit = 0; const int wide : bits) bit_in_part[wide] = bit++;
    parts.push_back({std::move(own), std::move(bits)});
  }
  if (parts.empty()) return parts;

  std::vector<Layout> layouts;
  layouts.reserve(parts.size());
  for (const Subfunction& part : parts) layouts.emplace_back(part.function.on);
  for (const auto list : {&LogicFunction::on, &LogicFunction::off, &LogicFunction::dont_care}) {
    for (std::size_t k = 0; k < (function.*list).size(); ++k) {
      const Word* wide = (function.*list)[k];
      Word* term = nullptr;
      whole.for_each_output(wide, [&](int output) {
        if (term == nullptr) {
          Cubes& own = parts[part_of[output]].function.*list;
          own.add_packed(layouts[part_of[output]].output_bits.data());
          term = own[own.size() - 1];
          whole.for_each_literal(wide, [&](int bit) { set_bit(term, bit_in_part[bit]); });
        }
        clear_bit(term, bit_in_part[whole.output_bit(output)]);
      });
    }
  }
  return parts;
}

Minimized joined(const Layout& whole, const std::vector<Subfunction>& parts, const std::vector<Minimized>& results,
                 std::size_t most_words, Deadline deadline) {
  const auto append = [&](Cubes& to, std::size_t part, const Cubes& terms) {
    const Cubes wide = lifted(whole, parts[part], terms);
    for (std::size_t k = 0; k < wide.size(); ++k) to.add_packed(wide[k]);
  };
  Minimized all{.cover = Cubes(whole.inputs, whole.outputs)};
  for (std::size_t part = 0; part < parts.size(); ++part) {
    append(all.cover, part, results[part].cover);
    all.lower_bound += results[part].lower_bound;
  }
  if (!std::ranges::all_of(results, [](const Minimized& result) { return result.primes && result.essential; }))
    return all;

  const Cubes& last = *results.back().primes;
  const Layout layout(last);
  Cubes idle(whole.inputs, whole.outputs), constant(layout.inputs, layout.outputs);
  constant.add_packed(layout.output_bits.data());
  TermList busy;
  for (std::size_t k = 0; k < last.size(); ++k) {
    if (layout.literals(last[k]) > 0) {
      busy.push_back(last[k]);
    } else {
      std::copy_n(last[k], layout.words, constant[0]);
    }
  }
  append(idle, parts.size() - 1, constant);
  double words = whole.words;
  for (const Minimized& result : results) words *= static_cast<double>(result.primes->size() + 1);
  if (words <= static_cast<double>(most_words)) all.primes = all_products(whole, parts, results, idle[0]);

  // If the last part has a prime to offer at every point, no prime of the others is alone anywhere.
  Cubes& essential = all.essential.emplace(whole.inputs, whole.outputs);
  if (Walk(layout, deadline).find(layout.output_bits.data(), {.except = {busy}}) != nullptr) {
    for (std::size_t part = 0; part + 1 < parts.size(); ++part) append(essential, part, *results[part].essential);
    extend(whole, essential[0], essential.size(), idle[0], essential[0]);
  }
  append(essential, parts.size() - 1, *results.back().essential);
  return all;
}

}  // namespace roost::detail::logic
