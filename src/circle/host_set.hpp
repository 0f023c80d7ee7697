// A set of points whose fit the host steers, with passes on either back end.
#pragma once

#include <utility>

#include "circle/batch.hpp"
#include "runtime/buffer.hpp"

namespace roost::detail::circle {

template <int D>
class HostSet {
 public:
  Sight<D> sight;

  HostSet(Context& context, const PointView& points, Stretch stretch)
      : context_(context), points_(points), stretch_(stretch), resolution_(points.resolution()) {}

  [[nodiscard]] std::int64_t size() const { return stretch_.size; }
  [[nodiscard]] double resolution() const { return resolution_; }
  /// Left to the next pass, which saves waiting for a GPU once more.
  void anchor() { anchor_ = true; }

  template <class Pass>
  typename Pass::Tally pass(const Pass& what) {
    const bool anchor = std::exchange(anchor_, false);
    if (copy_) return cpu::tally(context_, points_, stretch_, sight, anchor, what);
    return ROOST_DISPATCH(context_, tally(context_, points_, stretch_, sight, anchor, what));
  }

  /// A GPU leaves only sets longer than a sample to the host, so a sample is always in the host's memory.
  [[nodiscard]] HostSet sample() const {
    HostSet part = *this;
    if (size() <= sample_size) return part;
    part.copy_ =
        std::make_shared<std::vector<double>>(ROOST_DISPATCH(context_, copy_sample<D>(context_, points_, stretch_)));
    const double* x = part.copy_->data();
    part.points_ = {{x, x + sample_size, x + 2 * sample_size}, x + D * sample_size};
    part.stretch_ = {0, sample_size};
    return part;
  }
  [[nodiscard]] Point<D> point(std::int64_t k) const { return points_.point<D>(stretch_.first + k); }

 private:
  Context& context_;
  PointView points_;
  Stretch stretch_;
  double resolution_;
  bool anchor_ = false;
  std::shared_ptr<std::vector<double>> copy_;
};

/// Fits one set of a batch, and marks its outliers.
CircleFit fit_on_host(Context& context, const Batch& batch, Stretch stretch);

/// The caller's points where kernels can read them: in place, or in a copy that this object owns. Checks their lengths.
class ResidentPoints {
 public:
  ResidentPoints(Context& context, const Points& points);
  [[nodiscard]] const PointView& view() const { return view_; }
  /// The same for another array.
  const void* adopt(const ArrayView<const void>& array);

 private:
  Context& context_;
  std::vector<Buffer<char>> copies_;
  PointView view_;
};

}  // namespace roost::detail::circle
