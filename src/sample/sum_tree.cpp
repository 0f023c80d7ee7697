#include "sample/sum_tree.hpp"

#include "sparse/matrix_core.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

constexpr unsigned no_fault = ~0U;
/// Sums of up to 2^31 weights do not overflow in this unit.
constexpr double small_unit = 0x1p-64;

/// Writes every leaf, and level 1.
struct Assignment {
  RealReader weights;
  int size;
  static constexpr int steps = 1, levels = 1;

  [[nodiscard]] ROOST_INLINE static int width(const Levels& tree) { return tree.length(1); }
  [[nodiscard]] ROOST_INLINE static int nodes(const Levels& tree, int level) { return tree.length(level); }
  [[nodiscard]] ROOST_KERNEL static int node(const Levels& /*tree*/, int /*level*/, int k) { return k; }

  ROOST_KERNEL void operator()(const Levels& tree, unsigned* fault, int /*step*/, int parent) const {
    double* sum = tree.at(1) + parent;
    const int first = parent * fan;
    if (first >= tree.length(0)) {
      *sum = 0;
      return;
    }
    Siblings leaves = weights.typed([&](const auto* weight) {
      Siblings read{};
      if (first + fan <= size) {
        for (int k = 0; k < fan; ++k) read.value[k] = static_cast<double>(weight[first + k]);
      } else {
        ROOST_UNROLL
        for (int k = 0; k < fan; ++k) read.value[k] = first + k < size ? static_cast<double>(weight[first + k]) : 0;
      }
      return read;
    });
    bool valid = true;
    for (double& leaf : leaves.value) valid &= is_weight(leaf += 0.0);  // which turns -0 into 0
    *reinterpret_cast<Siblings*>(tree.leaf + first) = leaves;
    *sum = running_sums(leaves.value, tree.unit).value[fan - 1];
    if (valid) return;
    ROOST_UNROLL
    for (int k = 0; k < fan; ++k) {
      if (!is_weight(leaves.value[k])) atomic_min(fault, first + k);
    }
  }
};

/// Checks some changes, and writes their leaves if all are valid.
struct Changes {
  IndexReader items;  ///< if there are none, the items from `limit - count` on
  RealReader weights;
  int count, limit;
  static constexpr int steps = 3, levels = 0;

  [[nodiscard]] ROOST_KERNEL std::int64_t item(int k) const { return items.data ? items[k] : limit - count + k; }
  [[nodiscard]] ROOST_INLINE int width(const Levels& /*tree*/) const { return count; }
  [[nodiscard]] ROOST_INLINE int nodes(const Levels& tree, int level) const {
    return smaller(count, tree.length(level));
  }
  [[nodiscard]] ROOST_KERNEL int node(const Levels& tree, int level, int k) const {
    if (count >= tree.length(level)) return k;
    const std::int64_t i = item(k);
    return is_outside(i, limit) ? 0 : static_cast<int>(i >> (fan_bits * level));
  }

  ROOST_KERNEL void operator()(const Levels& tree, unsigned* fault, int step, int turn) const {
    const int k = count - 1 - turn;  // so that the winners tend to bid first
    const std::int64_t i = item(k);
    if (step == 0) {
      if (is_outside(i, limit) | !is_weight(weights[k])) return atomic_min(fault, k);
      for (int level = 0; level < smaller(tree.depth, 4); ++level) prefetch(tree.at(level) + (i >> (fan_bits * level)));
      return;
    }
    if (load_shared(fault) != no_fault) return;
    const Bid last_wins(k);
    if (step == 1) {
      if (count <= limit || last_wins.can_win(tree.leaf + i)) last_wins.place(tree.leaf + i);
    } else if (last_wins.has_won(tree.leaf + i)) {
      store_shared(tree.leaf + i, weights[k] + 0.0);
    }
  }
};

/// The steps of `Leaves`, then one for each level that they leave stale. The step for the root reports to the host.
template <class Leaves>
struct Update {
  Leaves leaves;
  Levels tree;
  unsigned* fault;
  double* mailbox;

