#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace roost::detail {

inline constexpr std::size_t huge_page = 2 << 20;

/// Asks for huge pages within fresh memory, which then faults in several times as fast. Returns the part asked for.
inline std::span<char> ask_for_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) == nullptr) return {};
  const std::span whole(static_cast<char*>(memory), bytes / huge_page * huge_page);
  madvise(whole.data(), whole.size(), MADV_HUGEPAGE);
  return whole;
}

template <class T>
void reserve_huge(std::vector<T>& items, std::size_t size) {
  items.reserve(size);
  ask_for_huge_pages(items.data(), size * sizeof(T));
}

template <class T>
std::vector<T> huge_vector(std::size_t size) {
  std::vector<T> items;
  reserve_huge(items, size);
  items.resize(size);
  return items;
}

}  // namespace roost::detail
