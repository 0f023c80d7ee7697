// One device's sampler: it chooses how to draw.
#include <optional>

#include "sample/draw_table.hpp"
#include "sample/tree_draws.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

class Draws final : public SamplerCore {
 public:
  Draws(Context& context, Numbers weights) : context_(context), tree_(context, weights, "weights") {}

  [[nodiscard]] Numbers weights() const override { return std::span(tree_.levels().leaf, tree_.size()); }
  void copy_weights(Output whole) const override { deliver(context_, tree_.levels().leaf, tree_.size(), whole); }
  [[nodiscard]] double total() const override { return tree_.total(); }
  [[nodiscard]] TreeView view() const override { return tree_.view(); }

  void change(WeightChange how, Indices items, Numbers numbers) override {
    table_.reset();
    draws_without_table_ = 0;
    if (how == WeightChange::set) tree_.set(items, numbers);
    if (how == WeightChange::add) tree_.add(items, numbers);
    if (how == WeightChange::append) tree_.append(numbers);
  }

  void draw(Sequence sequence, IndexOutput out) override {
    consider_table(out.size());
    write_indices(context_, out, [&](std::int64_t first, int count, IndexWriter writer) {
      const std::uint64_t next = sequence.next + first;
      if (!table_) return draw_from_tree(context_, tree_, {sequence.seed, next}, count, writer);
      // The table makes whole pairs of draws.
      const int before = static_cast<int>(next & 1);
      const int pairs = (count - before) / 2;
      const int done = before + 2 * pairs;
      draw_from_tree(context_, tree_, {sequence.seed, next}, before, writer);
      table_->draw(context_, sequence.seed, (next + 1) / 2, pairs, writer.from(before));
      draw_from_tree(context_, tree_, {sequence.seed, next + done}, count - done, writer.from(done));
    });
  }

  std::uint64_t draw_distinct(Sequence sequence, IndexOutput out) override {
    const Buffer<char> staged(context_, context_.is_resident(out.data()) ? 0 : out.bytes());
    const IndexWriter writer{staged.empty() ? out.data() : staged.data(), out.item_bytes() == 8};
    const std::uint64_t used = draw_distinct_from_tree(context_, tree_, sequence, static_cast<int>(out.size()), writer);
    context_.copy(out.data(), staged.data(), staged.bytes());
    return used;
  }

 private:
  /// Builds the table once the draws since the last change have cost about as much as that would.
  void consider_table(std::int64_t draws) {
    draws_without_table_ += draws;
    if (table_ || draws_without_table_ < tree_.size() / 8 + (on_gpu ? 1 << 20 : 1 << 7)) return;
    try {
      table_.emplace(context_, tree_);
    } catch (const MemoryError&) {
      draws_without_table_ = 0;  // the tree gives the same draws
    }
  }

  Context& context_;
  SumTree tree_;
  std::optional<DrawTable> table_;
  std::int64_t draws_without_table_ = 0;
};

}  // namespace

std::unique_ptr<SamplerCore> make_sampler(Context& context, Numbers weights) {
  return std::make_unique<Draws>(context, weights);
}

}  // namespace roost::detail::ROOST_BACKEND
