// Include runtime/chains.hpp instead.
#pragma once

#include <thread>

namespace roost::detail::cpu {

/// For choices that differ because a GPU hides latency with other threads, and a CPU must foresee its branches.
inline constexpr bool on_gpu = false;

inline void prefetch(const void* memory) { __builtin_prefetch(memory); }

/// For items that pass through once, and should not push tables out of the caches.
template <class T>
T load_once(const T* item) {
  return *item;
}
template <class T>
void store_once(T* item, T value) {
  *item = value;
}

/// Two integers side by side.
template <class T>
void store_once(T* items, T first, T second) {
  items[0] = first;
  items[1] = second;
}

inline void raise_to(unsigned long long* word, unsigned long long value) {
  const std::atomic_ref shared(*word);
  unsigned long long seen = shared.load(std::memory_order_relaxed);
  while (value > seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

template <class Lookup>
ROOST_SIMD void look_up_range(const Lookup lookup, int begin, int end) {
  constexpr int batch = 128;
  using Query = decltype(lookup.query(0));
  Query query[batch];
  decltype(lookup.open(Query{})) state[batch];
  for (int count = 0; begin < end; begin += count) {
    count = std::min(batch, end - begin);
    for (int k = 0; k < count; ++k) query[k] = lookup.query(begin + k);
    for (int k = 0; k < count; ++k) state[k] = lookup.open(query[k]);
    for (int left = lookup.steps() - 1; left >= 0; --left) {
      for (int k = 0; k < count; ++k) lookup.step(left, query[k], state[k]);
    }
    for (int k = 0; k < count; ++k) lookup.finish(begin + k, query[k], state[k]);
  }
}

/// For each i below n: q = lookup.query(i), s = lookup.open(q), lookup.step(left, q, s) for `left` from
/// lookup.steps() - 1 down to 0, and lookup.finish(i, q, s). A thread takes several items through each stage together,
/// so that their cache misses overlap; on a GPU, `Together` of them.
template <int Together, class Lookup>
void look_up(Context& /*context*/, int n, const Lookup& lookup) {
  for_each_block(n, 4096, [&](int, int begin, int end) { look_up_range(lookup, begin, end); });
}

/// For each of plan.steps() in turn, plan(step, k) for each k below plan.width(step). On a GPU the narrow steps at the
/// end share one launch.
template <class Plan>
void in_steps(Context& /*context*/, const Plan& plan) {
  for (int step = 0; step < plan.steps(); ++step) {
    const auto range = [&](int, int begin, int end) {
      const Plan local = plan;
      for (int k = begin; k < end; ++k) local(step, k);
    };
    const int width = plan.width(step);
    width <= 4096 ? range(0, 0, width) : for_each_block(width, 4096, range);
  }
}

/// The first lane of the team for which the condition holds, or else the team's size.
inline int first_lane(const Team& /*team*/, bool condition) { return condition ? 0 : 1; }
inline bool held_by_earlier_lane(const Team& /*team*/, int /*value*/) { return false; }

template <class Tasks>
ROOST_SIMD void run_tasks(const Tasks tasks, int begin, int end) {
  for (int i = begin; i < end; ++i) {
    auto state = tasks.open(Team{}, i);
    for (Turn turn = Turn::advanced; turn != Turn::done;) {
      turn = tasks.turn(Team{}, state);
      if (turn == Turn::blocked) std::this_thread::yield();
    }
  }
}

/// For each i below n: s = tasks.open(team, i), then tasks.turn(team, s) until that is done. A task may be blocked
/// until an earlier one has got further, which it learns through `load_shared`.
template <class Tasks>
void in_order(Context& /*context*/, int n, int /*team_size*/, const Tasks& tasks) {
  // Early tasks would mostly wait for their neighbours, so one thread takes them.
  constexpr int lead = 16384, share = 256;
  run_tasks(tasks, 0, std::min(n, lead));
  for_each_task(divide_up(std::max(n - lead, 0), share), Handout::singly, [&](int k, int /*thread*/) {
    const int begin = lead + k * share;
    run_tasks(tasks, begin, begin + std::min(n - begin, share));
  });
}

}  // namespace roost::detail::cpu