  [[nodiscard]] ROOST_INLINE static int level_of(int step) { return step - Leaves::steps + Leaves::levels + 1; }
  [[nodiscard]] ROOST_INLINE int steps() const { return Leaves::steps + larger(tree.depth - Leaves::levels, 1); }
  [[nodiscard]] ROOST_INLINE int width(int step) const {
    if (step < Leaves::steps) return leaves.width(tree);
    return level_of(step) < tree.depth ? leaves.nodes(tree, level_of(step)) : 1;
  }
  ROOST_KERNEL void operator()(int step, int k) const {
    const int level = level_of(step);
    if (step < Leaves::steps) {
      leaves(tree, fault, step, k);
    } else if (level < tree.depth) {
      tree.renew(level, leaves.node(tree, level, k));
    } else {
      const auto first_fault = static_cast<int>(*fault);
      mailbox[0] = tree.renew(tree.depth, 0);
      mailbox[1] = first_fault;
      *fault = no_fault;
    }
  }
};

/// For the last amount of each item its weight after all of them, and otherwise zero.
Buffer<double> sums_in_order(Context& context, const double* leaf, int size, IndexReader items, int count,
                             RealReader amounts) {
  Buffer<int> keys(context, count);
  Buffer<int> order = tabulate<int>(context, count, [=, key = keys.data()] ROOST_KERNEL(int k) {
    key[k] = is_outside(items[k], size) ? size : static_cast<int>(items[k]);
    return k;
  });
  sort_pairs(context, keys, order, size);
  const int *item = keys.data(), *place = order.data();
  // Side by side, so that the one thread that sums an item's amounts need not wait for each.
  const Buffer<double> sorted = tabulate<double>(context, count, [=] ROOST_KERNEL(int p) { return amounts[place[p]]; });
  Buffer<double> sums(context, count);
  for_each(context, count, [=, amount = sorted.data(), sum = sums.data()] ROOST_KERNEL(int p) {
    const int i = item[p];
    double weight = 0;
    if (p + 1 == count || item[p + 1] != i) {
      weight = i < size ? leaf[i] : 0;
      int next = p > 0 && item[p - 1] == i ? first_not_less(item, 0, p, i) : p;
      constexpr int batch = 32;
      for (; next + batch <= p; next += batch) {
        ROOST_UNROLL
        for (int k = 0; k < batch; ++k) weight += amount[next + k];
      }
      for (; next <= p; ++next) weight += amount[next];
    }
    sum[place[p]] = weight;
  });
  return sums;
}

#ifndef __CUDACC__
/// Changes whose leaves are written already.
struct Written : Changes {
  static constexpr int steps = 0;
};

/// With room for the weights `before`, it adds. If a change is not valid, it makes none and returns false.
template <class T>
bool change_in_turn(double* leaf, const Changes changes, const T* number, double* before) {
  const int count = changes.count;
  const bool adds = before != nullptr;
  bool valid = true;
  for (int k = 0; k < count; ++k)
    valid &= !is_outside(changes.item(k), changes.limit) && (adds || is_weight(number[k]));
  if (!valid) return false;
  bool stays_valid = true;
  for (int k = 0; k < count; ++k) {
    prefetch(leaf + changes.item(smaller(k + 32, count - 1)));
    double* own = leaf + changes.item(k);
    const double old = adds ? *own : 0.0, weight = old + static_cast<double>(number[k]);
    if (adds) before[k] = old;
    *own = weight;
    stays_valid &= is_weight(weight);
  }
  for (int k = 0; !stays_valid && k < count; ++k) valid &= is_weight(leaf[changes.item(k)]);
  for (int k = count - 1; adds && !valid && k >= 0; --k) leaf[changes.item(k)] = before[k];
  return valid;
}
#endif

double number_at(Context& context, Numbers numbers, int k) { return doubles_of(context, numbers.slice(k, 1))[0]; }

}  // namespace

SumTree::SumTree(Context& context, Numbers weights, const char* array, std::int64_t capacity)
    : context_(&context),
      size_(checked_count(weights.size, array)),
      levels_(larger<std::int64_t>(capacity, size_)),
      nodes_(context, levels_.nodes()),
      fault_(context, 1) {
  levels_.leaf = nodes_.data();
  fault_.fill_bytes(0xff);
  const ResidentReals resident(context, weights, array);
  const int bad = assign(resident.reader());
  if (bad >= 0) refuse_weight(array, bad, number_at(context, weights, bad));
}

