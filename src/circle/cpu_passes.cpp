// Passes on the CPU. Points are unpacked a few hundred at a time, so that each pass is one vectorised loop.
#include "circle/host_set.hpp"
#include "runtime/cpu/primitives.hpp"

namespace roost::detail::cpu {

using namespace circle;

namespace {

constexpr int lanes = 8;

template <int D>
struct alignas(64) Unpacked {
  static constexpr int room = 256;
  double at[D][room], weight[room];

  [[nodiscard]] ROOST_INLINE Point<D> get(int k) const {
    return {Vector<D>::each([&](int axis) { return at[axis][k]; }), weight[k]};
  }
  ROOST_INLINE void set(int k, const Point<D>& point) {
    ROOST_UNROLL
    for (int axis = 0; axis < D; ++axis) at[axis][k] = point.at[axis];
    weight[k] = point.weight;
  }
};

template <int D, class T>
ROOST_INLINE void unpack_as(const PointView& points, std::int64_t first, int count, Unpacked<D>& out) {
  if (points.stride == D) {
    const T* from = static_cast<const T*>(points.coordinate[0]) + D * first;
    ROOST_INDEPENDENT
    for (int k = 0; k < count; ++k) out.set(k, {Vector<D>::each([&](int axis) { return from[D * k + axis]; }), 1});
    return;
  }
  for (int axis = 0; axis < D; ++axis)
    std::copy_n(static_cast<const T*>(points.coordinate[axis]) + first, count, out.at[axis]);
  std::fill_n(out.weight, count, 1);
}

/// Fills the last group of lanes up with points that do not count.
template <int D>
ROOST_SIMD void unpack(const PointView& points, std::int64_t first, int count, const Sight<D> sight, Unpacked<D>& out) {
  const int padded = divide_up(count, lanes) * lanes;
  for (int k = padded - lanes; k < padded; ++k) out.set(k, {});
  points.wide ? unpack_as<D, double>(points, first, count, out) : unpack_as<D, float>(points, first, count, out);
  if (points.weight && points.wide_weight)
    std::copy_n(static_cast<const double*>(points.weight) + first, count, out.weight);
  if (points.weight && !points.wide_weight)
    std::copy_n(static_cast<const float*>(points.weight) + first, count, out.weight);
  if (sight.gate.is_set()) {
    for (int k = 0; k < padded; ++k) out.set(k, sight.see(out.get(k), true));
  } else {
    for (int k = 0; k < padded; ++k) out.set(k, sight.see(out.get(k), false));
  }
}

template <int D, class Pass>
ROOST_SIMD void add_lanes(const Unpacked<D>& points, int count, const Pass pass, double (&tallies)[Pass::size][lanes]) {
  for (int first = 0; first < count; first += lanes) {
    ROOST_INDEPENDENT
    _Pragma("GCC unroll 1") for (int lane = 0; lane < lanes; ++lane) {
      auto tally = Pass::Tally::each([&](int k) { return tallies[k][lane]; });
      pass.add(tally, points.get(first + lane));
      ROOST_UNROLL
      for (int k = 0; k < Pass::size; ++k) tallies[k][lane] = tally[k];
    }
  }
}

template <int D, class Pass>
typename Pass::Tally tally_block(const PointView& points, Stretch stretch, const Sight<D>& sight, const Pass& pass) {
  alignas(64) double tallies[Pass::size][lanes];
  for (int k = 0; k < Pass::size; ++k) std::fill_n(tallies[k], lanes, Pass::none()[k]);
  Unpacked<D> unpacked;
  for (int done = 0; done < stretch.size; done += unpacked.room) {
    const int count = smaller<int>(unpacked.room, static_cast<int>(stretch.size - done));
    unpack(points, stretch.first + done, count, sight, unpacked);
    add_lanes(unpacked, count, pass, tallies);
  }
  typename Pass::Tally total = Pass::none();
  for (int lane = 0; lane < lanes; ++lane)
    total = Pass::merge(total, Pass::Tally::each([&](int k) { return tallies[k][lane]; }));
  return total;
}

}  // namespace

template <int D, class Pass>
typename Pass::Tally tally(Context& /*context*/, const PointView& points, Stretch stretch, Sight<D>& sight, bool anchor,
                           const Pass& pass) {
  if (anchor) sight.origin = points.origin_at<D>(stretch.first);
  if (stretch.size <= long_set) return tally_block(points, stretch, sight, pass);
  constexpr std::int64_t block_size = long_set / 4;
  const int blocks = divide_up(stretch.size, block_size);
  std::vector<typename Pass::Tally> parts(blocks);
  for_each_block(blocks, 1, [&](int block, int, int) {
    const std::int64_t done = block * block_size;
    parts[block] = tally_block(points, {stretch.first + done, smaller(block_size, stretch.size - done)}, sight, pass);
  });
  // In pairs, so that rounding hardly grows with the number of points.
  for (int gap = 1; gap < blocks; gap *= 2) {
    for (int block = 0; block + gap < blocks; block += 2 * gap)
      parts[block] = Pass::merge(parts[block], parts[block + gap]);
  }
  return parts[0];
}

#define ROOST_INSTANTIATE(D, Pass)                                                 \
  template Pass::Tally tally(Context&, const PointView&, Stretch, Sight<D>&, bool, \
                             const Pass&);  // NOLINT(bugprone-macro-parentheses)
ROOST_EACH_CIRCLE_PASS(ROOST_INSTANTIATE)

std::vector<LongSet> fit_short_sets(Context& context, const Batch& batch) {
  const int sets_per_block = std::clamp(divide_up(2048 * std::int64_t{batch.sets}, batch.size + 1), 1, 64);
  std::atomic<bool> some_left = false;
  for_each_block(batch.sets, sets_per_block, [&](int, int begin, int end) {
    for (int set = begin; set < end; ++set) {
      const Stretch stretch = batch.stretch(set);
      if (stretch.size < 0 || stretch.size > long_set) {
        some_left = true;
      } else {
        batch.out[set] = fit_on_host(context, batch, stretch);
      }
    }
  });
  return some_left ? long_sets(context, batch, long_set) : std::vector<LongSet>();
}

}  // namespace roost::detail::cpu
