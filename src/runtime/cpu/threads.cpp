#include "runtime/cpu/threads.hpp"

#include <omp.h>
#include <pthread.h>

namespace roost::detail::cpu {

namespace {

// A forked child would wait for ever for its parent's OpenMP threads. Ended before the fork, they start anew on both
// sides.
[[maybe_unused]] const int before_fork =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);

}  // namespace

ThreadLimit::ThreadLimit(int most) : before_(omp_get_max_threads()) {
  if (most < before_) omp_set_num_threads(most);
}

ThreadLimit::~ThreadLimit() {
  if (omp_get_max_threads() != before_) omp_set_num_threads(before_);
}

void share_tasks(int count, void (*task)(const void*, int), const void* work) {
  // Even a team of one thread costs OpenMP an allocation and a system call.
  if (count == 1) task(work, 0);
  if (count <= 1) return;
#pragma omp parallel for schedule(dynamic, count / (8 * omp_get_max_threads()) + 1)
  for (int k = 0; k < count; ++k) task(work, k);
}

}  // namespace roost::detail::cpu
