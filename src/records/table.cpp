#include "records/table.hpp"

#include "runtime/backend.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

using namespace records;
using Offset = std::int64_t;

void link_lists(Context& context, Offset* begin, const Offset* end, Offset n, Offset first) {
  for_each(context, static_cast<int>(n), [=] ROOST_KERNEL(int k) { begin[k] = k == 0 ? first : end[k - 1]; });
}

/// Copies items whose size and addresses are multiples of `item_bytes`.
template <class Threads>
ROOST_KERNEL void copy_items(const Threads& team, char* to, const char* from, std::size_t item_bytes, Offset items) {
  const auto copy_as = [&](auto unit) {
    using Unit = decltype(unit);
    const std::size_t units = items * item_bytes / sizeof(Unit);
    for (std::size_t k = team.lane; k < units; k += team.size) {
      reinterpret_cast<Unit*>(to)[k] = reinterpret_cast<const Unit*>(from)[k];
    }
  };
  item_bytes % 8 == 0 ? copy_as(std::int64_t{}) : item_bytes % 4 == 0 ? copy_as(int{}) : copy_as(char{});
}

void scatter(Context& context, const char* data, const Offset* positions, int n, const Target* targets, int count) {
  for_each(context, n, [=] ROOST_KERNEL(int k) {
    const Offset position = positions[k];
    for (int c = 0; c < count; ++c) {
      const Target target = targets[c];
      const char* flat = data + target.place;
      copy_items(Solo{}, target.flat + position * target.item_bytes, flat + k * target.item_bytes, target.item_bytes,
                 1);
      if (target.begin == nullptr) continue;
      target.begin[position] = k == 0 ? target.first_begin : reinterpret_cast<const Offset*>(flat)[k - 1];
    }
  });
}

/// Replaces the ends of n lists by those that they get when laid one after another. Returns the last.
Offset close_up(Context& context, const Offset* begin, Offset* end, int n) {
  constexpr int run = 256;
  const int runs = divide_up(n, run);
  const Buffer<Offset> sums = tabulate<Offset>(context, runs, [=] ROOST_KERNEL(int r) {
    Offset sum = 0;
    for (Offset k = Offset{r} * run; k < smaller<Offset>(n, Offset{r + 1} * run); ++k)
      end[k] = sum += end[k] - begin[k];
    return sum;
  });
  std::vector<Offset> before = sums.to_host();
  Offset total = 0;
  for (Offset& sum : before) total += std::exchange(sum, total);
  sums.copy_from(before.data());
  const Offset* base = sums.data();
  for_each(context, n, [=] ROOST_KERNEL(int k) { end[k] += base[k / run]; });
  return total;
}

/// Stretch k of the old column starts at from[k], and in the new one it ends at end[k]. With no `end` each is one item,
/// and with no `from` they are in order.
struct Stretches {
  const Offset *from, *end;
  int count;
  Offset items;
};

void copy_stretches(Context& context, Stretches stretches, void* to, const void* from, std::size_t item_bytes) {
  if (stretches.from == nullptr) return context.copy(to, from, stretches.items * item_bytes);
  const RowShape shape{.team_size = team_size(stretches.items, stretches.count, 4)};
  for_each_row(context, Items{stretches.count}, shape, [=] ROOST_KERNEL(const Team& team, int k) {
    const Offset first = stretches.end == nullptr || k == 0 ? k : stretches.end[k - 1];
    copy_items(team, static_cast<char*>(to) + first * item_bytes,
               static_cast<const char*>(from) + stretches.from[k] * item_bytes, item_bytes,
               stretches.end == nullptr ? 1 : stretches.end[k] - first);
  });
}

Table gather(Context& context, const Types& types, const Table& from, const Offset* positions, int n,
             std::span<const Offset> more) {
  Table table;
  std::vector<Stretches> lists(types.size());
  // Until the end, the new lists keep their old begins, from which the columns of their items are copied.
  for (std::size_t c = 0; c < types.size(); ++c) {
    const Stretches own = types[c].parent < 0 ? Stretches{positions, nullptr, n, n} : lists[types[c].parent];
    const Table::Stored& stored = table.columns.emplace_back(
        context, types[c], own.items, more.empty() ? 0 : spare_room(types[c], own.items, more[c]));
    if (own.items == 0) continue;
    copy_stretches(context, own, stored.flat.data(), from.columns[c].flat.data(), flat_bytes(types[c]));
    if (types[c].item_bytes != 0) continue;
    copy_stretches(context, own, stored.begin.data(), from.columns[c].begin.data(), sizeof(Offset));
    const auto count = static_cast<int>(own.items);
    lists[c] = {stored.begin.data(), stored.end(), count, close_up(context, stored.begin.data(), stored.end(), count)};
  }
  for (const Table::Stored& stored : table.columns) {
    if (!stored.begin.empty()) link_lists(context, stored.begin.data(), stored.end(), stored.used, 0);
  }
  return table;
}

}  // namespace

TableKernels table_kernels() { return {link_lists, scatter, gather}; }

}  // namespace roost::detail::ROOST_BACKEND
