#include "circle/host_set.hpp"

#include "circle/fit.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost::detail::circle {

namespace {

template <int D>
CircleFit fit_and_mark(Context& context, const Batch& batch, Stretch stretch) {
  HostSet<D> set(context, batch.points, stretch);
  const CircleFit fit = fit_set<D, Scope::all>(set, batch.goal);
  const Gate<D> gate = fit.status == CircleStatus::ok ? set.sight.gate : Gate<D>();
  if (batch.outliers) ROOST_DISPATCH(context, mark_outliers(context, batch, stretch, gate));
  return fit;
}

void check_lengths(const Points& points) {
  const Values& x = points.coordinates[0];
  const int dimensions = points.dimensions;
  if (dimensions != 2 && dimensions != 3) throw InputError(text("points have 2 or 3 dimensions, not ", dimensions));
  if (points.interleaved && x.size() % dimensions != 0) {
    throw InputError(text("there are ", x.size(), " coordinates, but each point has ", dimensions));
  }
  for (int axis = 1; axis < dimensions && !points.interleaved; ++axis) {
    const Values& other = points.coordinates[axis];
    if (other.size() != x.size())
      throw InputError(text("x has ", x.size(), " values, but ", "xyz"[axis], " has ", other.size()));
    if (other.item_bytes() != x.item_bytes())
      throw InputError(text("x and ", "xyz"[axis], " differ in precision; convert one"));
  }
  if (points.weights.size() != 0 && points.weights.size() != points.size()) {
    throw InputError(text("there are ", points.size(), " points, but ", points.weights.size(), " weights"));
  }
}

}  // namespace

CircleFit fit_on_host(Context& context, const Batch& batch, Stretch stretch) {
  return batch.dimensions == 2 ? fit_and_mark<2>(context, batch, stretch) : fit_and_mark<3>(context, batch, stretch);
}

ResidentPoints::ResidentPoints(Context& context, const Points& points) : context_(context) {
  check_lengths(points);
  const int bytes = points.coordinates[0].item_bytes();
  view_ = {.weight = adopt(points.weights),
           .stride = points.interleaved ? points.dimensions : 1,
           .wide = bytes == 8,
           .wide_weight = points.weights.item_bytes() == 8};
  for (int axis = 0; axis < points.dimensions && points.size() > 0; ++axis) {
    view_.coordinate[axis] = axis > 0 && points.interleaved
                                 ? static_cast<const char*>(view_.coordinate[0]) + axis * bytes
                                 : adopt(points.coordinates[axis]);
  }
}

const void* ResidentPoints::adopt(const ArrayView<const void>& array) {
  if (array.size() == 0) return nullptr;
  if (context_.is_resident(array.data())) return array.data();
  copies_.emplace_back(context_, array.bytes()).copy_from(static_cast<const char*>(array.data()));
  return copies_.back().data();
}

}  // namespace roost::detail::circle
