#include "runtime/callers_kernels.hpp"

#include <algorithm>
#include <exception>

#include "roost/kernel.hpp"

namespace roost::detail {

void in_blocks(std::size_t n, std::size_t block, const std::function<void(std::size_t, std::size_t)>& f) {
  const std::size_t blocks = (n + block - 1) / block;
  std::size_t first_failed = blocks;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (blocks > 1)
  for (std::size_t k = 0; k < blocks; ++k) {
    try {
      f(k * block, std::min(n, (k + 1) * block));
    } catch (...) {
#pragma omp critical(roost_failed_block)
      if (k < first_failed) {
        first_failed = k;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void launch_on(const Device& device, const std::function<void()>& launch) {
  Context& context = *device.context();
  const Call call(context);
  launch();
  ROOST_DISPATCH(context, await_launches(context));
}

}  // namespace roost::detail
