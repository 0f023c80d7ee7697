#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>

namespace roost::bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// In [0, 1), by a hash that costs the peers next to nothing.
__host__ __device__ inline double uniform(std::uint64_t k, std::uint64_t stream) {
  std::uint64_t bits = (k + (stream << 40)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
  bits = (bits ^ bits >> 29) * 0xd6e8feb86659fd93;
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

/// An array in the GPU's memory.
template <class T>
class GpuArray : public std::span<T> {
 public:
  explicit GpuArray(std::size_t size) : std::span<T>(allocate(size), size) {}
  GpuArray(const GpuArray&) = delete;
  ~GpuArray() { cudaFree(this->data()); }

 private:
  static T* allocate(std::size_t size) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, size * sizeof(T)));
    return memory;
  }
};

}  // namespace roost::bench
