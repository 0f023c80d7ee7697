// The memory behind AmgX's vectors, and the caller's arrays, which may be on the host or the GPU in any mode.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "roost/device.hpp"
#include "runtime/huge_pages.hpp"

namespace roost::amgx {

/// Zeros, where the device works.
std::shared_ptr<void> allocate(const Device& device, std::size_t bytes);
void clear(const Device& device, void* memory, std::size_t bytes);
/// Between any two kinds of memory. It has finished when it returns.
void copy(void* to, const void* from, std::size_t bytes);
bool is_on_gpu(const void* memory);

/// These do nothing where there is no GPU.
void pin(void* memory, std::size_t bytes);
void unpin(void* memory);

template <class T>
std::vector<T> to_host(const T* items, std::size_t count) {
  std::vector<T> result;
  detail::reserve_huge(result, count);
  if (is_on_gpu(items)) {
    result.resize(count);
    copy(result.data(), items, count * sizeof(T));
  } else {
    result.assign(items, items + count);
  }
  return result;
}

}  // namespace roost::amgx
