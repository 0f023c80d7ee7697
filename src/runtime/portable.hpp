// Types and functions that kernels of both back ends use.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#define ROOST_BACKEND gpu
/// Marks a lambda or a function that runs only inside kernels.
#define ROOST_KERNEL __device__
/// Marks a function that runs both inside and outside kernels.
#define ROOST_INLINE __host__ __device__ __forceinline__
#else
#define ROOST_BACKEND cpu
#define ROOST_KERNEL
#define ROOST_INLINE __attribute__((always_inline)) inline
#endif

#if defined(__CUDA_ARCH__)
#define ROOST_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define ROOST_UNROLL
#else
#define ROOST_UNROLL _Pragma("GCC unroll 32")
#endif

namespace roost::detail {

template <class T>
ROOST_INLINE T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
ROOST_INLINE T larger(T a, T b) {
  return a < b ? b : a;
}
ROOST_INLINE int divide_up(std::int64_t a, std::int64_t b) { return static_cast<int>((a + b - 1) / b); }

/// std::bit_cast, which kernels cannot call.
template <class To, class From>
ROOST_INLINE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

/// The value, or else zero. Host compilers would branch on `?:`, which is slow for a condition that follows no pattern.
template <class T>
ROOST_INLINE T only_if(bool condition, T value) {
#ifdef __CUDA_ARCH__
  return condition ? value : T{};
#else
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  return same_bits<T>(same_bits<Bits>(value) & -Bits{condition});
#endif
}

/// floor(log2(value)), for a value that is not negative.
ROOST_INLINE int binary_exponent(double value) {
  return static_cast<int>(same_bits<std::uint64_t>(value) >> 52) - 1023;
}
ROOST_INLINE double power_of_two(int exponent) {
  return same_bits<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// 1 / value to within an ulp or two, for a normal value.
ROOST_INLINE float quick_reciprocal(float value) {
#ifdef __CUDA_ARCH__
  return __fdividef(1, value);
#else
  return 1 / value;
#endif
}

/// The first index in [low, high) whose item is not less than `key`, or `high`.
template <class T>
ROOST_INLINE int first_not_less(const T* sorted, int low, int high, T key) {
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The group that holds `item`, where group g holds the items from start[g] up to start[g + 1].
ROOST_INLINE int group_of(const int* start, int groups, int item) {
  return first_not_less(start, 0, groups, item + 1) - 1;
}

/// N numbers with element-wise arithmetic: one row of several right-hand sides, or several sums.
template <class T, int N>
struct alignas(sizeof(T) * N % 16 == 0 ? 16 : alignof(T)) Vec {
  T item[N];

  ROOST_INLINE T& operator[](int k) { return item[k]; }
  ROOST_INLINE const T& operator[](int k) const { return item[k]; }

  template <class F>
  ROOST_INLINE static Vec each(F f) {
    Vec result;
    ROOST_UNROLL
    for (int k = 0; k < N; ++k) result[k] = f(k);
    return result;
  }
  template <class U>
  [[nodiscard]] ROOST_INLINE Vec<U, N> as() const {
    return Vec<U, N>::each([&](int k) { return static_cast<U>(item[k]); });
  }
  ROOST_INLINE friend Vec operator+(const Vec& a, const Vec& b) {
    return each([&](int k) { return a[k] + b[k]; });
  }
  ROOST_INLINE friend Vec operator-(const Vec& a, const Vec& b) {
    return each([&](int k) { return a[k] - b[k]; });
  }
  ROOST_INLINE friend Vec operator*(const Vec& a, const Vec& b) {
    return each([&](int k) { return a[k] * b[k]; });
  }
  ROOST_INLINE friend Vec operator*(T a, const Vec& b) {
    return each([&](int k) { return a * b[k]; });
  }
  ROOST_INLINE Vec& operator+=(const Vec& other) { return *this = *this + other; }
};

template <int N>
using Sums = Vec<double, N>;
/// The most sums that one reduction may carry.
inline constexpr int max_sums = 24;

template <class T, int N, int M>
ROOST_INLINE Vec<T, N + M> join(const Vec<T, N>& a, const Vec<T, M>& b) {
  return Vec<T, N + M>::each([&](int k) { return k < N ? a[k % N] : b[(k + M * N - N) % M]; });
}

/// The items that a kernel visits: 0 to `bound` - 1, or those of a list.
struct Items {
  int bound = 0;                    ///< how many, or at most how many if `count` is set
  const int* list = nullptr;        ///< in the device's memory
  const unsigned* count = nullptr;  ///< in the device's memory, so that the host need not wait for it

  [[nodiscard]] ROOST_INLINE int size() const { return count ? static_cast<int>(*count) : bound; }
  ROOST_INLINE int operator[](int k) const { return list ? list[k] : k; }
};

/// A list that kernels append to, in no fixed order. With a mask it is a ring.
struct ListView {
  int* item = nullptr;
  unsigned* count = nullptr;
  unsigned mask = ~0U;
};

/// How a kernel's work is spread over the rows of a sparse matrix.
struct RowShape {
  const int* start = nullptr;
  int team_size = 1;  ///< threads for a usual row on a GPU, a power of two up to 32
};

/// A team of one thread. A team works on one item, as thread `lane` of `size`, and all of it must make each call.
struct Solo {
  static constexpr int lane = 0, size = 1;
  ROOST_INLINE static bool leads() { return true; }
  template <class T>
  ROOST_INLINE static T sum(T value) {
    return value;
  }
  template <class T>
  ROOST_INLINE static T max(T value) {
    return value;
  }
  template <class T>
  ROOST_INLINE static T min(T value) {
    return value;
  }
  ROOST_INLINE static bool any(bool value) { return value; }
  /// Makes the team's earlier writes visible to all of it.
  ROOST_INLINE static void sync() {}
};

/// Which of several threads this is, when they split the terms of one sum.
struct Share {
  int index = 0, count = 1;
};

}  // namespace roost::detail
