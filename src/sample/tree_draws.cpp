#include "sample/tree_draws.hpp"

#include "sample/random.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

struct TreeDraw {
  Sequence sequence;
  TreeView tree;
  IndexWriter out;

  [[nodiscard]] ROOST_KERNEL double query(int k) const {
    return unit_interval(draw_bits(sequence.seed, sequence.next + k)) * tree.total;
  }
  [[nodiscard]] ROOST_KERNEL Descent open(double /*point*/) const { return Descent::from_root(tree); }
  [[nodiscard]] ROOST_KERNEL int steps() const { return tree.depth; }
  ROOST_KERNEL void step(int level, double point, Descent& descent) const {
    descent.step(tree, level, point);
    if (!on_gpu && level > 0) prefetch(descent.next());
  }
  ROOST_KERNEL void finish(int k, double /*point*/, const Descent& descent) const { out.put(k, descent.node); }
};

/// The items of some draws that no earlier one of them gave, in their order, with their weights.
struct Firsts {
  Buffer<int> item;
  Buffer<double> weight;
  int count = 0;
};

/// Finds the first draw of each item, and gives the leaves their weights back.
struct FirstBids {
  const int* drawn;
  int count;
  double *leaf, *weight;
  int* is_first;

  [[nodiscard]] ROOST_INLINE static int steps() { return 3; }
  [[nodiscard]] ROOST_INLINE int width(int /*step*/) const { return count; }
  ROOST_KERNEL void operator()(int step, int k) const {
    const Bid first_wins(count - k);
    double* own = leaf + drawn[k];
    if (step == 0) {
      weight[k] = *own;
    } else if (step == 1) {
      first_wins.place(own);
    } else {
      is_first[k] = first_wins.has_won(own);
      if (is_first[k]) store_shared(own, weight[k]);
    }
  }
};

/// Appends to `found`, until that is full.
void keep_firsts(Context& context, double* leaf, const Buffer<int>& draws, Firsts& found) {
  const int count = static_cast<int>(draws.size());
  const Buffer<double> weights(context, count);
  const Buffer<int> places(context, count + 1);
  in_steps(context, FirstBids{draws.data(), count, leaf, weights.data(), places.data()});
  exclusive_scan(context, places.data(), count);
  const int room = static_cast<int>(found.item.size()) - found.count;
  for_each(context, count,
           [=, drawn = draws.data(), weight = weights.data(), place = places.data(), mailbox = context.mailbox(),
            to_item = found.item.data() + found.count, to_weight = found.weight.data() + found.count]
           ROOST_KERNEL(int k) {
             if (k == 0) mailbox[0] = smaller(place[count], room);
             if (place[k] == place[k + 1] || place[k] >= room) return;
             to_item[place[k]] = drawn[k];
             to_weight[place[k]] = weight[k];
           });
  found.count += static_cast<int>(receive<1>(context)[0]);
}

InputError too_few(int wanted, std::int64_t positive) {
  return InputError(text(wanted, " distinct draws were asked for, but only ", positive, " weights are positive"));
}

constexpr int half_bits = 31, half_mask = INT_MAX;

/// 62 bits that rise with time / weight. That ratio may be past the range of a double, so the exponent has 12 bits.
ROOST_INLINE std::uint64_t clock_key(double time, double weight) {
  if (weight == 0) return (std::uint64_t{1} << 2 * half_bits) - 1;
  const int shift = weight < 1 ? 512 : -512;
  const auto bits = same_bits<std::uint64_t>(time / (weight * power_of_two(shift)));
  return (bits + (static_cast<std::uint64_t>(shift + 512) << 52)) >> 2;
}

}  // namespace

void draw_from_tree(Context& context, const SumTree& tree, Sequence sequence, int count, IndexWriter out) {
  look_up<1>(context, count, TreeDraw{sequence, tree.view(), out});
}

// Between runs the items found lose their weight, so that heavy ones do not come up for ever.
Distinct by_first_appearance(Context& context, SumTree& tree, int count, Sequence sequence) {
  Firsts found{{context, static_cast<std::size_t>(count)}, {context, static_cast<std::size_t>(count)}};
  const std::uint64_t start = sequence.next;
  int removed = 0;
  const auto put_back = [&] {
    tree.set(std::span(found.item.data(), removed), std::span(found.weight.data(), removed));
  };
  try {
    for (std::int64_t most = max_items; true;) {
      const int missing = count - found.count;
      const Buffer<int> draws(context, smaller<std::int64_t>(missing + missing / 3 + 16, most));
      draw_from_tree(context, tree, sequence, static_cast<int>(draws.size()), {draws.data()});
      sequence.next += draws.size();
      keep_firsts(context, tree.levels().leaf, draws, found);
      if (found.count == count) break;

      const int fresh = found.count - removed;
      const Buffer<float> zeros = Buffer<float>::zeros(context, fresh);
      tree.set(std::span(found.item.data() + removed, fresh), std::span(zeros.data(), fresh));
      removed = found.count;
      if (tree.total() == 0) throw too_few(count, removed);
      most = 64 * std::int64_t{fresh} + 1024;
    }
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
  return {std::move(found.item), sequence.next - start};
}

Distinct by_clocks(Context& context, const SumTree& tree, int count, Sequence sequence) {
  const int size = tree.size();
  const double* weight = tree.levels().leaf;
  const auto positive = static_cast<int>(
      total<1>(context, size, [=] ROOST_KERNEL(int i) { return Sums<1>{weight[i] > 0 ? 1.0 : 0.0}; })[0]);
  if (positive < count) throw too_few(count, positive);

  Buffer<int> items(context, size);
  Buffer<int> keys(context, size);
  const Buffer<int> high_halves(context, size);
  int* high = high_halves.data();
  stream(context, size, [=, item = items.data(), low = keys.data()] ROOST_KERNEL(int i) {
    const double time = -portable_log(unit_interval(draw_bits(sequence.seed, sequence.next + i) | 1 << 12));
    const std::uint64_t key = clock_key(time, weight[i]);
    item[i] = i;
    low[i] = static_cast<int>(key & half_mask);
    high[i] = static_cast<int>(key >> half_bits);
  });
  sort_pairs(context, keys, items, half_mask);
  stream(context, size, [=, item = items.data(), key = keys.data()] ROOST_KERNEL(int k) { key[k] = high[item[k]]; });
  sort_pairs(context, keys, items, half_mask);
  return {std::move(items), static_cast<std::uint64_t>(size)};
}

}  // namespace roost::detail::ROOST_BACKEND
