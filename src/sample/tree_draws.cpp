#include "sample/tree_draws.hpp"

#include "sample/clocks.hpp"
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

}  // namespace

void draw_from_tree(Context& context, const SumTree& tree, Sequence sequence, int count, IndexWriter out) {
  look_up<1>(context, count, TreeDraw{sequence, tree.view(), out});
}

// The first appearances in runs of draws with replacement. Between runs the items found lose their weight, so that
// heavy ones do not come up for ever. Once that would cost more than a race of all the items, a race gives the rest.
std::uint64_t draw_distinct_from_tree(Context& context, SumTree& tree, Sequence sequence, int count, IndexWriter out) {
  const std::uint64_t start = sequence.next;
  Firsts found;
  int removed = 0;
  const auto require = [&](int positive) {
    if (positive >= count) return;
    throw InputError(text(count, " distinct draws were asked for, but only ", positive, " weights are positive"));
  };
  const auto put_back = [&] {
    tree.set(std::span(found.item.data(), removed), std::span(found.weight.data(), removed));
  };
  try {
    for (std::int64_t most = max_items, allowed = tree.size() / 16; true;) {
      const int missing = count - found.count;
      const std::int64_t run = smaller(std::int64_t{missing} + missing / 3 + 16, most);
      // What one run leaves takes several draws an item.
      if (run + (removed > 0 ? 6 * std::int64_t{missing} : 0) > allowed) {
        require(found.count + by_clocks(context, tree, missing, sequence, out.from(found.count)));
        break;
      }
      allowed -= run + tree.size() / 256;
      if (found.item.empty()) found = {Buffer<int>(context, count), Buffer<double>(context, count)};
      const Buffer<int> draws(context, run);
      draw_from_tree(context, tree, sequence, static_cast<int>(run), {draws.data()});
      sequence.next += run;
      keep_firsts(context, tree.levels().leaf, draws, found);
      if (found.count == count) break;

      const int fresh = found.count - removed;
      const Buffer<float> zeros = Buffer<float>::zeros(context, fresh);
      tree.set(std::span(found.item.data() + removed, fresh), std::span(zeros.data(), fresh));
      removed = found.count;
      if (tree.total() == 0) require(removed);
      most = 64 * std::int64_t{fresh} + 1024;
    }
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
  if (found.count > 0) stream(context, found.count, Widen{found.item.data(), out});
  return sequence.next - start;
}

}  // namespace roost::detail::ROOST_BACKEND
