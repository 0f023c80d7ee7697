// CUB's algorithms behind plain functions, as its headers are slow to compile.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "runtime/backend.hpp"

namespace roost::detail::gpu {

namespace {

/// Calls a CUB algorithm twice, as it wants: for the size of its scratch memory, then for the work.
template <class F>
void with_scratch(Context& context, const char* doing, F algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), doing);
  const Buffer<char> scratch(context, bytes + 1);
  check(algorithm(scratch.data(), bytes), doing);
}

__global__ void empty_kernel() {}

}  // namespace

cudaError_t kernel_attributes(cudaFuncAttributes& attributes) {
  return cudaFuncGetAttributes(&attributes, empty_kernel);
}

void exclusive_scan(Context& context, int* counts, int n) {
  context.fill(counts + n, 0, sizeof(int));
  with_scratch(context, "scanning", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, counts, n + 1, native(context).stream());
  });
}

void sort_pairs(Context& context, Buffer<int>& keys, Buffer<int>& values, int largest_key) {
  const int n = static_cast<int>(keys.size());
  const int bits = std::bit_width(static_cast<unsigned>(largest_key));
  if (n < 2 || bits == 0) return;
  Buffer<int> other_keys(context, n);
  Buffer<int> other_values(context, n);
  cub::DoubleBuffer<int> key(keys.data(), other_keys.data());
  cub::DoubleBuffer<int> value(values.data(), other_values.data());
  with_scratch(context, "sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key, value, n, 0, bits, native(context).stream());
  });
  if (key.Current() != keys.data()) keys.swap(other_keys);
  if (value.Current() != values.data()) values.swap(other_values);
}

}  // namespace roost::detail::gpu
