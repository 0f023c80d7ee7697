#include "runtime/cuda/context.hpp"

#include <cstdint>
#include <cstring>
#include <limits>

#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost::detail::gpu {

namespace {

constexpr std::size_t partial_doubles = std::size_t{max_blocks} * max_sums;
/// The mailbox holds a reduction's sums and, after them, small copies to the host.
constexpr std::size_t small_copy = 1024;
/// Below this the driver's own staging is as fast.
constexpr std::size_t staged_copy = 128 << 10;

cudaPointerAttributes attributes_of(const void* memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "finding out where an array is");
  return attributes;
}

/// Makes a GPU the current one for a while.
class CurrentDevice {
 public:
  explicit CurrentDevice(int index) noexcept : index_(index) {
    if (cudaGetDevice(&before_) == cudaSuccess && before_ != index) cudaSetDevice(index);
  }
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice() {
    if (before_ != index_) cudaSetDevice(before_);
  }

 private:
  int index_, before_ = 0;
};

/// Why there is no GPU at all; empty if there is one.
std::string count_gpus(int& count) {
  count = 0;  // Without a driver the call leaves it unwritten.
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return "";
  cudaGetLastError();
  if (status == cudaErrorInsufficientDriver) {
    return text("no NVIDIA driver was found, or it is too old for CUDA ", CUDART_VERSION / 1000);
  }
  return text("no GPU was found: ", cudaGetErrorString(status));
}

DeviceInfo describe_gpu(int index) {
  DeviceInfo info{text("cuda:", index)};
  cudaDeviceProp properties{};
  const cudaError_t status = cudaGetDeviceProperties(&properties, index);
  if (status != cudaSuccess) {
    cudaGetLastError();
    info.description = cudaGetErrorString(status);
    return info;
  }
  info.usable = properties.memoryPoolsSupported != 0;
  info.description = text(static_cast<const char*>(properties.name), ", compute capability ", properties.major, ".",
                          properties.minor, info.usable ? "" : ", without the memory pools that Roost needs");
  info.memory = properties.totalGlobalMem;
  return info;
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears an error that is not sticky, so that the device stays usable.
  const std::string message = text("CUDA failed while ", doing, ": ", cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw MemoryError(message);
  throw DeviceError(message);
}

OwnedEvent make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  return OwnedEvent(event);
}

PinnedMemory make_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "pinning host memory");
  return PinnedMemory(memory);
}

GpuContext::GpuContext(int index, const DeviceOptions& options) : Context(options.memory_limit), index_(index) {
  cudaFuncAttributes kernel{};
  check(kernel_attributes(kernel), "loading Roost's kernels (is this GPU among CMAKE_CUDA_ARCHITECTURES?)");
  overlaps_launches_ = kernel.ptxVersion >= 90;
  check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, index), "describing the GPU");

  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "making a stream");
  own_stream_.reset(stream_);
  if (options.stream != nullptr) {
    stream_ = static_cast<cudaStream_t>(options.stream);
  } else {
    callers_work_ = make_event();
  }
  work_stream_ = stream_;

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, index};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "making a memory pool");
  pool_.reset(pool);
  std::uint64_t keep_all = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all), "making a memory pool");

  void* scratch = nullptr;
  check(cudaMalloc(&scratch, partial_doubles * sizeof(double) + 256), "allocating scratch memory");
  scratch_.reset(scratch);
  mailbox_ = make_pinned(max_sums * sizeof(double) + small_copy);
}

std::string GpuContext::name() const { return text("cuda:", index_); }

void* GpuContext::take(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream_);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status, "allocating memory");
  return memory;
}

void GpuContext::give_back(void* memory, std::size_t /*bytes*/) noexcept {
  const CurrentDevice current(index_);
  cudaFreeAsync(memory, work_stream_);
}

std::size_t GpuContext::reserved() const {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrReservedMemCurrent, &bytes), "asking the memory pool");
  return bytes;
}

void GpuContext::trim() {
  synchronize();
  check(cudaMemPoolTrimTo(pool_.get(), 0), "trimming the memory pool");
}

bool GpuContext::is_resident(const void* memory) const {
  const cudaPointerAttributes attributes = attributes_of(memory);
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == index_);
}

bool GpuContext::is_on_host(const void* memory) const {
  const cudaMemoryType type = attributes_of(memory).type;
  return type == cudaMemoryTypeUnregistered || type == cudaMemoryTypeHost;
}

void GpuContext::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0 || to == from) return;
  const cudaMemoryType source = attributes_of(from).type;
  const cudaMemoryType target = attributes_of(to).type;
  if (bytes >= staged_copy && source == cudaMemoryTypeUnregistered && target == cudaMemoryTypeDevice) {
    staging_.upload(static_cast<char*>(to), static_cast<const char*>(from), bytes, stream_);
  } else if (bytes >= staged_copy && source == cudaMemoryTypeDevice && target == cudaMemoryTypeUnregistered) {
    staging_.download(static_cast<char*>(to), static_cast<const char*>(from), bytes, stream_);
  } else {
    void* landing = bytes <= small_copy && target == cudaMemoryTypeUnregistered ? mailbox() + max_sums : to;
    check(cudaMemcpyAsync(landing, from, bytes, cudaMemcpyDefault, stream_), "copying");
    if (target != cudaMemoryTypeDevice) synchronize();
    if (landing != to) std::memcpy(to, landing, bytes);
  }
}

void GpuContext::fill(void* to, int byte, std::size_t bytes) {
  check(cudaMemsetAsync(to, byte, bytes, stream_), "filling memory");
}

void GpuContext::synchronize() { check(cudaStreamSynchronize(stream_), "running kernels"); }

int GpuContext::enter() {
  int before = 0;
  check(cudaGetDevice(&before), "finding the current GPU");
  check(cudaSetDevice(index_), "selecting the GPU");
  if (callers_work_) {
    // An event in the legacy stream also waits for per-thread default streams.
    check(cudaEventRecord(callers_work_.get(), cudaStreamLegacy), "ordering after the default stream");
    check(cudaStreamWaitEvent(stream_, callers_work_.get()), "ordering after the default stream");
  }
  backwards_ = false;
  return before;
}

void GpuContext::leave(int entered) noexcept {
  cudaStreamSynchronize(stream_);
  if (entered != index_) cudaSetDevice(entered);
}

void GpuContext::begin_capture() {
  check(cudaStreamBeginCapture(own_stream_.get(), cudaStreamCaptureModeThreadLocal), "recording a graph");
  stream_ = own_stream_.get();
}

cudaGraph_t GpuContext::end_capture() noexcept {
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(stream_, &graph);
  stream_ = work_stream_;
  return graph;
}

std::shared_ptr<Context> open(int index, const DeviceOptions& options) {
  int count = 0;
  const std::string why_not = count_gpus(count);
  if (!why_not.empty()) throw DeviceError(text("cuda:", index, " cannot be used: ", why_not));
  if (index < 0 || index >= count) {
    throw DeviceError(text("there is no cuda:", index, "; the GPUs are cuda:0 to cuda:", count - 1));
  }
  const CurrentDevice current(index);
  check(cudaSetDevice(index), "selecting the GPU");
  return std::make_shared<GpuContext>(index, options);
}

std::vector<DeviceInfo> describe() {
  int count = 0;
  const std::string why_not = count_gpus(count);
  if (!why_not.empty()) return {{"cuda", false, why_not, 0}};
  std::vector<DeviceInfo> gpus(count);
  for (int index = 0; index < count; ++index) gpus[index] = describe_gpu(index);
  return gpus;
}

}  // namespace roost::detail::gpu
