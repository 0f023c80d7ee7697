// Interval search inside the caller's own kernels. A host compiler takes this header too, for work on the CPU.
#pragma once

#include <type_traits>

#include "roost/kernel.hpp"
#include "roost/search.hpp"

namespace roost {

namespace detail {

/// Whether the key belongs before the query. Every key is before NaN.
template <class T>
ROOST_HOST_DEVICE bool precedes(T key, T query, Side side) {
  return side == Side::left ? !(key >= query) : !(key > query);
}

/// The first key from `low` up to `high` that does not precede the query, or `high`.
template <class T>
ROOST_HOST_DEVICE int bisect(const T* key, int low, int high, T query, Side side) {
  while (low < high) {
    const int middle = low + ((high - low) >> 1);
    if (precedes(key[middle], query, side)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// high - low, which may not fit in T.
template <class T>
ROOST_HOST_DEVICE double distance_up(T low, T high) {
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<double>(static_cast<Unsigned>(high) - static_cast<Unsigned>(low));
  } else {
    return static_cast<double>(high) - static_cast<double>(low);
  }
}

/// Never falls as the value rises, however it rounds. That is all that the index relies on.
template <class T>
ROOST_HOST_DEVICE int bucket_of(const SearchView<T>& index, T value) {
  int s = 0;
  typename SearchView<T>::Segment segment = index.first;
  if (index.segments > 1) {
    for (int step = index.segments >> 1; step > 0; step >>= 1) {
      s += step * precedes(index.segment[s + step].first_key, value, Side::right);
    }
    segment = index.segment[s];
  }
  const T inside = value < segment.first_key ? segment.first_key : value;
  const double place =
      inside == segment.first_key ? 0 : distance_up(segment.first_key, inside) * segment.buckets_per_unit;
  const double last = index.buckets - 1;
  return s * index.buckets + static_cast<int>(place < last ? place : last);
}

}  // namespace detail

/// The interval of `size` sorted keys that holds the query, by bisection.
template <class T>
ROOST_HOST_DEVICE int interval_of(const T* keys, int size, std::type_identity_t<T> query, Side side = Side::left) {
  return detail::bisect(keys, 0, size, query, side);
}

/// The same through an index, from SearchIndex::view.
template <class T>
ROOST_HOST_DEVICE int interval_of(const SearchView<T>& index, std::type_identity_t<T> query, Side side = Side::left) {
  const int* start = index.bucket_start + detail::bucket_of(index, query);
  return detail::bisect(index.key, start[0], start[1], query, side);
}

}  // namespace roost
