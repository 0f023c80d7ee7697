// Fits many sets side by side on a GPU. A team of threads takes a set through all its passes, which find it in a cache.
#include <algorithm>
#include <bit>

#include "circle/fit.hpp"
#include "circle/gpu_team.cuh"
#include "runtime/buffer.hpp"

namespace roost::detail::gpu {

using namespace circle;

namespace {

/// Starts point k on its way to the L2 cache. Only blocks gain, as they may be too few to keep the memory busy.
template <int D>
__device__ __forceinline__ void prefetch(const PointView& points, std::int64_t k) {
  const auto ask = [](const void* array, std::int64_t offset) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(array) + offset));
  };
  ROOST_UNROLL
  for (int axis = 0; axis < D; ++axis) {
    if (axis == 0 || points.stride == 1) ask(points.coordinate[axis], k * points.stride * (points.wide ? 8 : 4));
  }
  if (points.weight) ask(points.weight, k * (points.wide_weight ? 8 : 4));
}

template <int D, Scope Methods>
class TeamSet {
 public:
  Sight<D> sight;

  __device__ TeamSet(const PointView& points, Stretch stretch, int threads)
      : points_(points),
        first_(stretch.first),
        whole_(static_cast<int>(stretch.size)),
        size_(whole_),
        threads_(threads) {}

  [[nodiscard]] __device__ int size() const { return size_; }
  [[nodiscard]] __device__ double resolution() const { return points_.resolution(); }
  __device__ void anchor() { sight.origin = points_.origin_at<D>(first_); }
  [[nodiscard]] __device__ Point<D> point(int k) const { return points_.point<D>(index(k)); }
  [[nodiscard]] __device__ TeamSet sample() const {
    TeamSet part = *this;
    part.size_ = smaller(whole_, int{sample_size});
    return part;
  }

  template <class Pass>
  __device__ __forceinline__ typename Pass::Tally pass(const Pass& what) const {
    if constexpr (Methods == Scope::all && !std::same_as<Pass, Passing<D>>) return shared_pass(what);
    return run(what);
  }

 private:
  [[nodiscard]] __device__ std::int64_t index(int k) const {
    return first_ + (Methods == Scope::all && size_ < whole_ ? sample_member(whole_, k) : k);
  }

  template <class Pass>
  __device__ __forceinline__ typename Pass::Tally run(const Pass& what) const {
    typename Pass::Tally tally = Pass::none();
    const bool gated = Methods == Scope::all && !std::same_as<Pass, Passing<D>> && sight.gate.is_set();
    const int round = points_in_flight * threads_, lane = threadIdx.x & (threads_ - 1);
#pragma unroll 1
    for (int k = lane; k < size_; k += round) {
      const int ahead = k + (points_in_flight - 1) * lane + 2 * round;
      if (threads_ == block_size && ahead < size_) prefetch<D>(points_, first_ + ahead);
      add_some(tally, points_, k, threads_, size_, [&](int j) { return index(j); }, sight, gated, what);
    }
    return merge_among<Pass>(threads_, tally);
  }
  /// One copy for all the places that make this pass.
  template <class Pass>
  __device__ __noinline__ typename Pass::Tally shared_pass(const Pass what) const {
    return run(what);
  }

  const PointView& points_;
  std::int64_t first_;
  int whole_, size_, threads_;
};

/// Neighbouring threads store neighbouring parts, which memory takes in fewer pieces than one thread's stores.
__device__ __forceinline__ void store_together(const CircleFit& fit, CircleFit* out, int lane, int threads) {
  constexpr int count = sizeof(CircleFit) / sizeof(Vector<2>);
  const auto parts = same_bits<Vec<Vector<2>, count>>(fit);
  for (int k = lane; k < count; k += threads) {
    Vector<2> part = parts[0];
    // An index that varies would move the parts out of registers.
    ROOST_UNROLL
    for (int j = 1; j < count; ++j) {
      if (j == k) part = parts[j];
    }
    reinterpret_cast<Vector<2>*>(out)[k] = part;
  }
}

