#include "logic/specification.hpp"

#include <algorithm>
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
  const Cubes* own = is_on ? &function.on : &function.off;
  const Cubes* other = is_on ? &function.off : &function.on;
  if (function.rest == (is_on ? Truth::on : Truth::off)) return {nullptr, {other, &function.dont_care}};
  return {own, {&function.dont_care}};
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

void check_consistent(const LogicFunction& function, Deadline deadline) {
  if (function.on.empty() || function.off.empty()) return;
  const Layout layout(function.on);
  Walk walk(layout, deadline);
  for (int output = 0; output < layout.outputs; ++output) {
    TermList on, off, dont_care;
    layout.select(function.on, output, on);
    layout.select(function.off, output, off);
    layout.select(function.dont_care, output, dont_care);
    if (const Word* both = walk.find(layout.output_bits.data(), {{on, off}, {dont_care}})) {
      throw InputError(text(place(function, both, output), " is given as both 1 and 0"));
    }
  }
}

Specification::Specification(const LogicFunction& function) : function_(function), layout_(function.on) {
  for (int output = 0; output < layout_.outputs; ++output) {
    for (const bool value : {false, true}) {
      const Side given = side(function, output, value);
      Lists& lists = (value ? ones_ : zeros_).emplace_back();
      if (given.within != nullptr) layout_.select(*given.within, output, lists.within.emplace());
      for (const Cubes* cubes : given.except) layout_.select(*cubes, output, lists.except);
    }
  }
}

bool Specification::allows(const Word* cube, Walk& walk) const {
  for (int output = 0; output < layout_.outputs; ++output) {
    if (layout_.serves(cube, output) && walk.find(cube, zeros(output)) != nullptr) return false;
  }
  return true;
}

void Specification::verify(const Cubes& cover, Deadline deadline) const {
  Walk walk(layout_, deadline);
  for (int output = 0; output < layout_.outputs; ++output) {
    TermList terms;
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
