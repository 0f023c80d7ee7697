#include "runtime/cpu/threads.hpp"

#include <omp.h>
#include <pthread.h>

#include "runtime/cpu/thread_account.hpp"

namespace roost::detail::cpu {

namespace {

// A forked child would wait for ever for its parent's OpenMP threads. Ended before the fork, they start anew on both
// sides.
[[maybe_unused]] const int before_fork =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);

thread_local ThreadAccount account;

}  // namespace

ThreadLimit::ThreadLimit(int most) : before_(omp_get_max_threads()) {
  if (most < before_) omp_set_num_threads(most);
}

ThreadLimit::~ThreadLimit() {
  if (omp_get_max_threads() != before_) omp_set_num_threads(before_);
}

void share_tasks(int count, Handout handout, void (*task)(const void*, int, int), const void* work) {
  // Even a team of one thread costs OpenMP an allocation and a system call.
  int first = 0;
  while (first < count && (count == 1 || omp_get_max_threads() == 1 || !account.pays(omp_get_wtime()))) {
    task(work, first++, 0);
  }
  if (first == count) return;

  const int run = handout == Handout::singly ? 1 : count / (8 * omp_get_max_threads()) + 1;
  const double start = omp_get_wtime();
  double busy = 0;
#pragma omp parallel reduction(+ : busy)
  {
    busy -= omp_get_wtime();
    const int thread = omp_get_thread_num();
#pragma omp for schedule(monotonic : dynamic, run) nowait
    for (int k = first; k < count; ++k) task(work, k, thread);
    busy += omp_get_wtime();
  }
  account.book(start, omp_get_wtime(), busy);
}

}  // namespace roost::detail::cpu
