// cuFFT, loaded when a plan is first made, so that programs start on machines without it.
#pragma once

#include "runtime/context.hpp"

namespace roost::detail::gpu {

/// Forward transforms of frames that follow one another, on the context's stream.
class CufftPlan {
 public:
  /// Throws DeviceError if cuFFT is not installed.
  CufftPlan(Context& context, int length, int frames, bool real, bool single);
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan();

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] std::size_t work_bytes() const { return work_bytes_; }
  /// Leaves the signal as it is.
  void run(const void* signal, void* spectrum, void* work) const;

 private:
  int handle_ = 0, frames_;
  std::size_t work_bytes_ = 0;
};

}  // namespace roost::detail::gpu
