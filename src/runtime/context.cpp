#include "runtime/context.hpp"

#include <algorithm>
#include <cstring>

#include "roost/error.hpp"
#include "runtime/cpu/threads.hpp"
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

void parallel_copy(void* to, const void* from, std::size_t bytes) {
  in_pieces(bytes, [=](std::size_t first, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, count);
  });
}

void in_pieces(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& f) {
  constexpr std::size_t piece = 32 << 10;
  if (bytes == 0) return;
  if (bytes <= 8 * piece || !cpu::threads_pay()) return f(0, bytes);
  // Not static, as one slow thread would hold up the bus.
#pragma omp parallel for schedule(dynamic, 2)
  for (std::size_t first = 0; first < bytes; first += piece) f(first, std::min(piece, bytes - first));
}

}  // namespace roost::detail
