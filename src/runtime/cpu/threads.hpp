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

enum class Handout : std::uint8_t {
  singly,   ///< for tasks of uneven length
  in_runs,  ///< for like tasks, which gain from following each other through memory
};

/// task(work, k, thread) for each k below `count`, with `thread` below OpenMP's most. Tasks start in
/// order, and must not throw.
void share_tasks(int count, Handout handout, void (*task)(const void*, int, int), const void* work);

/// f(k, thread) for each k below `count`.
template <class F>
void for_each_task(int count, Handout handout, const F& f) {
  share_tasks(
      count, handout, [](const void* erased, int k, int thread) { (*static_cast<const F*>(erased))(k, thread); }, &f);
}

/// f(block, begin, end) over [0, n) in blocks of a fixed size.
template <class F>
void for_each_block(int n, int block_size, F f) {
  for_each_task(divide_up(n, block_size), Handout::in_runs, [&](int block, int /*thread*/) {
    f(block, block * block_size, static_cast<int>(std::min<std::int64_t>(n, std::int64_t{block + 1} * block_size)));
  });
}

}  // namespace roost::detail::cpu
