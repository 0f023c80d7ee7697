// How threads of a GPU share a pass.
#pragma once

#include "circle/batch.hpp"
#include "runtime/cuda/launch.cuh"

namespace roost::detail::gpu {

/// Points that a thread asks for before it uses the first.
inline constexpr int points_in_flight = 4;

/// Adds the points index(k), index(k + step), ... below `size` to a tally, as many as can be in flight.
template <int D, class Pass, class Index>
__device__ __forceinline__ void add_some(typename Pass::Tally& tally, const circle::PointView& points, int k, int step,
                                         int size, const Index& index, const circle::Sight<D>& sight, bool gated,
                                         const Pass& pass) {
  circle::Point<D> some[points_in_flight];
  const auto each = [&](const auto& load) {
    ROOST_UNROLL
    for (int j = 0; j < points_in_flight; ++j) load(some[j], index(smaller(k + j * step, size - 1)));
  };
  if (D == 2 && points.wide && points.stride == 2 && reinterpret_cast<std::uintptr_t>(points.coordinate[0]) % 16 == 0) {
    // Small teams read far apart, and wait for the L1 cache to serve each load; this halves the loads.
    each([&](circle::Point<D>& point, std::int64_t i) {
      point = {static_cast<const circle::Vector<D>*>(points.coordinate[0])[i], 1};
    });
  } else if (points.wide) {
    each([&](circle::Point<D>& point, std::int64_t i) { point = {points.position_as<D, double>(i), 1}; });
  } else {
    each([&](circle::Point<D>& point, std::int64_t i) { point = {points.position_as<D, float>(i), 1}; });
  }
  if (!points.weight && !gated && k + (points_in_flight - 1) * step < size) {
    // The usual case, in which the weights compile away.
    ROOST_UNROLL
    for (const circle::Point<D>& point : some) pass.add(tally, sight.see({point.at, 1}, false));
    return;
  }
  each([&](circle::Point<D>& point, std::int64_t i) { point.weight = points.weight_of(i); });
  ROOST_UNROLL
  for (int j = 0; j < points_in_flight; ++j) {
    if (k + j * step < size) pass.add(tally, sight.see(some[j], gated));
  }
}

/// Gives each of `threads` neighbours the tally of all. They are a power of two up to a warp, or the whole block.
template <class Pass>
__device__ __forceinline__ typename Pass::Tally merge_among(int threads, typename Pass::Tally tally) {
  using Tally = typename Pass::Tally;
  const unsigned mask = Team(smaller(threads, warp_size)).mask;
  const auto merge_lanes = [&](int lanes) {
#pragma unroll 1
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      tally = Pass::merge(tally, Tally::each([&](int k) { return __shfl_xor_sync(mask, tally[k], distance); }));
    }
  };
  merge_lanes(smaller(threads, warp_size));
  if (threads <= warp_size) return tally;
  __shared__ Tally of_warp[block_warps];
  __syncthreads();
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = tally;
  __syncthreads();
  tally = of_warp[threadIdx.x % block_warps];
  merge_lanes(block_warps);
  return tally;
}

}  // namespace roost::detail::gpu
