// What a cover of a function must hold and what it must avoid, whichever way the function was given.
#pragma once

#include "logic/walk.hpp"

namespace roost::detail::logic {

/// The points of one output that are not don't-cares, and are in a list or else outside it.
struct Side {
  const Cubes* list;
  bool inside;
};

/// Where the cover of this output must be 1, or 0.
Side side(const LogicFunction& function, int output, bool value);

inline std::size_t term_count(const LogicFunction& function) {
  return function.on.size() + function.off.size() + function.dont_care.size();
}
/// The terms of `on`, `off` and `dont_care`, in that order.
TermList all_terms(const LogicFunction& function);

/// These throw InputError if sizes disagree.
void check_shape(const LogicFunction& function);
void check_shape(const LogicFunction& function, const Cubes& cubes, const char* what);

class Specification {
 public:
  explicit Specification(const LogicFunction& function);

  [[nodiscard]] const LogicFunction& function() const { return function_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Points ones(int output) const { return points(output, true); }
  [[nodiscard]] Points zeros(int output) const { return points(output, false); }

  /// Throws InputError if a point is both on and off.
  void check_consistent(Deadline deadline) const;
  /// Whether the cube meets no 0 of its outputs.
  bool allows(const Word* cube, Walk& walk) const;
  /// Throws Error unless the cover is right at each point that matters.
  void verify(const Cubes& cover, Deadline deadline) const;

 private:
  /// The don't-cares adjoin either of the others.
  enum List : std::uint8_t { on, dont_care, off };
  [[nodiscard]] Terms terms(int output, List first, List last) const;
  [[nodiscard]] Points points(int output, bool value) const;

  const LogicFunction& function_;
  Layout layout_;
  TermList terms_;  ///< by output, and then by list
  std::vector<std::size_t> start_;
};

}  // namespace roost::detail::logic
