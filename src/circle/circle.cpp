// The public functions that fit circles.
#include "circle/host_set.hpp"
#include "roost/error.hpp"
#include "runtime/text.hpp"

namespace roost {

using namespace detail;
using namespace detail::circle;

namespace {

int count_sets(const Points& points, const PointSets& sets) {
  constexpr std::int64_t most = 2'000'000'000;
  if (sets.start.size() == 0 && (sets.length < 1 || points.size() % sets.length != 0)) {
    throw InputError(text("the ", points.size(), " points do not divide into sets of ", sets.length));
  }
  const std::int64_t count = sets.start.size() > 0 ? sets.start.size() - 1 : points.size() / sets.length;
  if (count > most) throw InputError(text("there are ", count, " sets, but one call takes at most ", most));
  if (count == 0 && points.size() > 0) throw InputError("the starts must end with the number of points");
  return static_cast<int>(count);
}

void check_options(const Points& points, const CircleOptions& options) {
  if (!(options.outlier_distance >= 0 && options.outlier_distance <= huge)) {
    throw InputError(text("outlier_distance is ", options.outlier_distance, ", but must be positive and finite"));
  }
  if (options.method != CircleMethod::robust && (options.outlier_distance > 0 || !options.outliers.empty())) {
    throw InputError(text("only the robust method has outliers, but the method is ", name(options.method)));
  }
  if (!options.distances && !is_algebraic(options.method)) {
    throw InputError(text("only taubin and kasa can do without distances, but the method is ", name(options.method)));
  }
  if (!options.outliers.empty() && std::ssize(options.outliers) != points.size()) {
    throw InputError(text("there are ", points.size(), " points, but outliers has room for ", options.outliers.size()));
  }
}

/// An output where kernels can write it.
template <class T>
class ResidentOutput {
 public:
  ResidentOutput(Context& context, std::span<T> out)
      : context_(context), out_(out), copy_(context, out.empty() || context.is_resident(out.data()) ? 0 : out.size()) {}
  [[nodiscard]] T* data() const { return out_.empty() ? nullptr : copy_.empty() ? out_.data() : copy_.data(); }
  void deliver() const { context_.copy(out_.data(), copy_.data(), copy_.bytes()); }

 private:
  Context& context_;
  std::span<T> out_;
  Buffer<T> copy_;
};

}  // namespace

std::string_view name(CircleMethod method) {
  return std::array{"geometric", "taubin", "kasa", "robust", "minimum_zone", "inscribed", "circumscribed"}.at(
      static_cast<std::size_t>(method));
}

std::string_view name(CircleStatus status) {
  return std::array{"ok",         "too_few_points", "coincident", "collinear",
                    "not_finite", "bad_weight",     "open_arc",   "not_converged"}
      .at(static_cast<std::size_t>(status));
}

void fit_circles(const Points& points, const PointSets& sets, std::span<CircleFit> out, const CircleOptions& options,
                 const Device& device) {
  Context& context = *device.context();
  const Call call(context);
  ResidentPoints resident(context, points);
  check_options(points, options);
  const int count = count_sets(points, sets);
  if (std::ssize(out) != count)
    throw InputError(text("there are ", count, " sets, but room for ", out.size(), " circles"));
  if (count == 0) return;

  const ResidentOutput outliers(context, options.outliers);
  Batch batch{.points = resident.view(),
              .dimensions = points.dimensions,
              .size = points.size(),
              .sets = count,
              .start = resident.adopt(sets.start),
              .length = sets.length,
              .wide_start = sets.start.item_bytes() == 8,
              .goal = {options.method, options.outlier_distance, options.distances},
              .outliers = outliers.data()};
  if (count == 1 && batch.start == nullptr && batch.size > long_set) {
    const CircleFit fit = fit_on_host(context, batch, {0, batch.size});
    if (context.is_on_host(out.data())) {
      out[0] = fit;
    } else {
      context.copy(out.data(), &fit, sizeof(fit));
    }
  } else {
    const ResidentOutput fits(context, out);
    batch.out = fits.data();
    for (const LongSet& set : ROOST_DISPATCH(context, fit_short_sets(context, batch))) {
      const CircleFit fit = fit_on_host(context, batch, set.stretch);
      context.copy(batch.out + set.index, &fit, sizeof(fit));
    }
    fits.deliver();
  }
  outliers.deliver();
  if (!options.outliers.empty()) context.synchronize();
}

std::vector<CircleFit> fit_circles(const Points& points, const PointSets& sets, const CircleOptions& options,
                                   const Device& device) {
  std::vector<CircleFit> fits(count_sets(points, sets));
  fit_circles(points, sets, fits, options, device);
  return fits;
}

CircleFit fit_circle(const Points& points, const CircleOptions& options, const Device& device) {
  CircleFit fit;
  const bool empty = points.size() == 0;
  fit_circles(points, sets_of(empty ? 1 : points.size()), {&fit, empty ? 0U : 1U}, options, device);
  if (empty) fit.status = CircleStatus::too_few_points;
  return fit;
}

}  // namespace roost
