#include "runtime/context.hpp"

#include <algorithm>

#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost::detail {

void* Context::allocate(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  poll();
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

}  // namespace roost::detail
