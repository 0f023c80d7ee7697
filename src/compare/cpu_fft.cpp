#include "compare/cpu_fft.hpp"

#include "compare/butterflies.hpp"
#include "compare/kernels.hpp"

namespace roost::detail::cpu {

namespace {

/// As butterflies.hpp describes it. Root k of the pass is roots[k * step].
template <int R, class T>
ROOST_SIMD void pass(Tile<T> x, Tile<T> y, int m, int s, const Complex<T>* roots, int step) {
  Complex<T> own_roots[R];
  for (int r = 0; r < R; ++r) own_roots[r] = roots[r * m * step];
  const auto twiddles = [&](int p, Complex<T>* twiddle) {
    ROOST_UNROLL
    for (int r = 0; r < R; ++r) twiddle[r] = {roots[p * r * step].re, roots[p * r * step].im};
  };
  const auto butterfly = [&](int p, int q, int stride, const Complex<T>* twiddle) {
    Complex<T> v[R];
    ROOST_UNROLL
    for (int r = 0; r < R; ++r) v[r] = x[q + stride * (p + m * r)];
    any_butterfly<R>(v, own_roots);
    ROOST_UNROLL
    for (int r = 0; r < R; ++r) y.set(q + stride * (R * p + r), r == 0 ? v[0] : v[r] * twiddle[r]);
  };
  // The first pass of a frame on its own has nothing else to spread over the SIMD lanes.
  if (s == 1) {
    ROOST_INDEPENDENT
    for (int p = 0; p < m; ++p) {
      Complex<T> twiddle[R];
      twiddles(p, twiddle);
      butterfly(p, 0, 1, twiddle);
    }
    return;
  }
  for (int p = 0; p < m; ++p) {
    Complex<T> twiddle[R];
    twiddles(p, twiddle);
    ROOST_INDEPENDENT
    for (int q = 0; q < s; ++q) butterfly(p, q, s, twiddle);
  }
}

/// Multiplies sample k by factors[k].
template <class T>
ROOST_SIMD void multiply(Tile<T> tile, int width, const std::vector<Complex<T>>& factors) {
  const Complex<T>* factor = factors.data();
  for_each_sample(static_cast<int>(factors.size()), width,
                  [=](int k, int at) { tile.set(at, tile[at] * Complex<T>{factor[k].re, factor[k].im}); });
}

}  // namespace

// Bluestein (1970): as 2 j k = j² + k² - (k - j)², the transform is a convolution with a chirp, of any longer length.
template <class T>
Fft<T>::Fft(int length) : length_(length) {
  int room = length;
  if (!Radices::make_up(length)) {
    for (room = divide_up(2 * length - 1, 16) * 16; !Radices::make_up(room);) room += 16;
  }
  roots_ = roots_of_unity<T>(room, room);
  if (room == length) return;

  const std::vector<Complex<T>> turns = roots_of_unity<T>(2 * length, 2 * length);
  std::vector<T> memory(4 * static_cast<std::size_t>(room));
  Tile<T> data{&memory[0], &memory[room]}, spare{&memory[2L * room], &memory[3L * room]};
  for (std::int64_t k = 0; k < length; ++k) {
    chirp_.push_back(turns[k * k % (2 * length)]);
    data.set(k, chirp_[k].conjugate());
    data.set((room - k) % room, chirp_[k].conjugate());
  }
  run_passes(data, spare, 1);
  for (int k = 0; k < room; ++k) filter_.push_back(T{1} / static_cast<T>(room) * data[k]);
}

template <class T>
void Fft<T>::run_passes(Tile<T>& data, Tile<T>& spare, int width) const {
  for (int length = room(), step = 1; length > 1; std::swap(data, spare)) {
    const int radix = Radices::next(length);
    length /= radix;
    Radices::with(radix, [&](auto r) { pass<r()>(data, spare, length, step * width, roots_.data(), step); });
    step *= radix;
  }
}

template <class T>
void Fft<T>::run(Tile<T>& data, Tile<T>& spare, int width) const {
  if (chirp_.empty()) return run_passes(data, spare, width);
  multiply(data, width, chirp_);
  for (T* part : {data.re, data.im}) std::fill(part + length_ * width, part + room() * width, 0);
  run_passes(data, spare, width);
  // The inverse transform is the forward one with the real and imaginary parts exchanged.
  multiply(data, width, filter_);
  std::swap(data.re, data.im);
  run_passes(data, spare, width);
  std::swap(data.re, data.im);
  multiply(data, width, chirp_);
}

template class Fft<float>;
template class Fft<double>;

}  // namespace roost::detail::cpu
