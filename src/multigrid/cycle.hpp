// One multigrid cycle, in single precision and the hierarchy's own order and unit.
//
// A right-hand side b is held as u = S b, with S the smoother's diagonal. The first sweep from zero is then a multiple
// of u, so it is never stored.
#pragma once

#include "multigrid/hierarchy.hpp"
#include "ranks/vectors.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Gives the cycle's vectors room for K right-hand sides. Their contents are lost if they grow.
void reserve_width(Context& context, Hierarchy& hierarchy, int K);

template <int K>
Pack<K>* packs(const Buffer<float>& buffer) {
  return reinterpret_cast<Pack<K>*>(buffer.data());
}

/// The product z · S⁻¹ u that conjugate gradients need, in the device's memory.
template <int K>
struct Dot {
  Sums<K> value;
  Pack<K> growth;  ///< its ratio to the one before
};

/// z ≈ A⁻¹ S⁻¹ u. With `dot`, it also updates that. `z` may be the finest level's y, but not its x.
template <int K>
void cycle(Context& context, Hierarchy& hierarchy, const Pack<K>* u, Pack<K>* z, Dot<K>* dot);

}  // namespace roost::detail::ROOST_BACKEND
