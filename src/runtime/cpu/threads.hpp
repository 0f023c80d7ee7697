// The host's threads: how many a loop may take, and how it is spread over them.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>

#include "runtime/portable.hpp"

namespace roost::detail::cpu {

/// While it lives, the calling thread's loops take at most so many threads.
class ThreadLimit {
 public:
  static constexpr int none = INT_MAX;

  explicit ThreadLimit(int most);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  int before_;
};

/// False for a while after threads have cost the calling one more time than they saved.
bool threads_pay();

/// task(work, k) for each k below `count`. It must not throw.
void share_tasks(int count, void (*task)(const void*, int), const void* work);

/// f(block, begin, end) over [0, n) in blocks of a fixed size.
template <class F>
void for_each_block(int n, int block_size, F f) {
  const auto work = [&](int block) {
    f(block, block * block_size, static_cast<int>(std::min<std::int64_t>(n, std::int64_t{block + 1} * block_size)));
  };
  share_tasks(
      divide_up(n, block_size), [](const void* erased, int k) { (*static_cast<decltype(&work)>(erased))(k); }, &work);
}

}  // namespace roost::detail::cpu
