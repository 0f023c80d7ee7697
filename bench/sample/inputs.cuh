#pragma once

#include <cstdint>
#include <span>

#include "workloads/placed.hpp"

namespace roost::bench {

using workloads::check;

/// In [0, 1), by a hash that costs the peers next to nothing.
__host__ __device__ inline double uniform(std::uint64_t k, std::uint64_t stream) {
  std::uint64_t bits = (k + (stream << 40)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
  bits = (bits ^ bits >> 29) * 0xd6e8feb86659fd93;
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

/// A span of the GPU's memory that owns it.
template <class T>
struct GpuArray : private workloads::Placed<T>, std::span<T> {
  explicit GpuArray(std::size_t size)
      : workloads::Placed<T>(size, workloads::Memory::device), std::span<T>(workloads::Placed<T>::span()) {}
  using std::span<T>::data;
};

}  // namespace roost::bench
