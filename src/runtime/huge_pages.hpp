#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <span>

namespace roost::detail {

inline constexpr std::size_t huge_page = 2 << 20;

/// Asks for huge pages within fresh memory, which then faults in several times as fast. Returns the part asked for.
inline std::span<char> ask_for_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) == nullptr) return {};
  const std::span whole(static_cast<char*>(memory), bytes / huge_page * huge_page);
  madvise(whole.data(), whole.size(), MADV_HUGEPAGE);
  return whole;
}

}  // namespace roost::detail