int SumTree::assign(RealReader weights) {
  in_steps(*context_, Update<Assignment>{{weights, size_}, levels_, fault_.data(), context_->mailbox()});
  return await_result(size_);
}

#ifdef __CUDACC__
bool SumTree::try_in_turn(IndexReader /*items*/, int /*count*/, RealReader /*numbers*/, int /*limit*/, bool /*adds*/) {
  return false;
}
#else
bool SumTree::try_in_turn(IndexReader items, int count, RealReader numbers, int limit, bool adds) {
  const Written changes{{items, numbers, count, limit}};
  const Buffer<double> before(*context_, adds ? count : 0);
  if (!numbers.typed([&](const auto* number) { return change_in_turn(levels_.leaf, changes, number, before.data()); }))
    return false;
  in_steps(*context_, Update<Written>{changes, levels_, fault_.data(), context_->mailbox()});
  await_result(limit);
  return true;
}
#endif

int SumTree::change(IndexReader items, int count, RealReader weights, int limit) {
  if (try_in_turn(items, count, weights, limit, false)) return -1;
  in_steps(*context_, Update<Changes>{{items, weights, count, limit}, levels_, fault_.data(), context_->mailbox()});
  return await_result(limit);
}

int SumTree::await_result(int size) {
  const Sums<2> result = receive<2>(*context_);
  if (result[1] >= 0) return static_cast<int>(result[1]);
  size_ = size;
  root_ = result[0];
  const bool unit_fits = levels_.unit == 1 ? is_finite(root_) : root_ > 0x1p500;
  if (unit_fits) return -1;
  levels_.unit = levels_.unit == 1 ? small_unit : 1;
  return assign({levels_.leaf});
}

void SumTree::refuse_bad_item(IndexReader items, int k) const {
  const std::int64_t item = items.read(*context_, k);
  if (is_outside(item, size_)) throw out_of_range("items", k, item, size_, "weights");
}

void SumTree::set(Indices items, Numbers weights) {
  require_length("weights", weights.size, items.size(), "items");
  const int count = checked_count(items.size(), "changes");
  if (count == 0) return;
  const ResidentIndices resident_items(*context_, items);
  const ResidentReals resident_weights(*context_, weights, "weights");
  const int bad = change(resident_items.reader(), count, resident_weights.reader(), size_);
  if (bad < 0) return;
  refuse_bad_item(resident_items.reader(), bad);
  refuse_weight("weights", bad, number_at(*context_, weights, bad));
}

void SumTree::add(Indices items, Numbers amounts) {
  require_length("amounts", amounts.size, items.size(), "items");
  const int count = checked_count(items.size(), "changes");
  if (count == 0) return;
  const ResidentIndices resident_items(*context_, items);
  const ResidentReals resident_amounts(*context_, amounts, "amounts");
  const IndexReader item = resident_items.reader();
  if (try_in_turn(item, count, resident_amounts.reader(), size_, true)) return;
  const Buffer<double> sums = sums_in_order(*context_, levels_.leaf, size_, item, count, resident_amounts.reader());
  const int bad = change(item, count, {sums.data()}, size_);
  if (bad < 0) return;
  refuse_bad_item(item, bad);
  throw InputError(text("amounts[", bad, "] would leave the weight of item ", item.read(*context_, bad), " at ",
                        sums.read(bad), "; it must stay finite and not negative"));
}

void SumTree::append(Numbers weights) {
  const int size = checked_count(size_ + weights.size, "weights");
  if (size == size_) return;
  if (size > levels_.capacity) {
    const std::int64_t room = smaller(max_items, larger<std::int64_t>(size, levels_.capacity * 3 / 2));
    *this = SumTree(*context_, std::span(levels_.leaf, size_), "weights", room);
  }
  const ResidentReals resident(*context_, weights, "weights");
  const int bad = change({}, size - size_, resident.reader(), size);
  if (bad >= 0) refuse_weight("weights", bad, number_at(*context_, weights, bad));
}

}  // namespace roost::detail::ROOST_BACKEND
