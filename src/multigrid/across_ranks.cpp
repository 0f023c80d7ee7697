#include "multigrid/across_ranks.hpp"

#include "roost/error.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// A level with no more rows than this, or than a few for each rank, is given whole to every rank. Its work is then
/// done many times over, but costs less than the messages would.
constexpr int gathered_rows = 4000, gathered_rows_a_rank = 32;

/// The aggregates that a row refers to: in slot -1 its own, and then its columns of P. None is -1.
struct Slots {
  int* aggregate;
  Weights *right, *left;

  [[nodiscard]] ROOST_INLINE int get(int i, int slot) const {
    return slot < 0 ? aggregate[i] : right[i].column(slot) == Weights::none ? -1 : right[i].column(slot);
  }
  ROOST_INLINE void set(int i, int slot, int id) const {
    if (slot < 0) return void(aggregate[i] = id);
    right[i].set(slot, id < 0 ? Weights::none : id, right[i].weight(slot));
    if (left) left[i].set(slot, right[i].column(slot), left[i].weight(slot));
  }
};

Slots slots_of(const Level& level) {
  return {level.down.aggregate.data(), level.down.right.data(), level.down.left.data()};
}

}  // namespace

CoarseUnknowns::CoarseUnknowns(Context& context, Level& level, int own_aggregates)
    : context_(context), level_(level), unknowns_(*level.overlap->peers, own_aggregates) {
  share_slots(-1, 0);
}

void CoarseUnknowns::share_columns() { share_slots(0, Weights::most); }

void CoarseUnknowns::share_slots(int first, int end) {
  const Slots slots = slots_of(level_);
  const Overlap& overlap = *level_.overlap;
  const OwnRows own = overlap.own();
  const int ghosts = static_cast<int>(overlap.unknowns.ghosts().size());
  std::vector<std::int64_t> known(size());
  for (int k = 0; k < size(); ++k) known[k] = unknowns_.global(k);
  const Buffer<std::int64_t> globals(context_, known);
  const Buffer<std::int64_t> arrivals(context_, static_cast<std::size_t>(end - first) * ghosts);
  const std::int64_t* global = globals.data();
  for (int slot = first; slot < end; ++slot) {
    std::int64_t* arrived = arrivals.data() + static_cast<std::size_t>(slot - first) * ghosts;
    overlap.all.start_with<std::int64_t>(context_, [=] ROOST_KERNEL(int i) -> std::int64_t {
      return slots.get(i, slot) < 0 ? -1 : global[slots.get(i, slot)];
    });
    overlap.all.finish_with<std::int64_t>(context_, {}, [=] ROOST_KERNEL(int i, std::int64_t id, Appender&) {
      arrived[i < own.first ? i : i - own.size()] = id;
    });
  }

  const std::vector<std::int64_t> ids = arrivals.to_host();
  std::vector<std::int64_t> named = ids;
  std::erase(named, -1);
  move_to(unknowns_.with(named));
  std::vector<int> local(ids.size());
  std::ranges::transform(ids, local.begin(), [&](std::int64_t id) { return id < 0 ? -1 : unknowns_.local(id); });
  const Buffer<int> resident(context_, local);
  const int* id = resident.data();
  for_each(context_, ghosts, [=] ROOST_KERNEL(int k) {
    for (int slot = first; slot < end; ++slot)
      slots.set(k < own.first ? k : k + own.size(), slot, id[(slot - first) * ghosts + k]);
  });
}

void CoarseUnknowns::move_to(Unknowns wider) {
  if (wider.size() >= Weights::none) throw InputError("a rank has too many rows for multigrid; use more ranks");
  const Buffer<int> numbers = renumbering(context_, unknowns_, wider);
  const int* number = numbers.data();
  const Slots slots = slots_of(level_);
  for_each(context_, level_.A.rows, [=] ROOST_KERNEL(int i) {
    for (int slot = -1; slot < (slots.right ? Weights::most : 0); ++slot) {
      slots.set(i, slot, slots.get(i, slot) < 0 ? -1 : number[slots.get(i, slot)]);
    }
  });
  unknowns_ = std::move(wider);
}

Csr CoarseUnknowns::extend(const Csr& coarse) {
  Peers& peers = *level_.overlap->peers;
  CsrView rows = coarse.view();
  rows.start += unknowns_.below();
  rows.rows = unknowns_.owned();
  Transfer& down = level_.down;
  down.gathers = unknowns_.total() <= larger(gathered_rows, gathered_rows_a_rank * peers.size());
  Part part = make_part(context_, peers, rows, unknowns_, down.gathers ? Reach::everything : Reach::two_links);
  move_to(part.overlap->unknowns);
  down.members = transpose(context_, down.right, part.A.rows, own());
  down.product.widen(context_, part.A.rows);
  down.below = std::move(part.overlap);
  return std::move(part.A);
}

void share_weights(Context& context, const Level& level, const Buffer<Weights>& rows) {
  Weights* weights = rows.data();
  bool* reweighed = level.down.reweighed.data();
  const ItemSet& arrived = level.down.arrived;
  const ItemSet::View set = arrived.view();
  arrived.clear(context);
  level.overlap->all.start(context, static_cast<const Weights*>(weights));
  const auto take = [=] ROOST_KERNEL(int i, const Weights& sent, Appender& list) {
    Weights row = weights[i];
    for (int k = 0; k < Weights::most; ++k) row.set(k, row.column(k), sent.weight(k));
    if (row.same_as(weights[i])) return;
    weights[i] = row;
    reweighed[i] = true;
    set.insert(i, list);
  };
  level.overlap->all.finish_with<Weights>(context, arrived.list(), take);
}

Buffer<int> border_rows(Context& context, const Level& level) {
  const CsrView A = level.A;
  const OwnRows own = level.own();
  const Buffer<int> ranks =
      group_starts(context, A.rows, [=] ROOST_KERNEL(int i) { return int{own.has(i) && !own.is_inner(A, i)}; });
  const int* rank = ranks.data();
  return tabulate<int>(context, ranks.read(A.rows), [=] ROOST_KERNEL(int k) { return group_of(rank, A.rows, k); });
}

}  // namespace roost::detail::ROOST_BACKEND
