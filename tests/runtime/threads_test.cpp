#include <gtest/gtest.h>

#include "runtime/cpu/thread_account.hpp"

namespace roost::test {
namespace {

/// Runs loops of 0.1 ms of work, which take threads as long as `with_threads`. Returns the time after them.
double after_loops(detail::cpu::ThreadAccount& account, double now, int loops, double with_threads) {
  constexpr double work = 1e-4;
  for (int k = 0; k < loops; ++k) {
    const bool pays = account.pays(now);
    if (pays) account.book(now, now + with_threads, work);
    now += pays ? with_threads : work;
  }
  return now;
}

TEST(ThreadAccount, ThreadsGoOnAfterAHitch) {
  detail::cpu::ThreadAccount account;
  EXPECT_TRUE(account.pays(after_loops(account, after_loops(account, 0, 1000, 5e-5), 1, 0.02)));
}

TEST(ThreadAccount, BusyCoresCostLittleAndFreeOnesAreTakenUpAgain) {
  detail::cpu::ThreadAccount account;
  const double busy_from = after_loops(account, 0, 100000, 5e-5);
  const double free_from = after_loops(account, busy_from, 10000, 4e-3);
  EXPECT_LT(free_from - busy_from, 1.15);
  EXPECT_LT(after_loops(account, free_from, 10000, 5e-5) - free_from, 0.6);
}

TEST(ThreadAccount, ASuspendedProcessSoonHasThreadsAgain) {
  detail::cpu::ThreadAccount account;
  EXPECT_TRUE(account.pays(after_loops(account, 0, 1, 600) + 1));
}

}  // namespace
}  // namespace roost::test
