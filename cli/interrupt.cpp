#include "interrupt.hpp"

#include <sys/time.h>

#include <atomic>

namespace roost::cli {

namespace {

std::atomic<bool> stop_requested = false;

// Dying of the signal itself tells a calling shell to stop its script too.
void end_process(int /*signal*/) {
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

void request_stop(int /*signal*/) {
  if (stop_requested.exchange(true)) return;
  std::signal(SIGALRM, end_process);
  const itimerval grace{.it_value = {.tv_usec = 500'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

}  // namespace

DeferredInterrupt::DeferredInterrupt() : previous_(std::signal(SIGINT, request_stop)) {
  if (previous_ == SIG_IGN) std::signal(SIGINT, SIG_IGN);  // as in a script's background job
}

DeferredInterrupt::~DeferredInterrupt() {
  std::signal(SIGINT, previous_);
  if (stop_requested) end_process(SIGINT);
}

bool DeferredInterrupt::requested() { return stop_requested; }

}  // namespace roost::cli
