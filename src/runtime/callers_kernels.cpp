#include "runtime/callers_kernels.hpp"

#include "roost/kernel.hpp"

namespace roost::detail {

void launch_on(const Device& device, const std::function<void()>& launch) {
  Context& context = *device.context();
  const Call call(context);
  launch();
  ROOST_DISPATCH(context, await_launches(context));
}

}  // namespace roost::detail
