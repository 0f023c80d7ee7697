#include "runtime/host_loops.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <exception>
#include <mutex>

#include "roost/kernel.hpp"
#include "runtime/cpu/threads.hpp"
#include "runtime/huge_pages.hpp"

namespace roost::detail {

namespace {

template <class F>
void share_range(std::size_t n, std::size_t block, cpu::Handout handout, const F& f) {
  block = std::max<std::size_t>(block, n / INT_MAX + 1);
  cpu::for_each_task(static_cast<int>((n + block - 1) / block), handout,
                     [&](std::size_t k, int /*thread*/) { f(k * block, std::min(n, (k + 1) * block)); });
}

}  // namespace

void in_blocks(std::size_t n, std::size_t block, const std::function<void(std::size_t, std::size_t)>& f) {
  std::mutex mutex;
  std::size_t first_failed = n;
  std::exception_ptr failure;
  share_range(n, block, cpu::Handout::singly, [&](std::size_t begin, std::size_t end) {
    try {
      f(begin, end);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (begin > first_failed) return;
      first_failed = begin;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void in_pieces(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& f) {
  constexpr std::size_t piece = 32 << 10;
  share_range(bytes, bytes <= 8 * piece ? 8 * piece : piece, cpu::Handout::in_runs,
              [&](std::size_t first, std::size_t end) { f(first, end - first); });
}

void parallel_copy(void* to, const void* from, std::size_t bytes) {
  in_pieces(bytes, [=](std::size_t first, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, count);
  });
}

void touch_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  const std::span<char> pages = ask_for_huge_pages(memory, bytes);
  in_blocks(pages.size(), huge_page, [=](std::size_t at, std::size_t end) {
    for (; at < end; at += page) static_cast<volatile char*>(pages.data())[at] = 0;
  });
}

}  // namespace roost::detail