struct Teams {
  int count, threads;
  int longest;                      // sets past this, and bad ones, are left, and the mailbox says so
  const LongSet* listed = nullptr;  // or else all sets
};

template <int D, Scope Methods>
__global__ void __launch_bounds__(block_size, Methods == Scope::one_pass ? 3 : 2)
    sets_kernel(const __grid_constant__ Batch batch, Teams teams, double* some_left) {
  await_turn();
  const std::int64_t team = (std::int64_t{blockIdx.x} * block_size + threadIdx.x) >> (__ffs(teams.threads) - 1);
  if (team >= teams.count) return;
  const int index = teams.listed ? teams.listed[team].index : static_cast<int>(team),
            lane = threadIdx.x & (teams.threads - 1);
  const Stretch stretch = batch.stretch(index);
  if (stretch.size < 0 || stretch.size > teams.longest) {
    if (lane == 0) *some_left = 1;
    return;
  }
  TeamSet<D, Methods> set(batch.points, stretch, teams.threads);
  const CircleFit fit = fit_set<D, Methods>(set, batch.goal);
  store_together(fit, batch.out + index, lane, teams.threads);
  for (int k = lane; Methods == Scope::all && batch.outliers && k < stretch.size; k += teams.threads) {
    const std::int64_t i = stretch.first + k;
    batch.outliers[i] = fit.status == CircleStatus::ok && is_outlier(batch.points, i, set.sight.gate);
  }
}

/// Whether some sets were left.
bool run(Context& context, const Batch& batch, const Teams& teams) {
  const Scope scope = scope_of(batch.goal);
  constexpr std::array flat{sets_kernel<2, Scope::one_pass>, sets_kernel<2, Scope::algebraic>,
                            sets_kernel<2, Scope::least_squares>, sets_kernel<2, Scope::all>};
  const auto spatial = scope == Scope::all ? sets_kernel<3, Scope::all> : sets_kernel<3, Scope::least_squares>;
  const auto kernel = batch.dimensions == 3 ? spatial : flat.at(static_cast<std::size_t>(scope));
  double* some_left = context.mailbox();
  *some_left = 0;
  launch(context, kernel, divide_up(std::int64_t{teams.count} * teams.threads, block_size), block_size, batch, teams,
         some_left);
  context.synchronize();
  return *some_left != 0;
}

/// Every thread of a team repeats the algebra between passes, so teams are as small as keeps the GPU full and their
/// points in its caches.
int team_threads(const Batch& batch) {
  const std::int64_t mean = batch.size / batch.sets;
  const std::int64_t per_thread = std::clamp<std::int64_t>(batch.size >> 16, 1, batch.goal.distances ? 16 : 8);
  if (mean >= 256 * per_thread) return block_size;
  return static_cast<int>(smaller<std::uint64_t>(std::bit_ceil<std::uint64_t>(mean / per_thread), warp_size));
}

}  // namespace

std::vector<LongSet> fit_short_sets(Context& context, const Batch& batch) {
  // A block takes as long over a set of this length as the host would over all that there can be, one after another.
  const int for_block =
      static_cast<int>(larger<double>(std::sqrt(static_cast<double>(long_set * batch.size)), long_set));
  const int threads = team_threads(batch),
            for_team = threads == block_size ? for_block : smaller(512 * threads, for_block);
  if (!run(context, batch, {batch.sets, threads, for_team})) return {};

  std::vector<LongSet> sets = long_sets(context, batch, for_team);
  if (for_team < for_block) {
    const Buffer<LongSet> listed(context, sets);
    run(context, batch, {static_cast<int>(sets.size()), block_size, for_block, listed.data()});
  }
  std::erase_if(sets, [&](const LongSet& set) { return set.stretch.size <= for_block; });
  return sets;
}

}  // namespace roost::detail::gpu
