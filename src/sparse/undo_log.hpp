#pragma once

#include "runtime/item_set.hpp"

namespace roost::detail::ROOST_BACKEND {

/// The values that changed positions had at the last checkpoint.
struct UndoLog {
  Buffer<unsigned> bits;  ///< the list's length, then a bit for each position; empty before the first checkpoint
  Buffer<int> position;
  Buffer<double> value;
  int count = 0;

  [[nodiscard]] bool is_active() const { return !bits.empty(); }
  [[nodiscard]] ItemSet::View saved() const { return {bits.data() + 1}; }

  /// Makes room for the bits of this many positions.
  void cover(Context& context, int positions) {
    auto wider = Buffer<unsigned>::zeros(context, divide_up(positions, 32) + 1);
    if (is_active()) context.copy(wider.data(), bits.data(), smaller(bits.bytes(), wider.bytes()));
    bits = std::move(wider);
  }

  void reserve(Context& context, std::int64_t more, int positions) {
    if (smaller<std::int64_t>(count + more, positions) <= std::ssize(position)) return;
    const auto room = smaller<std::int64_t>(larger<std::int64_t>(count + more, 2 * std::ssize(position)), positions);
    Buffer<int> more_positions(context, room);
    Buffer<double> more_values(context, room);
    context.copy(more_positions.data(), position.data(), count * sizeof(int));
    context.copy(more_values.data(), value.data(), count * sizeof(double));
    position = std::move(more_positions);
    value = std::move(more_values);
  }

  /// Saves the values at the positions which(k), for k below n, that are not -1.
  template <class F>
  void save(Context& context, const double* given, int n, F which) {
    const ItemSet::View set = saved();
    collect(context, Items{n}, {}, {position.data(), bits.data()},
            [=] ROOST_KERNEL(const Team&, int k, Appender& list) {
              const int p = which(k);
              if (p >= 0) set.insert(p, list);
            });
    const int before = std::exchange(count, static_cast<int>(bits.read(0)));
    const int* fresh = position.data() + before;
    double* old = value.data() + before;
    for_each(context, count - before, [=] ROOST_KERNEL(int k) { old[k] = given[fresh[k]]; });
  }

  void clear(Context& context) {
    unsigned* word = saved().bits;
    for_each(context, Items{count, position.data()}, [=] ROOST_KERNEL(int p) { store_shared(word + p / 32, 0U); });
    context.fill(bits.data(), 0, sizeof(unsigned));
    count = 0;
  }
};

}  // namespace roost::detail::ROOST_BACKEND
