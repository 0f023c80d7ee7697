#include "runtime/context.hpp"

#include <algorithm>
#include <cstring>

#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost::detail {

void* Context::allocate(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const bool over_limit = memory_limit_ != 0 && use_.held + bytes > memory_limit_;
  void* memory = over_limit ? nullptr : take(bytes);
  if (memory == nullptr) {
    throw MemoryError(text("out of memory on ", name(), ": ", bytes, " more bytes are needed, with ", use_.held,
                           " held", over_limit ? text(" and a memory_limit of ", memory_limit_) : ""));
  }
  use_.held += bytes;
  use_.peak = std::max(use_.peak, use_.held);
  ++use_.allocations;
  return memory;
}

void Context::release(void* memory, std::size_t bytes) noexcept {
  const std::lock_guard lock(mutex_);
  give_back(memory, bytes);
  use_.held -= bytes;
}

MemoryUse Context::memory() {
  const std::lock_guard lock(mutex_);
  MemoryUse use = use_;
  use.reserved = std::max(reserved(), use.held);
  return use;
}

void parallel_copy(void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t piece = 32 << 10;
#pragma omp parallel for schedule(static) if (bytes > 8 * piece)
  for (std::size_t at = 0; at < bytes; at += piece) {
    std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, std::min(piece, bytes - at));
  }
}

}  // namespace roost::detail
