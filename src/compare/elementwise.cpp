// The six relations, for each type of number.
#include <algorithm>
#include <functional>

#include "compare/kernels.hpp"

#ifdef __CUDACC__
#include "runtime/cuda/marks.cuh"
#else
#include "runtime/cpu/marks.hpp"
#endif

namespace roost::detail::ROOST_BACKEND {

namespace {

/// A relation, as its answer in each of the four cases. As data, it lets one kernel serve all six.
struct Answers {
  std::uint8_t below, same, above, unordered;

  bool operator==(const Answers&) const = default;

  template <class T>
  ROOST_INLINE std::uint8_t operator()(T a, T b) const {
#ifdef __CUDA_ARCH__
    return a < b ? below : a == b ? same : std::is_integral_v<T> || a > b ? above : unordered;
#else
    return unordered ^
           (((a < b) & (below ^ unordered)) | ((a == b) & (same ^ unordered)) | ((a > b) & (above ^ unordered)));
#endif
  }
};

/// Applies a test to real numbers as they are, and to complex ones through the squares of their magnitudes.
template <class Test>
struct BySize {
  Test test;

  template <class T>
    requires std::is_arithmetic_v<T>
  ROOST_INLINE std::uint8_t operator()(T a, T b) const {
    return test(a, b);
  }
  /// For 16-bit floats.
  ROOST_INLINE std::uint8_t operator()(float a, float b) const { return test(a, b); }
  /// The squares of floats are exact in double precision.
  ROOST_INLINE std::uint8_t operator()(const Complex<float>& a, const Complex<float>& b) const {
    const auto square = [](double re, double im) { return re * re + im * im; };
    return test(square(a.re, a.im), square(b.re, b.im));
  }
  template <class T>
  ROOST_INLINE std::uint8_t operator()(const Complex<T>& a, const Complex<double>& b) const {
    // Sorted, so that a fused multiply-add cannot tell 3 + 4i from 4 + 3i. A NaN stays in one of the two parts.
    const auto sorted = [](double re, double im) { return Complex<double>{re < im ? im : re, re < im ? re : im}; };
    Complex<double> left = sorted(std::abs(a.re), std::abs(a.im)), right = sorted(std::abs(b.re), std::abs(b.im));
    const double scale = SafeScale(larger(left.re, right.re)).in;
    left = scale * left;
    right = scale * right;
    return test(left.re * left.re + left.im * left.im, right.re * right.re + right.im * right.im);
  }
};

Answers answers_of(Relation relation) {
  constexpr std::array<Answers, 6> table{
      {{0, 0, 1, 0}, {0, 1, 1, 0}, {1, 0, 0, 0}, {1, 1, 0, 0}, {0, 1, 0, 0}, {1, 0, 1, 1}}};
  return table.at(static_cast<std::size_t>(relation));
}

/// f(test). A CPU is three times as fast with one comparison as with the three of Answers; a GPU waits for memory
/// anyway.
template <class F>
void with_test(Answers answers, const F& f) {
#ifndef __CUDACC__
  if (answers == answers_of(Relation::greater)) return f(BySize<std::greater<>>());
  if (answers == answers_of(Relation::greater_equal)) return f(BySize<std::greater_equal<>>());
  if (answers == answers_of(Relation::less)) return f(BySize<std::less<>>());
  if (answers == answers_of(Relation::less_equal)) return f(BySize<std::less_equal<>>());
  if (answers == answers_of(Relation::equal)) return f(BySize<std::equal_to<>>());
  if (answers == answers_of(Relation::not_equal)) return f(BySize<std::not_equal_to<>>());
#endif
  f(BySize<Answers>{answers});
}

template <class Test, class Scalar>
struct Against {
  Test test;
  Scalar scalar;

  template <class T>
  ROOST_INLINE std::uint8_t operator()(const T& a) const {
    return test(a, scalar);
  }
};

/// A neighbour of the scalar in the array's type stands for it, and an item equal to that gets the answer of its side.
template <class Item, class T = std::conditional_t<std::is_class_v<Item>, float, Item>>
  requires std::convertible_to<Item, T>
Against<Answers, T> against(Answers answers, const Operand& b, Item /*item*/) {
  using Limits = std::numeric_limits<T>;
  const long double exact = b.scalar.real();
  if (std::isnan(exact)) return {{answers.unordered, answers.unordered, answers.unordered, answers.unordered}, 0};
  const bool fits = Limits::has_infinity && std::isinf(exact);
  const auto near = static_cast<T>(fits ? exact : std::clamp<long double>(exact, Limits::lowest(), Limits::max()));
  if (near != exact) answers.same = near < exact ? answers.below : answers.above;
  return {answers, near};
}

template <class T>
Against<Answers, Complex<double>> against(Answers answers, const Operand& b, Complex<T> /*item*/) {
  if (!b.is_complex && b.scalar.real() < 0) answers.below = answers.same = answers.above;
  return {answers, {static_cast<double>(b.scalar.real()), static_cast<double>(b.scalar.imag())}};
}

template <class T>
T for_kernels(T item) {
  return item;
}
template <class T>
Complex<T> for_kernels(std::complex<T> item) {
  return {item.real(), item.imag()};
}

}  // namespace

void relate(Context& context, const Numbers& a, Relation relation, const Operand& b, const MarkSink& sink) {
  const int n = static_cast<int>(a.size);
  with_type(a.type, [&](auto given) {
    const auto item = for_kernels(given);
    using T = std::remove_const_t<decltype(item)>;
    const auto* left = static_cast<const T*>(a.data);
    if (b.is_scalar) {
      const auto near = against(answers_of(relation), b, item);
      with_test(near.test, [&]<class Test>(Test test) {
        mark(context, n, sink, Against<Test, decltype(near.scalar)>{test, near.scalar}, left);
      });
    } else {
      with_test(answers_of(relation),
                [&](auto test) { mark(context, n, sink, test, left, static_cast<const T*>(b.array.data)); });
    }
  });
}

void mark_stronger(Context& context, const Numbers& a, const void* b, const Threshold& threshold,
                   const MarkSink& sink) {
  const auto run = [&]<class T>(T /*part*/) {
    mark(context, static_cast<int>(a.size), sink, stronger<T>(threshold), static_cast<const Complex<T>*>(a.data),
         static_cast<const Complex<T>*>(b));
  };
  is_single(a.type) ? run(float{}) : run(double{});
}

}  // namespace roost::detail::ROOST_BACKEND
