#include "runtime/callers_kernels.hpp"

#include "runtime/cuda/context.hpp"

namespace roost::detail::gpu {

void* stream_of(Context& context) { return native(context).stream(); }

void make_current(int index) { check(cudaSetDevice(index), "selecting the GPU"); }

void await_launches(Context& context) {
  check(cudaGetLastError(), "launching a kernel");
  context.synchronize();
}

}  // namespace roost::detail::gpu
