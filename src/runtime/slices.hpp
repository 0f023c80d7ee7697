// The compact matrix format of the solver's inner loops, and the operands of its product.
//
// A slice has 32 lanes. A row is dealt over 2^shift neighbouring lanes: its entry k goes to slot k >> shift of lane
// k mod 2^shift. Each 32-bit word of a plane holds the 16-bit fields of two slots of one lane, and the 32 words of such
// a pair of slots lie together. Unused slots hold the value 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/portable.hpp"

namespace roost::detail {

inline constexpr int slice_lanes = 32;
inline constexpr int window_bits = 11;
inline constexpr int window_size = 1 << window_bits;

/// A slice has a table of up to 32 windows of columns, and an entry's column is table[offset >> window_bits] + offset.
/// If that is too few, the slice is wide, and the column is high << 16 | offset.
struct alignas(8) Slice {
  int first;  ///< its first pair of slots
  std::uint8_t pairs;
  bool is_wide;
  std::uint8_t table_size;
  bool has_tail;  ///< one of its rows goes on in the tail
};

struct SlicesView {
  int rows = 0, shift = 0;
  const Slice* slice = nullptr;
  const int* table = nullptr;
  const std::uint32_t* value = nullptr;  ///< bfloat16, rounded to nearest
  const std::uint32_t* low = nullptr;    ///< signed: what the bits of the float have beyond those of the bfloat16
  const std::uint32_t* offset = nullptr;
  const std::uint32_t* high = nullptr;
  /// Rows are applied as row_sum x_i + Σ a_ij (x_j - x_i), which keeps constants exact however a_ij is rounded. The
  /// diagonal is then not stored.
  bool differences = false;
  const float* row_sum = nullptr;
  /// Long rows are cut short, and go on as pieces in a second matrix: row i owns pieces piece_start[i] and up.
  const int* piece_start = nullptr;
  const int* piece_owner = nullptr;  ///< in that second matrix, the i of each piece

  [[nodiscard]] ROOST_INLINE int slices() const { return divide_up(rows, slice_lanes >> shift); }
};

/// One row of K vectors.
template <int K>
using Pack = Vec<float, K>;

template <int K>
struct Operands {
  const Pack<K>* x = nullptr;
  /// Optional, by row. They are loaded beside the matrix, where an epilogue would have to wait for them.
  const Pack<K>* b = nullptr;
  const std::uint16_t* scale = nullptr;
  const Pack<K>* piece_sum = nullptr;
};

/// What an epilogue gets for row i.
template <int K>
struct RowResult {
  Pack<K> product;  ///< (A x)_i
  Pack<K> x;        ///< x_i, in difference form
  Pack<K> b;
  float scale;
};

/// Adds what the epilogue returns to the sums, if there are any.
template <int N, class F, int K>
ROOST_KERNEL inline void apply_epilogue(const F& epilogue, int i, const RowResult<K>& row, Sums<N ? N : 1>& sums) {
  if constexpr (N > 0) {
    sums += epilogue(i, row);
  } else {
    epilogue(i, row);
  }
}

ROOST_INLINE std::uint16_t to_bfloat16(float value) { return (same_bits<std::uint32_t>(value) + 0x8000U) >> 16; }
ROOST_INLINE float from_bfloat16(std::uint16_t bits) { return same_bits<float>(std::uint32_t{bits} << 16); }

ROOST_INLINE std::uint32_t field(std::uint32_t word, int half) { return half ? word >> 16 : word & 0xffffU; }

ROOST_INLINE float slot_value(std::uint32_t value, std::uint32_t low, int half) {
  const auto extra = static_cast<std::int32_t>(half ? low : low << 16) >> 16;
  return same_bits<float>((half ? value & 0xffff0000U : value << 16) + static_cast<std::uint32_t>(extra));
}

ROOST_INLINE std::size_t word_at(int pair, int lane) { return static_cast<std::size_t>(pair) * slice_lanes + lane; }

/// Where the field of a slot is, with a plane taken as an array of 16-bit fields.
ROOST_INLINE std::size_t field_at(const Slice& slice, int slot, int lane) {
  return 2 * word_at(slice.first + slot / 2, lane) + slot % 2;
}

}  // namespace roost::detail
