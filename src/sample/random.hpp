// Counter-based random numbers: Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
#pragma once

#include <numbers>

#include "runtime/portable.hpp"

#define R123_USE_SSE 0
#include <Random123/philox.h>

namespace roost::detail::ROOST_BACKEND {

/// Keeps apart the numbers that one seed gives to different jobs.
enum class Purpose : std::uint8_t { draws, attachment, serial_growth, chung_lu };

struct RandomBits {
  std::uint64_t first, second;
};

ROOST_KERNEL inline RandomBits random_bits(std::uint64_t seed, Purpose purpose, std::uint64_t item,
                                           std::uint32_t attempt = 0) {
  const auto low = [](std::uint64_t both) { return static_cast<std::uint32_t>(both); };
  const philox4x32_ctr_t words = philox4x32_R(
      10, {{low(item), low(item >> 32), attempt, static_cast<std::uint32_t>(purpose)}}, {{low(seed), low(seed >> 32)}});
  return {std::uint64_t{words.v[0]} << 32 | words.v[1], std::uint64_t{words.v[2]} << 32 | words.v[3]};
}

/// A sampler's draws take their bits two at a time.
ROOST_KERNEL inline std::uint64_t draw_bits(std::uint64_t seed, std::uint64_t draw) {
  const RandomBits bits = random_bits(seed, Purpose::draws, draw >> 1);
  return draw & 1 ? bits.second : bits.first;
}

/// Uniform from 0 to bound - 1: the top of a 64 × 32-bit product.
ROOST_INLINE std::uint32_t below(std::uint64_t bits, std::uint32_t bound) {
  return static_cast<std::uint32_t>(((bits >> 32) * bound + ((bits & 0xffffffff) * bound >> 32)) >> 32);
}

/// log(x) for x in (0, 1], with the same bits on every back end, which the standard libraries do not give.
/// A file that calls it must be compiled without fused multiply-adds; see CMakeLists.txt.
ROOST_INLINE double portable_log(double x) {
  const int exponent = binary_exponent(x * std::numbers::sqrt2);
  const double m = x * power_of_two(-exponent);
  const double s = (m - 1) / (m + 1);
  const double z = s * s;
  const double z2 = z * z;
  // The series of 2 atanh(s), in two halves that do not wait for each other.
  const double even = 1 + z2 * (1.0 / 5 + z2 * (1.0 / 9 + z2 * (1.0 / 13 + z2 * (1.0 / 17))));
  const double odd = 1.0 / 3 + z2 * (1.0 / 7 + z2 * (1.0 / 11 + z2 * (1.0 / 15 + z2 * (1.0 / 19))));
  return exponent * std::numbers::ln2 + 2 * s * (even + z * odd);
}

}  // namespace roost::detail::ROOST_BACKEND
