// Chooses how a GPU compares spectra, and launches the fused kernels.
#include "compare/fused_spectra.cuh"
#include "runtime/buffer.hpp"

namespace roost::detail::gpu {

namespace {

int most_shared_bytes() {
  int device = 0, bytes = 0;
  check(cudaGetDevice(&device), "finding the current GPU");
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), "describing the GPU");
  return bytes;
}

template <class T>
class FusedSpectra final : public SpectrumKernel {
 public:
  FusedSpectra(Context& context, const Framing& framing, Variant<T> variant)
      : context_(context),
        framing_{framing.length, framing.real},
        variant_(variant),
        window_(context, std::vector<T>(framing.window.begin(), framing.window.end())),
        roots_(context, roots_of_unity<T>(framing.transform_length(), framing.transform_length())),
        real_roots_(context, roots_of_unity<T>(framing.length, framing.halved() ? framing.bins() : 0)) {
    // The limit belongs to the kernel, which serves other lengths too.
    check(cudaFuncSetAttribute(variant.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_bytes()),
          "preparing the transform");
  }

  void run(const void* a, const void* b, int frames, const Threshold& threshold, std::uint8_t* out) override {
    const auto samples = [](const void* memory) { return static_cast<const Sample<T>*>(memory); };
    const Job<T> job{samples(a),
                     samples(b),
                     window_.data(),
                     samples(roots_.data()),
                     samples(real_roots_.data()),
                     frames,
                     framing_.transform_length(),
                     variant_.frames,
                     framing_.real,
                     variant_.radices,
                     stronger<T>(threshold),
                     out};
    variant_.kernel<<<divide_up(frames, variant_.frames), variant_.threads, variant_.shared_bytes,
                      native(context_).stream()>>>(job);
    check(cudaGetLastError(), "launching the transform");
  }

 private:
  Context& context_;
  Framing framing_;
  Variant<T> variant_;
  Buffer<T> window_;
  Buffer<Complex<T>> roots_, real_roots_;
};

template <class T>
std::unique_ptr<SpectrumKernel> best_kernel(Context& context, const Framing& framing) {
  for (const Variant<T>& variant : {register_variant<T>(framing), mixed_radix_variant<T>(framing)}) {
    if (variant.kernel && variant.shared_bytes <= most_shared_bytes())
      return std::make_unique<FusedSpectra<T>>(context, framing, variant);
  }
  return cufft_kernel(context, framing, sizeof(T) == 4);
}

}  // namespace

std::unique_ptr<SpectrumKernel> spectrum_kernel(Context& context, const Framing& framing, bool single) {
  return single ? best_kernel<float>(context, framing) : best_kernel<double>(context, framing);
}

}  // namespace roost::detail::gpu
