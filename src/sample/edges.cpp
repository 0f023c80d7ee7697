// What is computed from a list of edges.
#include "sample/generators.hpp"
#include "sample/kernel_arrays.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

Buffer<int> degrees_of(Context& context, int nodes, const int* source, const int* target, int count) {
  if (!on_gpu) {
    // One thread counts sooner than several that lock each sum, and contend for those of the hubs.
    auto degrees = Buffer<int>::zeros(context, nodes);
    int* degree = degrees.data();
    for (int e = 0; e < count; ++e) {
      ++degree[source[e]];
      ++degree[target[e]];
    }
    return degrees;
  }
  const auto sums = Buffer<unsigned long long>::zeros(context, nodes);
  unsigned long long* sum = sums.data();
  for_each(context, count, [=] ROOST_KERNEL(int e) {
    atomic_add(sum + source[e], 1);
    atomic_add(sum + target[e], 1);
  });
  return tabulate<int>(context, nodes, [=] ROOST_KERNEL(int i) { return static_cast<int>(sum[i]); });
}

Matrix laplacian_of(const Device& device, int nodes, const Edges& edges) {
  Context& context = *device.context();
  const int entries = static_cast<int>(edges.source.size());
  const int count = entries - nodes;
  int* source = edges.source.data();
  int* target = edges.target.data();
  const Buffer<int> degrees = degrees_of(context, nodes, source, target, count);
  const Buffer<double> values = tabulate<double>(context, entries, [=, degree = degrees.data()] ROOST_KERNEL(int p) {
    // Every entry goes into the lower triangle, as an edge may be repeated the other way round.
    const int row = p < count ? larger(source[p], target[p]) : p - count;
    target[p] = p < count ? smaller(source[p], target[p]) : row;
    source[p] = row;
    return p < count ? -1.0 : degree[row];
  });
  return Matrix(coo(nodes, std::span(source, entries), std::span(target, entries), std::span(values.data(), entries),
                    {.triangle = true}),
                device);
}

}  // namespace

GraphKernels graph_kernels() { return {attach, chung_lu_part, copy_indices, degrees_of, laplacian_of}; }

}  // namespace roost::detail::ROOST_BACKEND
