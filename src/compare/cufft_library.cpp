#include "compare/cufft_library.hpp"

#include <cufftXt.h>
#include <dlfcn.h>

#include "roost/error.hpp"
#include "runtime/cuda/context.hpp"
#include "runtime/text.hpp"

namespace roost::detail::gpu {

namespace {

void* open_library() {
  const std::string file = text("libcufft.so.", CUFFT_VER_MAJOR);
  for (const std::string& path : {file, ROOST_CUDA_LIBRARY_DIR "/" + file}) {
    if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
  }
  throw DeviceError(text("frames of this length need cuFFT on a GPU, but ", file,
                         " cannot be loaded; put its folder in LD_LIBRARY_PATH, or use the CPU"));
}

void* find(const char* symbol) {
  static void* const library = open_library();
  void* function = dlsym(library, symbol);
  if (function == nullptr) throw DeviceError(text("the installed cuFFT has no ", symbol));
  return function;
}

void check_cufft(cufftResult status, const char* function) {
  if (status == CUFFT_ALLOC_FAILED) throw MemoryError(text("out of memory in ", function));
  if (status != CUFFT_SUCCESS) throw DeviceError(text(function, " failed with cuFFT's error ", status));
}

#define ROOST_CUFFT(function, ...) \
  check_cufft(reinterpret_cast<decltype(&(function))>(find(#function))(__VA_ARGS__), #function)

void destroy(cufftHandle handle) noexcept { reinterpret_cast<decltype(&cufftDestroy)>(find("cufftDestroy"))(handle); }

}  // namespace

CufftPlan::CufftPlan(Context& context, int length, int frames, bool real, bool single) : frames_(frames) {
  const cudaDataType complex_type = single ? CUDA_C_32F : CUDA_C_64F, real_type = single ? CUDA_R_32F : CUDA_R_64F;
  long long size = length;
  ROOST_CUFFT(cufftCreate, &handle_);
  try {
    ROOST_CUFFT(cufftSetAutoAllocation, handle_, 0);
    ROOST_CUFFT(cufftXtMakePlanMany, handle_, 1, &size, nullptr, 1, 0, real ? real_type : complex_type, nullptr, 1, 0,
                complex_type, frames, &work_bytes_, complex_type);
    ROOST_CUFFT(cufftSetStream, handle_, native(context).stream());
  } catch (...) {
    destroy(handle_);
    throw;
  }
}

CufftPlan::~CufftPlan() { destroy(handle_); }

void CufftPlan::run(const void* signal, void* spectrum, void* work) const {
  if (work_bytes_ > 0) ROOST_CUFFT(cufftSetWorkArea, handle_, work);
  ROOST_CUFFT(cufftXtExec, handle_, const_cast<void*>(signal), spectrum, CUFFT_FORWARD);
}

}  // namespace roost::detail::gpu
