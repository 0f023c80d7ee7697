// The parallel primitives, for the files that are compiled once per back end.
//
// Such a file puts its code in `namespace roost::detail::ROOST_BACKEND`, and writes kernels as lambdas
// `[=] ROOST_KERNEL(...)` that capture views by value. Each back end has the same primitives, documented in the CPU's
// headers. On a GPU they return before their work ends, unless they return a result.
#pragma once

#include <array>
#include <bit>
#include <climits>
#include <cmath>

#include "runtime/buffer.hpp"
#include "runtime/portable.hpp"

#ifdef __CUDACC__
#include "runtime/cuda/primitives.cuh"
#else
#include "runtime/cpu/primitives.hpp"
#endif

namespace roost::detail::ROOST_BACKEND {

/// Replaces counts[0 .. n) by where each group starts, and sets counts[n] to their total.
void exclusive_scan(Context& context, int* counts, int n);

/// A stable sort of (key, value) pairs, for keys up to `largest_key`.
void sort_pairs(Context& context, Buffer<int>& keys, Buffer<int>& values, int largest_key);

/// f(i) for i from 0 to n - 1.
template <class F>
void for_each(Context& context, int n, F f) {
  for_each(context, Items{n}, f);
}

/// The array of f(i).
template <class T, class F>
Buffer<T> tabulate(Context& context, int n, F f) {
  Buffer<T> result(context, n);
  T* out = result.data();
  for_each(context, n, [=] ROOST_KERNEL(int i) { out[i] = f(i); });
  return result;
}

/// Where each of n groups starts, and then the total, if group i has count(i) items.
template <class F>
Buffer<int> group_starts(Context& context, int n, F count) {
  Buffer<int> start = tabulate<int>(context, n + 1, [=] ROOST_KERNEL(int i) { return i < n ? count(i) : 0; });
  exclusive_scan(context, start.data(), n);
  return start;
}

/// A `finish` for reductions that hands the sums to the host, which gets them from `receive`.
struct Post {
  double* mailbox;
  explicit Post(Context& context) : mailbox(context.mailbox()) {}
  template <int N>
  ROOST_KERNEL void operator()(const Sums<N>& sums) const {
    for (int k = 0; k < N; ++k) mailbox[k] = sums[k];
  }
};

template <int N>
Sums<N> receive(Context& context) {
  context.synchronize();
  return Sums<N>::each([mailbox = context.mailbox()](int k) { return mailbox[k]; });
}

/// Σ f(i), on the host.
template <int N, class F>
Sums<N> total(Context& context, int n, F f) {
  sum<N>(context, n, f, Post(context));
  return receive<N>(context);
}

/// Where kernels note the first item that fails each of a few checks.
class Findings {
 public:
  static constexpr int checks = 8;

  struct View {
    unsigned* first;
    ROOST_KERNEL void note(int check, int item) const { atomic_min(first + check, item); }
  };

  /// One per context at a time.
  explicit Findings(Context& context) : context_(context) { context.fill(context.flags(), 0xff, sizeof(Result)); }
  [[nodiscard]] View view() const { return {context_.flags()}; }

  /// For each check the first item, or -1.
  using Result = std::array<int, checks>;
  [[nodiscard]] Result read() const {
    Result result;
    context_.copy(result.data(), context_.flags(), sizeof(Result));
    return result;
  }

 private:
  Context& context_;
};

/// The first i for which fails(i), or -1.
template <class F>
int first_where(Context& context, int n, F fails) {
  const Findings findings(context);
  const Findings::View found = findings.view();
  for_each(context, n, [=] ROOST_KERNEL(int i) {
    if (fails(i)) found.note(0, i);
  });
  return findings.read()[0];
}

/// Items listed by group, each group in rising order.
struct Groups {
  Buffer<int> start, item;
};

/// Sorts `items` by their keys. Items with the key `groups` come last, and belong to no group.
inline Groups group_by(Context& context, Buffer<int> keys, Buffer<int> items, int groups) {
  sort_pairs(context, keys, items, groups);
  const int* sorted = keys.data();
  const int n = static_cast<int>(keys.size());
  Buffer<int> start =
      tabulate<int>(context, groups + 1, [=] ROOST_KERNEL(int g) { return first_not_less(sorted, 0, n, g); });
  return {std::move(start), std::move(items)};
}

inline Buffer<int> sequence(Context& context, int n) {
  return tabulate<int>(context, n, [] ROOST_KERNEL(int i) { return i; });
}

/// The first n items, in a buffer of their own.
template <class T>
Buffer<T> copy_of(Context& context, const T* items, std::size_t n) {
  Buffer<T> copy(context, n);
  copy.copy_from(items);
  return copy;
}

/// A GPU team size for rows of this mean length, where each thread should get about `per_thread` entries.
inline int team_size(std::int64_t entries, int rows, int per_thread) {
  // With few rows, the latency of a long loop costs more than idle threads do.
  if (rows < 20000) per_thread = 1;
  const auto wanted = static_cast<unsigned>(divide_up(entries, larger<std::int64_t>(rows, 1) * per_thread));
  return static_cast<int>(smaller(std::bit_ceil(wanted), 32U));
}

}  // namespace roost::detail::ROOST_BACKEND
