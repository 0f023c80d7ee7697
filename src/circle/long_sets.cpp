// The small jobs around sets that the host steers: finding them, sampling them, and marking their outliers.
#include "circle/batch.hpp"
#include "runtime/caller_arrays.hpp"

namespace roost::detail::ROOST_BACKEND {

using namespace circle;

std::vector<LongSet> long_sets(Context& context, const Batch& batch, std::int64_t limit) {
  const int bad = first_where(context, batch.sets, [=] ROOST_KERNEL(int set) { return batch.stretch(set).size < 0; });
  if (bad >= 0) {
    const IndexReader start{batch.start, batch.wide_start};
    throw InputError(text("set ", bad, " runs from ", start.read(context, bad), " to ", start.read(context, bad + 1),
                          ", but the starts must rise from 0 to the number of points, ", batch.size));
  }
  const auto is_long = [=] ROOST_KERNEL(int set) { return batch.stretch(set).size > limit ? 1 : 0; };
  const Buffer<int> places = group_starts(context, batch.sets, is_long);
  const Buffer<LongSet> found(context, places.read(batch.sets));
  const int* place = places.data();
  LongSet* out = found.data();
  for_each(context, batch.sets, [=] ROOST_KERNEL(int set) {
    if (place[set + 1] > place[set]) out[place[set]] = {set, batch.stretch(set)};
  });
  return found.to_host();
}

template <int D>
std::vector<double> copy_sample(Context& context, const PointView& points, Stretch stretch) {
  std::vector<double> sample((D + 1) * sample_size);
  // The CPU calls this from many threads, which must not wait for the context's allocator.
  const Buffer<double> on_gpu(context, context.is_gpu() ? sample.size() : 0);
  double* out = on_gpu.empty() ? sample.data() : on_gpu.data();
  for_each(context, sample_size, [=] ROOST_KERNEL(int k) {
    const Point<D> point = points.point<D>(stretch.first + sample_member(stretch.size, k));
    for (int axis = 0; axis < D; ++axis) out[axis * sample_size + k] = point.at[axis];
    out[D * sample_size + k] = point.weight;
  });
  context.copy(sample.data(), out, on_gpu.bytes());
  return sample;
}

template <int D>
void mark_outliers(Context& context, const Batch& batch, Stretch stretch, const Gate<D>& gate) {
  constexpr std::int64_t step = 1 << 30;
  for (std::int64_t done = 0; done < stretch.size; done += step) {
    const std::int64_t first = stretch.first + done;
    for_each(context, static_cast<int>(smaller(step, stretch.size - done)),
             [=] ROOST_KERNEL(int k) { batch.outliers[first + k] = is_outlier(batch.points, first + k, gate); });
  }
}

template std::vector<double> copy_sample<2>(Context&, const PointView&, Stretch);
template std::vector<double> copy_sample<3>(Context&, const PointView&, Stretch);
template void mark_outliers(Context&, const Batch&, Stretch, const Gate<2>&);
template void mark_outliers(Context&, const Batch&, Stretch, const Gate<3>&);

}  // namespace roost::detail::ROOST_BACKEND
