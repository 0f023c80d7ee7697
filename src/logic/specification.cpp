#include "logic/specification.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost::detail::logic {

namespace {

std::string place(const LogicFunction& function, const Word* cube, int output) {
  Cubes one(function.inputs(), function.outputs());
  one.add_packed(cube);
  return text("output ", function.output_names.empty() ? text(output) : function.output_names[output],
              " at the inputs ", one.input_text(0));
}

void check_length(std::size_t length, int wanted, const char* list, const char* what) {
  if (length == 0 || std::cmp_equal(length, wanted)) return;
  throw InputError(text(list, " has ", length, " items, but the function has ", wanted, " ", what));
}

}  // namespace

Side side(const LogicFunction& function, int output, bool value) {
  const bool is_on = value != (!function.inverted.empty() && function.inverted[output]);
  const bool is_listed = function.rest != (is_on ? Truth::on : Truth::off);
  return {is_on == is_listed ? &function.on : &function.off, is_listed};
}

TermList all_terms(const LogicFunction& function) {
  TermList terms;
  terms.reserve(term_count(function));
  for (const Cubes* cubes : {&function.on, &function.off, &function.dont_care}) {
    for (std::size_t k = 0, size = cubes->size(); k < size; ++k) terms.push_back((*cubes)[k]);
  }
  return terms;
}

void check_shape(const LogicFunction& function, const Cubes& cubes, const char* what) {
  if (cubes.inputs() == function.inputs() && cubes.outputs() == function.outputs()) return;
  throw InputError(text(what, " has ", cubes.inputs(), " inputs and ", cubes.outputs(),
                        " outputs, but the function has ", function.inputs(), " and ", function.outputs()));
}

void check_shape(const LogicFunction& function) {
  check_shape(function, function.off, "the list `off`");
  check_shape(function, function.dont_care, "the list `dont_care`");
  check_length(function.inverted.size(), function.outputs(), "inverted", "outputs");
  check_length(function.input_names.size(), function.inputs(), "input_names", "inputs");
  check_length(function.output_names.size(), function.outputs(), "output_names", "outputs");
}

Specification::Specification(const LogicFunction& function) : function_(function), layout_(function.on) {
  const std::array lists{&function.on, &function.dont_care, &function.off};
  start_.resize(3 * layout_.outputs + 2);
  const auto for_each_use = [&](auto f) {
    for (int list = 0; list < 3; ++list) {
      for (std::size_t k = 0, size = lists[list]->size(); k < size; ++k) {
        const Word* term = (*lists[list])[k];
        layout_.for_each_output(term, [&](int output) { f(3 * output + list, term); });
      }
    }
  };
  for_each_use([&](int group, const Word*) { ++start_[group + 2]; });
  std::partial_sum(start_.begin(), start_.end(), start_.begin());
  terms_.resize(start_.back());
  for_each_use([&](int group, const Word* term) { terms_[start_[group + 1]++] = term; });
}

void Specification::check_consistent(Deadline deadline) const {
  if (function_.on.empty() || function_.off.empty()) return;
  Walk walk(layout_, deadline);
  for (int output = 0; output < layout_.outputs; ++output) {
    const Points both{{terms(output, on, on), terms(output, off, off)}, {terms(output, dont_care, dont_care)}};
    if (const Word* cube = walk.find(layout_.output_bits.data(), both)) {
      throw InputError(text(place(function_, cube, output), " is given as both 1 and 0"));
    }
  }
}

Terms Specification::terms(int output, List first, List last) const {
  return {terms_.data() + start_[3 * output + first], terms_.data() + start_[3 * output + last + 1]};
}

Points Specification::points(int output, bool value) const {
  const auto [list, is_listed] = side(function_, output, value);
  const List own = list == &function_.on ? on : off;
  if (is_listed) return {{terms(output, own, own)}, {terms(output, dont_care, dont_care)}};
  return {.except = {terms(output, std::min(own, dont_care), std::max(own, dont_care))}};
}

bool Specification::allows(const Word* cube, Walk& walk) const {
  bool allowed = true;
  layout_.for_each_output(cube, [&](int output) { allowed = allowed && walk.find(cube, zeros(output)) == nullptr; });
  return allowed;
}

void Specification::verify(const Cubes& cover, Deadline deadline) const {
  Walk walk(layout_, deadline);
  TermList terms;
  for (int output = 0; output < layout_.outputs; ++output) {
    terms.clear();
    layout_.select(cover, output, terms);
    Points missed = ones(output);
    missed.except[1] = terms;
    Points spilt = zeros(output);
    spilt.within[1] = terms;
    for (const Points& wrong : {missed, spilt}) {
      if (const Word* cube = walk.find(layout_.output_bits.data(), wrong)) {
        throw Error(text("the cover is wrong for ", place(function_, cube, output), "; this is a fault in Roost"));
      }
    }
  }
}

}  // namespace roost::detail::logic
