// The basic primitives on the CPU. No result depends on the number of threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "runtime/cpu/context.hpp"
#include "runtime/cpu/threads.hpp"
#include "runtime/portable.hpp"

/// Compiles a loop, with all that it calls, for each SIMD width, and picks one when the program is loaded.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define ROOST_SIMD __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#define ROOST_INDEPENDENT _Pragma("GCC ivdep")
#else
#define ROOST_SIMD
#define ROOST_INDEPENDENT
#endif

namespace roost::detail::cpu {

/// Sets bits, and says whether this call was the one to set them.
inline bool claim_bits(unsigned* word, unsigned bits) {
  const std::atomic_ref shared(*word);
  return (shared.load(std::memory_order_relaxed) & bits) == 0 &&
         (shared.fetch_or(bits, std::memory_order_relaxed) & bits) == 0;
}

inline void atomic_min(unsigned* word, unsigned value) {
  const std::atomic_ref shared(*word);
  unsigned seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

/// Returns the value before.
inline unsigned long long atomic_add(unsigned long long* word, int value) {
  return std::atomic_ref(*word).fetch_add(value, std::memory_order_relaxed);
}

/// For memory that other threads of the same kernel write, where any of their values will do.
template <class T>
T load_shared(T* item) {
  return std::atomic_ref(*item).load(std::memory_order_relaxed);
}
template <class T>
void store_shared(T* item, T value) {
  std::atomic_ref(*item).store(value, std::memory_order_relaxed);
}

using Team = Solo;
/// The threads of `together`.
using Crew = Team;

/// Appends to a list from inside `collect`.
class Appender {
 public:
  explicit Appender(ListView list) : list_(list) {}
  void push(int item) {
    held_[count_++] = item;
    if (count_ == held_.size()) flush();
  }
  void flush() {
    if (count_ == 0) return;
    const unsigned at = std::atomic_ref(*list_.count).fetch_add(count_, std::memory_order_relaxed);
    for (unsigned k = 0; k < count_; ++k) list_.item[(at + k) & list_.mask] = held_[k];
    count_ = 0;
  }

 private:
  ListView list_;
  std::array<int, 256> held_;
  unsigned count_ = 0;
};

/// finish(Σ f(begin, end)) over blocks of a fixed size, summed in their order.
template <int N, class F, class Finish>
void sum_blocks(Context& context, int n, int block_size, F f, Finish finish) {
  const auto blocks = static_cast<std::size_t>(divide_up(n, block_size));
  double* partial = native(context).partial_sums(blocks * N);
  for_each_block(n, block_size, [&](std::size_t block, int begin, int end) {
    const Sums<N> sums = f(begin, end);
    std::copy_n(sums.item, N, partial + block * N);
  });
  Sums<N> sums{};
  for (std::size_t k = 0; k < blocks * N; ++k) sums.item[k % N] += partial[k];
  finish(sums);
}

/// Sums kept apart by SIMD lane, so that a loop that adds to them can be vectorised.
template <int N>
struct LaneSums {
  static constexpr int lanes = 32;
  double item[N][lanes] = {};

  void add(int lane, const Sums<N>& sums) {
    ROOST_UNROLL
    for (int k = 0; k < N; ++k) item[k][lane] += sums[k];
  }
  [[nodiscard]] Sums<N> total() const {
    Sums<N> sums{};
    for (int k = 0; k < N; ++k) {
      for (int lane = 0; lane < lanes; ++lane) sums[k] += item[k][lane];
    }
    return sums;
  }
};

template <int N, class F>
ROOST_SIMD Sums<N> sum_range(F f, int begin, int end) {
  LaneSums<N> sums;
  for (; begin < end; begin += sums.lanes) {
    const int count = std::min(sums.lanes, end - begin);
    ROOST_INDEPENDENT
    for (int lane = 0; lane < count; ++lane) sums.add(lane, f(begin + lane));
  }
  return sums.total();
}

template <class F>
ROOST_SIMD void stream_range(F f, int begin, int end) {
  ROOST_INDEPENDENT
  for (int i = begin; i < end; ++i) f(i);
}

inline constexpr int item_block = 1024, stream_block = 8192;

/// f(item) for each item.
template <class F>
void for_each(Context& /*context*/, Items items, F f) {
  for_each_block(items.size(), item_block, [=](int, int begin, int end) {
    for (int k = begin; k < end; ++k) f(items[k]);
  });
}

/// f(i) for i below n, where f is plain arithmetic on item i of some arrays.
template <class F>
void stream(Context& /*context*/, int n, F f) {
  for_each_block(n, stream_block, [=](int, int begin, int end) { stream_range(f, begin, end); });
}

/// finish(Σ f(i)) for such an f. `finish` runs as a kernel does, once.
template <int N, class F, class Finish>
void sum(Context& context, int n, F f, Finish finish) {
  sum_blocks<N>(context, n, stream_block, [=](int begin, int end) { return sum_range<N>(f, begin, end); }, finish);
}

template <class F>
ROOST_SIMD void visit_rows(Items rows, F f, int begin, int end) {
  for (int k = begin; k < end; ++k) f(Team{}, rows[k]);
}

/// A long row takes long enough for a few dozen to be worth a thread.
inline int row_block(int rows, RowShape shape) {
  const int fewest = shape.start != nullptr && shape.team_size <= 8 ? 512 : 128;
  return rows < fewest ? item_block : std::clamp(rows / 64, 32, item_block);
}

/// f(team, item) for each item. If the shape has row starts, a long row gets a larger team.
template <class F>
void for_each_row(Context& /*context*/, Items rows, RowShape shape, F f) {
  const int n = rows.size();
  for_each_block(n, row_block(n, shape), [=](int, int begin, int end) { visit_rows(rows, f, begin, end); });
}

/// finish(Σ f(team, row)) over all rows. Only what the leader of each team returns is counted.
template <int N, class F, class Finish>
void sum_rows(Context& context, int rows, RowShape /*shape*/, F f, Finish finish) {
  const auto block = [=](int begin, int end) {
    Sums<N> sums{};
    for (int row = begin; row < end; ++row) sums += f(Team{}, row);
    return sums;
  };
  sum_blocks<N>(context, rows, item_block, block, finish);
}

template <class F>
ROOST_SIMD void collect_range(Items items, ListView list, F f, int begin, int end) {
  Appender appender(list);
  for (int k = begin; k < end; ++k) f(Team{}, items[k], appender);
  appender.flush();
}

/// f(team, item, appender) for each item.
template <class F>
void collect(Context& /*context*/, Items items, RowShape shape, ListView list, F f) {
  const int n = items.size();
  for_each_block(n, row_block(n, shape), [=](int, int begin, int end) { collect_range(items, list, f, begin, end); });
}

/// The doubles of fast memory that `together` can give.
inline constexpr int together_scratch = 6000;

/// f(crew, scratch) once, for small dense work with many steps.
template <class F>
void together(Context& context, F f) {
  f(Crew{}, native(context).partial_sums(together_scratch));
}

/// A fixed sequence of kernels, which a GPU records at the first `run` and replays afterwards.
class Recording {
 public:
  template <class F>
  void run(Context& /*context*/, F kernels) {
    kernels();
  }
};

}  // namespace roost::detail::cpu
