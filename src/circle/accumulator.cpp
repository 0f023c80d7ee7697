#include "circle/fit.hpp"
#include "circle/host_set.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

using namespace detail;
using namespace detail::circle;

namespace {

template <int D>
class Totals {
 public:
  void add(Context& context, const PointView& points, std::int64_t size) {
    HostSet<D> set(context, points, {0, size});
    set.anchor();
    Tally piece;
    const CircleStatus status = survey<D>(set, piece).status;
    if (status == CircleStatus::not_finite || status == CircleStatus::bad_weight) {
      throw InputError(status == CircleStatus::bad_weight ? "a weight is negative or NaN"
                                                          : "a coordinate or weight is NaN, infinite or past 1e70");
    }
    if (piece[M::count] == 0) return;
    // The origin follows the centroid, so that no order of the pieces can leave it far from the points.
    const Vector<D> offset = set.sight.origin - origin_;
    const double weight = sums_[M::weight] + piece[M::weight];
    const Vector<D> origin = Vector<D>::each([&](int k) {
      return origin_[k] + (sums_[M::first + k] + piece[M::first + k] + piece[M::weight] * offset[k]) / weight;
    });
    sums_ = shifted(sums_, origin_ - origin) + shifted(piece, set.sight.origin - origin);
    origin_ = origin;
    resolution_ = larger(resolution_, points.resolution());
  }

  [[nodiscard]] Circle circle(bool kasa) const {
    const Cloud<D> cloud = cloud_of<D>(sums_, origin_, resolution_);
    Circle result{.status = cloud.status};
    if (cloud.status == CircleStatus::ok) describe(algebraic_arc(cloud, kasa), cloud, origin_, result);
    return result;
  }

 private:
  using M = Moments<D>;
  using Tally = typename M::Tally;

  /// The moments of p + by, from those of p.
  static Tally shifted(const Tally& sums, const Vector<D>& by) {
    const double weight = sums[M::weight], square = dot(by, by);
    const Vector<D> first = Vector<D>::each([&](int i) { return sums[M::first + i]; });
    const Vector<D> third = Vector<D>::each([&](int i) { return sums[M::third + i]; });
    Tally moved = sums;
    Vector<D> pull{};
    double trace = 0;
    for (int i = 0; i < D; ++i) {
      trace += sums[M::second(i, i)];
      for (int j = 0; j < D; ++j) pull[i] += sums[M::second(i, j)] * by[j];
      for (int j = 0; j <= i; ++j) moved[M::second(i, j)] += first[i] * by[j] + by[i] * (first[j] + weight * by[j]);
    }
    const double moved_trace = trace + 2 * dot(first, by) + weight * square;
    for (int i = 0; i < D; ++i) {
      moved[M::first + i] += weight * by[i];
      moved[M::third + i] += 2 * pull[i] + square * first[i] + moved_trace * by[i];
    }
    moved[M::fourth] += 4 * dot(third + pull, by) + square * (2 * moved_trace - weight * square);
    return moved;
  }

  Tally sums_{};
  Vector<D> origin_{};
  double resolution_ = 0;
};

}  // namespace

struct CircleAccumulator::State {
  Device device;
  int dimensions = 0;  // until the first point
  Totals<2> flat;
  Totals<3> spatial;
};

CircleAccumulator::CircleAccumulator(const Device& device) : state_(std::make_unique<State>(State{device})) {}
CircleAccumulator::CircleAccumulator(CircleAccumulator&&) noexcept = default;
CircleAccumulator& CircleAccumulator::operator=(CircleAccumulator&&) noexcept = default;
CircleAccumulator::~CircleAccumulator() = default;

void CircleAccumulator::add(const Points& points) {
  Context& context = *state_->device.context();
  const Call call(context);
  const ResidentPoints resident(context, points);
  if (points.size() == 0) return;
  if (state_->dimensions != 0 && state_->dimensions != points.dimensions) {
    throw InputError(
        text("these points have ", points.dimensions, " dimensions, but those before have ", state_->dimensions));
  }
  if (points.dimensions == 2) {
    state_->flat.add(context, resident.view(), points.size());
  } else {
    state_->spatial.add(context, resident.view(), points.size());
  }
  state_->dimensions = points.dimensions;
}

Circle CircleAccumulator::circle(CircleMethod method) const {
  if (!is_algebraic(method)) {
    throw InputError(text("the ", name(method), " method needs all points at once; use taubin or kasa"));
  }
  const Call call(*state_->device.context());
  const bool kasa = method == CircleMethod::kasa;
  return state_->dimensions == 3 ? state_->spatial.circle(kasa) : state_->flat.circle(kasa);
}

}  // namespace roost
