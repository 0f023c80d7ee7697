#include <thrust/binary_search.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>

#include "by_thrust.hpp"
#include "inputs.cuh"

namespace roost::bench {

namespace {

/// Keeps the largest block that was asked for, so that no timing includes cudaMalloc.
struct Pool {
  using value_type = char;
  char* memory = nullptr;
  std::ptrdiff_t size = 0;

  char* allocate(std::ptrdiff_t bytes) {
    if (bytes > size) {
      cudaFree(memory);
      check(cudaMalloc(&memory, size = bytes));
    }
    return memory;
  }
  void deallocate(char*, std::size_t) {}
};

auto policy() {
  static Pool pool;
  return thrust::cuda::par_nosync(pool);
}

struct Point {
  const double* total;
  __host__ __device__ double operator()(int k) const { return uniform(k, 7) * *total; }
};

}  // namespace

void sort_by_thrust(std::span<int> keys) { thrust::sort(policy(), keys.data(), keys.data() + keys.size()); }

void search_by_thrust(std::span<const int> keys, std::span<const int> queries, std::span<int> out) {
  thrust::lower_bound(policy(), keys.data(), keys.data() + keys.size(), queries.data(), queries.data() + queries.size(),
                      out.data());
}

void draw_by_thrust(std::span<const double> weights, std::span<double> sums, std::span<int> out) {
  thrust::inclusive_scan(policy(), weights.data(), weights.data() + weights.size(), sums.data());
  const auto points = thrust::make_transform_iterator(thrust::counting_iterator(0), Point{&sums.back()});
  thrust::upper_bound(policy(), sums.data(), sums.data() + sums.size(), points, points + out.size(), out.data());
}

void set_by_thrust(std::span<double> weights, std::span<const int> items, std::span<const double> values) {
  thrust::scatter(policy(), values.data(), values.data() + values.size(), items.data(), weights.data());
}

void shuffle_by_thrust(std::span<const double> weights, std::span<float> clocks, std::span<int> items) {
  thrust::for_each_n(policy(), thrust::counting_iterator(0), weights.size(), [=] __device__(int i) {
    clocks[i] = -logf(1 - uniform(i, 8)) / static_cast<float>(weights[i]);
    items[i] = i;
  });
  thrust::sort_by_key(policy(), clocks.data(), clocks.data() + clocks.size(), items.data());
}

}  // namespace roost::bench
