// A call's work, and what each back end does for it.
#pragma once

#include <vector>

#include "circle/passes.hpp"
#include "roost/circle.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

namespace circle {

ROOST_INLINE bool is_algebraic(CircleMethod method) {
  return method == CircleMethod::taubin || method == CircleMethod::kasa;
}

/// CircleOptions, for kernels.
struct Goal {
  CircleMethod method = CircleMethod::geometric;
  double outlier_distance = 0;
  bool distances = true;
};

/// All arrays are where kernels can use them.
struct Batch {
  PointView points;
  int dimensions = 2;
  std::int64_t size = 0;
  int sets = 1;
  const void* start = nullptr;  ///< or null, for sets of this length:
  std::int64_t length = 0;
  bool wide_start = true;
  Goal goal;
  CircleFit* out = nullptr;
  std::uint8_t* outliers = nullptr;

  [[nodiscard]] ROOST_INLINE std::int64_t start_of(int set) const {
    if (start == nullptr) return set * length;
    return wide_start ? static_cast<const std::int64_t*>(start)[set] : static_cast<const std::int32_t*>(start)[set];
  }
  /// Its size is negative if the starts do not rise from 0 to the number of points.
  [[nodiscard]] ROOST_INLINE Stretch stretch(int set) const {
    const std::int64_t first = start_of(set), end = start_of(set + 1);
    const bool inside = (set == 0 ? first == 0 : first >= 0) && (set == sets - 1 ? end == size : end <= size);
    return {first, inside && first <= end ? end - first : -1};
  }
};

/// A set alone is worth all threads if it is longer than this.
inline constexpr std::int64_t long_set = 1 << 14;

struct LongSet {
  int index;
  Stretch stretch;
};

/// Whether point k is an outlier of a fit that ended with this gate.
template <int D>
ROOST_INLINE bool is_outlier(const PointView& points, std::int64_t k, const Gate<D>& gate) {
  const Point<D> point = points.point<D>(k);
  return gate.is_set() && point.weight > 0 && gate.stops(point.at);
}

}  // namespace circle

// Both back ends have these.
//   tally           makes a pass over one set, on all threads. With `anchor`, it first puts the origin on the first
//   point. fit_short_sets  fits the sets that are too short to keep all threads busy, side by side, and returns the
//   others. long_sets       lists the sets of more than `limit` points, in order. It refuses bad starts. copy_sample
//   gives a set's sample on the host: all x, then all y (and z), then the weights.
#define ROOST_CIRCLE_KERNELS                                                                                   \
  template <int D, class Pass>                                                                                 \
  typename Pass::Tally tally(Context& context, const circle::PointView& points, circle::Stretch stretch,       \
                             circle::Sight<D>& sight, bool anchor, const Pass& pass);                          \
  std::vector<circle::LongSet> fit_short_sets(Context& context, const circle::Batch& batch);                   \
  std::vector<circle::LongSet> long_sets(Context& context, const circle::Batch& batch, std::int64_t limit);    \
  template <int D>                                                                                             \
  std::vector<double> copy_sample(Context& context, const circle::PointView& points, circle::Stretch stretch); \
  template <int D>                                                                                             \
  void mark_outliers(Context& context, const circle::Batch& batch, circle::Stretch stretch,                    \
                     const circle::Gate<D>& gate);

namespace cpu {
ROOST_CIRCLE_KERNELS
}
namespace gpu {
ROOST_CIRCLE_KERNELS
}

#undef ROOST_CIRCLE_KERNELS

}  // namespace roost::detail
