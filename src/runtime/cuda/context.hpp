#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <memory>
#include <type_traits>

#include "runtime/context.hpp"
#include "runtime/portable.hpp"

namespace roost::detail::gpu {

/// Throws DeviceError, or MemoryError, if a CUDA call failed.
void check(cudaError_t status, const char* doing);

/// Owns a CUDA handle.
template <class Handle, auto Destroy>
struct HandleDeleter {
  void operator()(Handle handle) const { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, HandleDeleter<Handle, Destroy>>;
using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;
using PinnedMemory = Owned<void*, cudaFreeHost>;

OwnedEvent make_event();
PinnedMemory make_pinned(std::size_t bytes);

/// The attributes of one of Roost's kernels on the current GPU; it fails if this build has no code for that GPU.
cudaError_t kernel_attributes(cudaFuncAttributes& attributes);

/// Moves pageable memory through a ring of pinned chunks: all threads copy one chunk while the bus carries another.
class Staging {
 public:
  static constexpr std::size_t chunk_bytes = 8 << 20;

  /// Lends the next chunk to `use`, which fills it and starts copies from it on the stream.
  void lend(const std::function<void(char*)>& use, cudaStream_t stream);
  void upload(char* to, const char* from, std::size_t bytes, cudaStream_t stream);
  void download(char* to, const char* from, std::size_t bytes, cudaStream_t stream);

 private:
  static constexpr std::size_t chunks = 4;
  /// The chunk for this turn, once the bus has finished with it.
  char* await(std::size_t turn);
  void send(std::size_t turn, void* to, const void* from, std::size_t bytes, cudaStream_t stream);

  std::array<PinnedMemory, chunks> memory_;
  std::array<OwnedEvent, chunks> done_;
  std::size_t turn_ = 0;
};

/// The most blocks that a reduction has.
inline constexpr int max_blocks = 8192;

class GpuContext final : public Context {
 public:
  /// The GPU must be the current one.
  GpuContext(int index, const DeviceOptions& options);

  [[nodiscard]] bool is_gpu() const override { return true; }
  [[nodiscard]] std::string name() const override;
  void trim() override;
  [[nodiscard]] bool is_resident(const void* memory) const override;
  [[nodiscard]] bool is_on_host(const void* memory) const override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void fill(void* to, int byte, std::size_t bytes) override;
  void synchronize() override;
  double* mailbox() override { return static_cast<double*>(mailbox_.get()); }
  unsigned* flags() override { return reinterpret_cast<unsigned*>(partials() + max_blocks * max_sums); }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  Staging& staging() { return staging_; }
  /// Where the blocks of a reduction leave their sums.
  [[nodiscard]] double* partials() const { return static_cast<double*>(scratch_.get()); }
  [[nodiscard]] int multiprocessors() const { return multiprocessors_; }
  /// Whether a kernel may be scheduled while the one before it still runs (programmatic dependent launch).
  [[nodiscard]] bool overlaps_launches() const { return overlaps_launches_; }
  /// Alternates. A kernel that sweeps against the direction of the one before starts on data that is still in L2.
  bool next_direction() { return backwards_ = !backwards_; }

  /// Between these, kernels go into a graph. The caller's stream is never captured.
  void begin_capture();
  cudaGraph_t end_capture() noexcept;

 private:
  void* take(std::size_t bytes) override;
  void give_back(void* memory, std::size_t bytes) noexcept override;
  [[nodiscard]] std::size_t reserved() const override;
  int enter() override;
  void leave(int entered) noexcept override;

  int index_, multiprocessors_ = 0;
  bool overlaps_launches_ = false, backwards_ = false;
  OwnedStream own_stream_;
  cudaStream_t stream_ = nullptr, work_stream_ = nullptr;
  OwnedEvent callers_work_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  Owned<void*, cudaFree> scratch_;
  PinnedMemory mailbox_;
  Staging staging_;
};

inline GpuContext& native(Context& context) { return static_cast<GpuContext&>(context); }

}  // namespace roost::detail::gpu
