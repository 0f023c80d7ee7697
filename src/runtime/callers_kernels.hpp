// What each back end does around kernels that the caller launches.
#pragma once

#include "runtime/context.hpp"

namespace roost::detail {

namespace cpu {
inline void* stream_of(Context& /*context*/) { return nullptr; }
inline void make_current(int /*index*/) {}
inline void await_launches(Context& /*context*/) {}
}  // namespace cpu

namespace gpu {
void* stream_of(Context& context);
/// For the calling thread, from now on.
void make_current(int index);
/// Waits for the stream. Throws DeviceError if a launch of this thread was refused, or if a kernel failed.
void await_launches(Context& context);
}  // namespace gpu

}  // namespace roost::detail
