#include "runtime/cpu/context.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/host_loops.hpp"
#include "runtime/huge_pages.hpp"
#include "runtime/text.hpp"

namespace roost::detail::cpu {

namespace {

std::size_t rounded(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

std::size_t physical_memory() { return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

}  // namespace

void* CpuContext::take(std::size_t bytes) {
  if (bytes < huge_page / 2) return std::aligned_alloc(64, rounded(bytes, 64));
  const std::size_t size = rounded(bytes, huge_page);
  Block* best = nullptr;
  for (Block& block : blocks_) {
    const bool fits = !block.in_use && block.bytes >= size && block.bytes <= 2 * size;
    if (fits && (best == nullptr || block.bytes < best->bytes)) best = &block;
  }
  if (best != nullptr) {
    best->in_use = true;
    return best->memory;
  }
  const std::size_t physical = physical_memory();
  if (reserved_ + size > std::min(2 * (memory().peak + size), physical / 2)) trim();
  // The system would grant more than it has, and end the process on first use.
  if (reserved_ + size > physical) return nullptr;
  blocks_.reserve(blocks_.size() + 1);
  void* fresh = std::aligned_alloc(huge_page, size);
  if (fresh == nullptr) return nullptr;
  ask_for_huge_pages(fresh, size);
  blocks_.push_back({fresh, size, true});
  reserved_ += size;
  return fresh;
}

void CpuContext::give_back(void* memory, std::size_t bytes) noexcept {
  if (bytes < huge_page / 2) {
    std::free(memory);
  } else {
    std::ranges::find(blocks_, memory, &Block::memory)->in_use = false;
  }
}

void CpuContext::trim() {
  for (const Block& block : blocks_) {
    if (block.in_use) continue;
    std::free(block.memory);
    reserved_ -= block.bytes;
  }
  std::erase_if(blocks_, [](const Block& block) { return !block.in_use; });
}

void CpuContext::copy(void* to, const void* from, std::size_t bytes) {
  if (to != from) parallel_copy(to, from, bytes);
}

void CpuContext::fill(void* to, int byte, std::size_t bytes) {
  in_pieces(bytes,
            [=](std::size_t first, std::size_t count) { std::memset(static_cast<char*>(to) + first, byte, count); });
}

std::shared_ptr<Context> open(const DeviceOptions& options) {
  return std::make_shared<CpuContext>(options.memory_limit);
}

DeviceInfo describe() { return {"cpu", true, text(omp_get_max_threads(), " OpenMP threads"), physical_memory()}; }

}  // namespace roost::detail::cpu
