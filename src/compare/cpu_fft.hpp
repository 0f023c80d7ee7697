// The CPU's transform, of any length. It takes several frames side by side, so that each SIMD lane has its own.
#pragma once

#include <vector>

#include "compare/complex.hpp"
#include "runtime/cpu/primitives.hpp"

namespace roost::detail::cpu {

/// Frames side by side: sample k of frame f of `width` is at `k * width + f`.
template <class T>
struct Tile {
  T* re;
  T* im;

  ROOST_INLINE Complex<T> operator[](int at) const { return {re[at], im[at]}; }
  ROOST_INLINE void set(int at, Complex<T> value) const {
    re[at] = value.re;
    im[at] = value.im;
  }
};

/// f(k, at) for sample k of each frame of a tile.
template <class F>
ROOST_INLINE void for_each_sample(int samples, int width, const F& f) {
  if (width == 1) {
    ROOST_INDEPENDENT
    for (int k = 0; k < samples; ++k) f(k, k);
    return;
  }
  for (int k = 0; k < samples; ++k) {
    ROOST_INDEPENDENT
    for (int at = k * width; at < (k + 1) * width; ++at) f(k, at);
  }
}

template <class T>
class Fft {
 public:
  explicit Fft(int length);

  /// The samples of each frame that a tile must have room for.
  [[nodiscard]] int room() const { return static_cast<int>(roots_.size()); }
  /// Leaves the transform in `data`, which may trade places with `spare`.
  void run(Tile<T>& data, Tile<T>& spare, int width) const;

 private:
  void run_passes(Tile<T>& data, Tile<T>& spare, int width) const;

  int length_;
  std::vector<Complex<T>> roots_;
  std::vector<Complex<T>> chirp_, filter_;  // empty unless the length has a large prime factor
};

}  // namespace roost::detail::cpu
