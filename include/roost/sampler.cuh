// Weighted draws inside the caller's own kernels. A host compiler takes this header too, for work on the CPU.
#pragma once

#ifdef __CUDACC__
#include <curand_kernel.h>
#endif

#include "roost/tree_descent.hpp"

namespace roost {

namespace detail {
std::uint64_t bits_of_draw(std::uint64_t seed, std::uint64_t draw);
}

/// The item that 64 uniformly random bits choose, for kernels with a generator of their own.
ROOST_HOST_DEVICE inline int item_for(const SamplerView& sampler, std::uint64_t bits) {
  const detail::TreeView& tree = sampler.tree;
  const double point = detail::unit_interval(bits) * tree.total;
  auto descent = detail::Descent::from_root(tree);
  for (int level = tree.depth - 1; level >= 0; --level) descent.step(tree, level, point);
  return descent.node;
}

/// Draw k of those that Sampler::view set aside. It is what Sampler::draw would have given in that place.
ROOST_HOST_DEVICE inline int draw(const SamplerView& sampler, std::uint64_t k) {
  const std::uint64_t number = sampler.first_draw + k;
#ifdef __CUDA_ARCH__
  // cuRAND's Philox is the library's generator, and comes with every CUDA toolkit.
  const uint4 words =
      curand_Philox4x32_10(make_uint4(number >> 1, number >> 33, 0, 0), make_uint2(sampler.seed, sampler.seed >> 32));
  return item_for(sampler,
                  number & 1 ? std::uint64_t{words.z} << 32 | words.w : std::uint64_t{words.x} << 32 | words.y);
#else
  return item_for(sampler, detail::bits_of_draw(sampler.seed, number));
#endif
}

}  // namespace roost
