#include "runtime/cpu/context.hpp"

#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/text.hpp"

namespace roost::detail::cpu {

namespace {

constexpr std::size_t huge_page = 2 << 20;

std::size_t alignment(std::size_t bytes) { return bytes >= huge_page ? huge_page : 64; }
std::size_t rounded(std::size_t bytes) { return (bytes + alignment(bytes) - 1) / alignment(bytes) * alignment(bytes); }

std::size_t physical_memory() { return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

}  // namespace

void* CpuContext::take(std::size_t bytes) {
  const std::size_t size = rounded(bytes);
  for (Block& block : spare_) {
    if (block.bytes == size) return std::exchange(block, {}).memory;
  }
  // The system would grant more than it has, and end the process on first use.
  const std::size_t physical = physical_memory();
  if (reserved_ + size > physical / 2) trim();
  if (reserved_ + size > physical) return nullptr;
  void* memory = std::aligned_alloc(alignment(bytes), size);
  if (memory == nullptr) return nullptr;
  if (bytes >= huge_page) madvise(memory, size, MADV_HUGEPAGE);
  reserved_ += size;
  return memory;
}

void CpuContext::give_back(void* memory, std::size_t bytes) noexcept {
  Block block{memory, rounded(bytes)};
  if (bytes >= huge_page) std::swap(block, spare_[next_spare_++ % spare_.size()]);
  std::free(block.memory);
  reserved_ -= block.bytes;
}

void CpuContext::trim() {
  for (Block& block : spare_) {
    std::free(block.memory);
    reserved_ -= std::exchange(block, {}).bytes;
  }
}

void CpuContext::copy(void* to, const void* from, std::size_t bytes) {
  if (to != from) parallel_copy(to, from, bytes);
}

void CpuContext::fill(void* to, int byte, std::size_t bytes) {
  in_pieces(bytes, [=](std::size_t first, std::size_t count) { std::memset(static_cast<char*>(to) + first, byte, count); });
}

std::shared_ptr<Context> open(const DeviceOptions& options) {
  return std::make_shared<CpuContext>(options.memory_limit);
}

DeviceInfo describe() { return {"cpu", true, text(omp_get_max_threads(), " OpenMP threads"), physical_memory()}; }

}  // namespace roost::detail::cpu
