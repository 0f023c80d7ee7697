#include "sample/draw_table.hpp"

#include "roost/search.cuh"
#include "sample/random.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

constexpr int cell_bits = 15, last_cell = (1 << cell_bits) - 1, ends_held = 6;

/// Never falls as the point rises. So a point in a later cell than an item's end is past that end, exactly.
ROOST_INLINE std::int64_t cell_of(double point, double cells_per_unit) {
  return static_cast<std::int64_t>(point * cells_per_unit);
}

/// Where the stretch of each node ends, level by level from the root, in the arithmetic of `Descent`.
struct Ends {
  Levels tree, ends;
  double scale, total;

  [[nodiscard]] ROOST_INLINE int level_of(int step) const { return tree.depth - 1 - step; }
  [[nodiscard]] ROOST_INLINE int steps() const { return tree.depth; }
  [[nodiscard]] ROOST_INLINE int width(int step) const { return tree.length(level_of(step)) / fan; }

  ROOST_KERNEL void operator()(int step, int parent) const {
    const int level = level_of(step);
    const double* above = ends.at(level + 1);
    const double start = parent > 0 ? above[parent - 1] : 0;
    const double end = step > 0 ? above[parent] : total;
    Siblings sums = running_sums(tree.at(level) + parent * fan, level == 0 ? tree.unit : 1);
    const double all = sums.value[fan - 1];
    for (double& sum : sums.value) sum = sum < all ? smaller(start + sum * scale, end) : end;
    *reinterpret_cast<Siblings*>(ends.at(level) + parent * fan) = sums;
  }
};

/// The first item from `low` up to `high` that ends in this bucket or a later one, or `high`.
ROOST_INLINE int first_in(std::int64_t bucket, const double* end, int low, int high, double cells_per_unit) {
  const auto first_cell = static_cast<double>(bucket << cell_bits);
  for (int length = high - low; length > 0; length >>= 1) {
    const int half = length >> 1;
    low += only_if(end[low + half] * cells_per_unit < first_cell, length - half);
  }
  return low;
}

Buffer<Bucket> make_buckets(Context& context, const double* end, int items, int buckets, double cells_per_unit) {
  // A sparse table first, so that each bucket has a short search however uneven the weights are.
  constexpr int stride = 16;
  const Buffer<int> sparse = tabulate<int>(context, buckets / stride + 2, [=] ROOST_KERNEL(int s) {
    return first_in(std::int64_t{s} * stride, end, 0, items, cells_per_unit);
  });
  return tabulate<Bucket>(context, buckets, [=, near = sparse.data()] ROOST_KERNEL(int b) {
    Bucket bucket{first_in(b, end, near[b / stride], near[b / stride + 1], cells_per_unit), {}};
    const double first_cell = static_cast<double>(std::int64_t{b} << cell_bits);
    ROOST_UNROLL
    for (int k = 0; k < ends_held; ++k) {
      const double cell = end[smaller(bucket.first + k, items - 1)] * cells_per_unit;
      const std::int64_t inside =
          static_cast<std::int64_t>(smaller(cell, first_cell + last_cell)) - (std::int64_t{b} << cell_bits);
      bucket.end[k / 2] |= static_cast<std::uint32_t>(inside & last_cell) << (k % 2 * 16);
    }
    return bucket;
  });
}

struct TableDraw {
  std::uint64_t seed, first_pair;
  const Bucket* buckets;
  const double* end;
  double total, cells_per_unit;
  IndexWriter out;

  struct Points {
    double first, second;
  };
  struct Buckets {
    Bucket first, second;
  };

  [[nodiscard]] ROOST_KERNEL Points query(int pair) const {
    const RandomBits bits = random_bits(seed, Purpose::draws, first_pair + pair);
    return {unit_interval(bits.first) * total, unit_interval(bits.second) * total};
  }
  [[nodiscard]] ROOST_KERNEL const Bucket* bucket_of(double point) const {
    return buckets + static_cast<std::uint32_t>(cell_of(point, cells_per_unit) >> cell_bits);
  }
  [[nodiscard]] ROOST_KERNEL Buckets open(Points points) const {
    return {*bucket_of(points.first), *bucket_of(points.second)};
  }
  [[nodiscard]] ROOST_KERNEL static constexpr int steps() { return 0; }
  ROOST_KERNEL static void step(int /*left*/, Points /*points*/, Buckets& /*buckets*/) {}

  [[nodiscard]] ROOST_KERNEL int item_at(double point, const Bucket& bucket) const {
    // Each half of a word compares one end with the point's cell, and keeps the result in its top bit.
    constexpr std::uint32_t halves = 0x10001, tops = halves << cell_bits;
    const std::uint32_t cell = (static_cast<std::uint32_t>(cell_of(point, cells_per_unit)) & last_cell) * halves;
    std::uint32_t before = 0;
    std::uint32_t level = 0;
    for (const std::uint32_t pair : bucket.end) {
      const std::uint32_t earlier = cell + (tops - halves) - pair;
      before += (earlier & tops) >> cell_bits;
      level |= earlier ^ (earlier + halves);
    }
    const auto passed = static_cast<int>(before * halves >> 16);
    if (passed < ends_held && (level & tops) == 0) return bucket.first + passed;
    return bisect(end, bucket.first + passed, bucket_of(point)[1].first, point, Side::right);
  }
  ROOST_KERNEL void finish(int pair, Points points, const Buckets& found) const {
    out.put(2 * pair, item_at(points.first, found.first), item_at(points.second, found.second));
  }
};

}  // namespace

DrawTable::DrawTable(Context& context, const SumTree& tree) {
  const TreeView view = tree.view();
  Levels ends = tree.levels();
  ends_ = Buffer<double>(context, ends.nodes());
  ends.leaf = ends_.data();
  in_steps(context, Ends{tree.levels(), ends, view.scale, view.total});

  // Fewer items to a bucket overflow it less often, while the table still fits in a cache.
  const int items = tree.size();
  const int buckets = larger(items / (items <= 1 << 20 ? 2 : 3), 64);
  total_ = view.total;
  cells_per_unit_ = static_cast<double>(std::int64_t{buckets} << cell_bits) / view.total;
  // Rounding can put a point in one more bucket, and a search looks at the bucket after its own.
  buckets_ = make_buckets(context, ends_.data(), items, buckets + 2, cells_per_unit_);
}

void DrawTable::draw(Context& context, std::uint64_t seed, std::uint64_t first_pair, int pairs, IndexWriter out) const {
  look_up<2>(context, pairs, TableDraw{seed, first_pair, buckets_.data(), ends_.data(), total_, cells_per_unit_, out});
}

}  // namespace roost::detail::ROOST_BACKEND
