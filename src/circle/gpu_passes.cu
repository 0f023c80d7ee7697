// A pass of the whole GPU over one long set.
#include "circle/gpu_team.cuh"

namespace roost::detail::gpu {

using namespace circle;

namespace {

constexpr int tile_size = block_size * points_in_flight;
template <int D>
constexpr int blocks_per_multiprocessor = D == 2 ? 3 : 2;

template <int D, class Pass>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor<D>)
    pass_kernel(PointView points, Stretch stretch, const Sight<D> given, bool anchor, bool backwards, Pass pass,
                typename Pass::Tally* parts) {
  await_turn();
  Sight<D> sight = given;
  if (std::is_same_v<Pass, Moments<D>> && anchor) sight.origin = points.origin_at<D>(stretch.first);
  typename Pass::Tally tally = Pass::none();
  const int tiles = divide_up(stretch.size, tile_size);
  for (int turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
    const std::int64_t start = std::int64_t{backwards ? tiles - 1 - turn : turn} * tile_size;
    const int size = static_cast<int>(smaller<std::int64_t>(stretch.size - start, tile_size));
    add_some(
        tally, points, threadIdx.x, block_size, size, [&](int k) { return stretch.first + start + k; }, sight,
        sight.gate.is_set(), pass);
  }
  tally = merge_among<Pass>(block_size, tally);
  if (threadIdx.x == 0) parts[blockIdx.x] = tally;
}

template <int D, class Pass>
struct Posted {
  typename Pass::Tally tally;
  Vector<D> first_point;
};

template <int D, class Pass>
__global__ void __launch_bounds__(block_size) post_kernel(const typename Pass::Tally* parts, int blocks,
                                                          PointView points, std::int64_t first, Posted<D, Pass>* out) {
  await_turn();
  const Vector<D> first_point = points.origin_at<D>(first);
  typename Pass::Tally tally = Pass::none();
  for (int block = threadIdx.x; block < blocks; block += block_size) tally = Pass::merge(tally, parts[block]);
  tally = merge_among<Pass>(block_size, tally);
  if (threadIdx.x == 0) *out = {tally, first_point};
}

}  // namespace

template <int D, class Pass>
typename Pass::Tally tally(Context& context, const PointView& points, Stretch stretch, Sight<D>& sight, bool anchor,
                           const Pass& pass) {
  static_assert(sizeof(Posted<D, Pass>) <= max_sums * sizeof(double));
  GpuContext& gpu = native(context);
  const int blocks = smaller(divide_up(stretch.size, tile_size), blocks_per_multiprocessor<D> * gpu.multiprocessors());
  auto* parts = reinterpret_cast<typename Pass::Tally*>(gpu.partials());
  auto* posted = reinterpret_cast<Posted<D, Pass>*>(gpu.mailbox());
  launch(context, pass_kernel<D, Pass>, blocks, block_size, points, stretch, sight, anchor, !gpu.next_direction(), pass,
         parts);
  launch(context, post_kernel<D, Pass>, 1, block_size, parts, blocks, points, stretch.first, posted);
  context.synchronize();
  if (anchor) sight.origin = posted->first_point;
  return posted->tally;
}

#define ROOST_INSTANTIATE(D, Pass) \
  template Pass::Tally tally(Context&, const PointView&, Stretch, Sight<D>&, bool, const Pass&);
ROOST_EACH_CIRCLE_PASS(ROOST_INSTANTIATE)

}  // namespace roost::detail::gpu
