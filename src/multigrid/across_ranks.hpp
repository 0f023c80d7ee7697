// What the build and the refresh of a level do beyond one device. Aggregates stay within a rank, but P is smoothed
// across the borders, so a rank needs its ghosts' rows of P.
#pragma once

#include "multigrid/hierarchy.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Numbers a level's aggregates while it is coarsened. Each step learns of more ghosts, and renumbers the transfer.
class CoarseUnknowns {
 public:
  /// With the level's `aggregate` set for its own rows. It sets the ghosts'.
  CoarseUnknowns(Context& context, Level& level, int own_aggregates);

  [[nodiscard]] int size() const { return unknowns_.size(); }
  [[nodiscard]] OwnRows own() const { return {unknowns_.below(), unknowns_.owned(), unknowns_.total(), nullptr}; }
  /// With P's columns chosen for the level's own rows. It sets the ghosts'.
  void share_columns();
  /// Turns the own rows of R A P into the next level's part.
  Csr extend(const Csr& coarse);

  // Public, as nvcc allows no kernels in private functions.
  void share_slots(int first, int end);
  void move_to(Unknowns wider);

 private:
  Context& context_;
  Level& level_;
  Unknowns unknowns_;
};

/// Gives ghosts their owners' weights. Those that change are `reweighed`, and inserted into the level's `arrived`.
void share_weights(Context& context, const Level& level, const Buffer<Weights>& rows);

/// The own rows that are linked to a ghost.
Buffer<int> border_rows(Context& context, const Level& level);

}  // namespace roost::detail::ROOST_BACKEND
