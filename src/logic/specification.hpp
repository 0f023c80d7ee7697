// What a cover of a function must hold and what it must avoid, whichever way the function was given.
#pragma once

#include "logic/walk.hpp"

namespace roost::detail::logic {

/// The points of one output that are in `within`, or anywhere if that is null, and in no list of `except`.
struct Side {
  const Cubes* within;
  std::vector<const Cubes*> except;
};

/// Where the cover of this output must be 1, or 0.
Side side(const LogicFunction& function, int output, bool value);

/// These throw InputError if sizes disagree.
void check_shape(const LogicFunction& function);
void check_shape(const LogicFunction& function, const Cubes& cubes, const char* what);
/// Throws InputError if a point is both on and off.
void check_consistent(const LogicFunction& function, Deadline deadline);

class Specification {
 public:
  explicit Specification(const LogicFunction& function);

  [[nodiscard]] const LogicFunction& function() const { return function_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Points ones(int output) const { return ones_[output].points(); }
  [[nodiscard]] Points zeros(int output) const { return zeros_[output].points(); }

  /// Whether the cube meets no 0 of its outputs.
  bool allows(const Word* cube, Walk& walk) const;
  /// Throws Error unless the cover is right at each point that matters.
  void verify(const Cubes& cover, Deadline deadline) const;

 private:
  struct Lists {
    std::optional<TermList> within;
    TermList except;

    [[nodiscard]] Points points() const { return {{within}, {except}}; }
  };

  const LogicFunction& function_;
  Layout layout_;
  std::vector<Lists> ones_, zeros_;
};

}  // namespace roost::detail::logic
