// The rows that a rank answers for, and sums over them and over the ranks. On one device these are all the rows, and
// nothing is sent.
#pragma once

#include "ranks/peers.hpp"
#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

struct OwnRows {
  int first = 0, end = 0;
  std::int64_t in_all = 0;  ///< on all ranks
  Peers* peers = nullptr;

  OwnRows() = default;
  /// All of n rows, on one device.
  OwnRows(int n) : end(n), in_all(n) {}  // NOLINT(google-explicit-constructor)
  OwnRows(int from, int count, std::int64_t total, Peers* among)
      : first(from), end(from + count), in_all(total), peers(among) {}

  [[nodiscard]] ROOST_INLINE int size() const { return end - first; }
  [[nodiscard]] ROOST_INLINE bool has(int i) const { return (i >= first) & (i < end); }
  /// Whether the row is an own one with no link to a ghost. Its columns must be sorted, and include i.
  template <class Rows>
  [[nodiscard]] ROOST_INLINE bool is_inner(const Rows& A, int i) const {
    return has(i) && has(A.column[A.start[i]]) && has(A.column[A.start[i + 1] - 1]);
  }
  /// Over the ranks.
  [[nodiscard]] std::int64_t total(std::int64_t own) const { return peers ? peers->total(own) : own; }
  [[nodiscard]] bool any(bool own) const { return total(own) > 0; }

  /// Ghost rows that nothing writes must be finite, as the compact formats multiply some by zero.
  template <class T>
  [[nodiscard]] Buffer<T> vector(Context& context, std::size_t size) const {
    return peers ? Buffer<T>::zeros(context, size) : Buffer<T>(context, size);
  }
};

// The primitives of backend.hpp, on these rows.

template <class F>
void stream(Context& context, OwnRows rows, F f) {
  const int first = rows.first;
  stream(context, rows.size(), [=] ROOST_KERNEL(int k) { f(first + k); });
}

/// `finish` waits for the other ranks' sums, if there are any.
template <int N, class F, class Finish>
void sum(Context& context, OwnRows rows, F f, Finish finish) {
  const int first = rows.first;
  const bool is_shared = rows.peers != nullptr;
  const Post post(context);
  sum<N>(
      context, rows.size(), [=] ROOST_KERNEL(int k) -> Sums<N> { return f(first + k); },
      [=] ROOST_KERNEL(const Sums<N>& own) { is_shared ? post(own) : finish(own); });
  if (!is_shared) return;
  Sums<N> sums = receive<N>(context);
  rows.peers->sum(sums.item);
  for_each(context, 1, [=] ROOST_KERNEL(int) { finish(sums); });
}

template <int N, class F>
Sums<N> total(Context& context, OwnRows rows, F f) {
  sum<N>(context, rows, f, Post(context));
  return receive<N>(context);
}

/// Σ f(team, row), on the host.
template <int N, class F>
Sums<N> total_of_rows(Context& context, OwnRows rows, RowShape shape, F f) {
  const int first = rows.first;
  sum_rows<N>(
      context, rows.size(), {shape.start + first, shape.team_size},
      [=] ROOST_KERNEL(const Team& team, int k) -> Sums<N> { return f(team, first + k); }, Post(context));
  Sums<N> sums = receive<N>(context);
  if (rows.peers) rows.peers->sum(sums.item);
  return sums;
}

}  // namespace roost::detail::ROOST_BACKEND
