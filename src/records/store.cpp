#include <algorithm>
#include <bit>
#include <limits>

#include "records/table.hpp"
#include "roost/error.hpp"
#include "runtime/host_arrays.hpp"
#include "runtime/text.hpp"

namespace roost::detail::records {

namespace {

/// The positions in host memory. Throws InputError if one is outside.
std::vector<std::int64_t> checked(Context& context, Indices given, std::size_t records) {
  std::vector<std::int64_t> positions(given.size());
  const HostIndices on_host(context, given);
  for (std::int64_t k = 0; k < on_host.size(); ++k) positions[k] = on_host[k];
  const auto bad =
      std::ranges::find_if(positions, [&](std::int64_t k) { return static_cast<std::size_t>(k) >= records; });
  if (bad == positions.end()) return positions;
  throw InputError(text("positions[", bad - positions.begin(), "] is ", *bad, ", but there are ", records,
                        " records; count from 0"));
}

/// Keeps the last of each position, and returns where those stood in the list.
std::vector<std::int64_t> drop_repeats(std::vector<std::int64_t>& positions) {
  std::vector<int> seen(std::bit_ceil(4 * positions.size()), -1);
  std::vector<std::int64_t> kept(positions.size());
  std::size_t first = positions.size();
  for (std::size_t k = positions.size(); k-- > 0;) {
    const auto position = static_cast<int>(positions[k]);
    std::size_t at = position * std::uint64_t{0x9e3779b97f4a7c15} >> 30;
    while (seen[at &= seen.size() - 1] >= 0 && seen[at] != position) ++at;
    if (std::exchange(seen[at], position) == position) continue;
    kept[--first] = static_cast<std::int64_t>(k);
    positions[first] = position;
  }
  for (auto* list : {&positions, &kept}) list->erase(list->begin(), list->begin() + static_cast<std::ptrdiff_t>(first));
  return kept;
}

Column column_at(void* flat, std::int64_t* begin, ColumnType type) {
  return type.item_bytes != 0 ? Column{flat, nullptr} : Column{begin, static_cast<std::int64_t*>(flat)};
}

}  // namespace

Table::Stored::Stored(Context& context, ColumnType type, std::int64_t items, std::int64_t spare)
    : used(items), room(items + spare) {
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  const bool is_list = type.item_bytes == 0;
  if ((is_list || type.parent < 0) && items + spare > most) {
    throw InputError(text("there are ", items, " records, or strings or vectors in one field, and with room for ",
                          spare, " changes that passes the limit of ", most, "; split them over several Records"));
  }
  flat = Buffer<char>(context, room * flat_bytes(type));
  if (is_list) begin = Buffer<std::int64_t>(context, room);
}

struct Store::State {
  Device device;
  Types types;
  std::size_t size;
  Context& context = *device.context();
  TableKernels kernels = ROOST_DISPATCH(context, table_kernels());
  Table table;

  State(Device own, Types own_types, std::size_t records)
      : device(std::move(own)), types(std::move(own_types)), size(records) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  /// Kernels that the caller put on the default stream may still use the memory, so it is freed after them.
  ~State() {
    try {
      const Call call(context);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a GPU that has failed runs no kernel
    }
  }

  /// What each column has used, after making room for more.
  std::vector<std::int64_t> make_room(const std::vector<std::int64_t>& more) {
    std::vector<std::int64_t> used(types.size());
    for (std::size_t c = 0; c < types.size(); ++c) {
      if (types[c].parent < 0 || table.columns[c].used + more[c] <= table.columns[c].room) continue;
      table = kernels.gather(context, types, table, nullptr, static_cast<int>(size), more);
    }
    std::ranges::transform(table.columns, used.begin(), &Table::Stored::used);
    return used;
  }

  /// All that a change needs travels in one message: the flat columns, the positions, and the targets.
  void replace(const std::vector<std::int64_t>& positions, const Source& source) {
    Flattening flat(types, source);
    const std::vector<std::int64_t> items = flat.items();
    const std::vector<std::int64_t> used = make_room(items);
    flat.start_after(used);
    const std::vector<std::size_t> places = flat.arrange(0, flat.blocks());
    std::vector<Target> targets;
    for (std::size_t c = 0; c < types.size(); ++c) {
      if (types[c].parent >= 0) continue;
      const Table::Stored& column = table.columns[c];
      targets.push_back({column.flat.data(), column.begin.data(), places[c], flat_bytes(types[c]),
                         types[c].item_bytes == 0 ? used[c + 1] : 0});
    }
    const std::size_t targets_at = places.back() + std::span(positions).size_bytes();
    const Buffer<char> message(context, targets_at + std::span(targets).size_bytes());
    const auto staged = std::make_unique_for_overwrite<char[]>(context.is_gpu() ? message.size() : 0);
    char* draft = context.is_gpu() ? staged.get() : message.data();
    flat.write(0, flat.blocks(), addresses(draft, places));
    std::memcpy(draft + places.back(), positions.data(), std::span(positions).size_bytes());
    std::memcpy(draft + targets_at, targets.data(), std::span(targets).size_bytes());
    message.copy_from(draft);

    for (std::size_t c = 0; c < types.size(); ++c) {
      if (types[c].parent < 0) continue;
      Table::Stored& column = table.columns[c];
      const std::size_t bytes = flat_bytes(types[c]);
      context.copy(column.flat.data() + used[c] * bytes, message.data() + places[c], items[c] * bytes);
      if (types[c].item_bytes == 0) {
        kernels.link_lists(context, column.begin.data() + used[c], column.end() + used[c], items[c], used[c + 1]);
      }
      column.used += items[c];
    }
    kernels.scatter(context, message.data(), reinterpret_cast<const std::int64_t*>(message.data() + places.back()),
                    static_cast<int>(positions.size()), reinterpret_cast<const Target*>(message.data() + targets_at),
                    static_cast<int>(targets.size()));
    context.synchronize();
  }

  void deliver(const Table& from, std::size_t count, const Sink& sink) {
    const std::shared_ptr<Context> host = cpu::open({});
    std::vector<Buffer<char>> copies;
    const auto on_host = [&](void* data, std::size_t bytes) -> void* {
      if (!context.is_gpu()) return data;
      context.copy(copies.emplace_back(*host, bytes).data(), data, bytes);
      return copies.back().data();
    };
    std::vector<Column> columns;
    for (std::size_t c = 0; c < types.size(); ++c) {
      const Table::Stored& column = from.columns[c];
      void* begin =
          types[c].item_bytes == 0 ? on_host(column.begin.data(), column.used * sizeof(std::int64_t)) : nullptr;
      columns.push_back(column_at(on_host(column.flat.data(), column.used * flat_bytes(types[c])),
                                  static_cast<std::int64_t*>(begin), types[c]));
    }
    in_blocks(count, 4096, [&](std::size_t first, std::size_t last) { sink(columns.data(), first, last); });
  }
};

Store::Store(Types types, const Source& source, const Device& device)
    : state_(std::make_unique<State>(device, std::move(types), source.count)) {
  State& own = *state_;
  const Flattening flat(own.types, source);
  const Call call(own.context);
  std::vector<char*> to;
  for (std::size_t c = 0; const std::int64_t items : flat.items()) {
    const ColumnType type = own.types[c++];
    to.push_back(own.table.columns.emplace_back(own.context, type, items, spare_room(type, items, 0)).flat.data());
  }
  ROOST_DISPATCH(own.context, upload(own.context, flat, to));
  for (const Table::Stored& column : own.table.columns) {
    if (!column.begin.empty()) own.kernels.link_lists(own.context, column.begin.data(), column.end(), column.used, 0);
  }
  own.context.synchronize();
}

Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

Store::State& Store::state() const {
  if (!state_) throw InputError("these records have been moved from");
  return *state_;
}

std::size_t Store::size() const { return state().size; }
const Device& Store::device() const { return state().device; }

std::vector<Column> Store::columns() const {
  std::vector<Column> columns;
  for (const Table::Stored& column : state().table.columns) {
    columns.push_back(column_at(column.flat.data(), column.begin.data(), state_->types[columns.size()]));
  }
  return columns;
}

void Store::set(Indices positions, Source source, bool whole) {
  State& own = state();
  if (source.count != (whole ? own.size : positions.size())) {
    throw InputError(whole
                         ? text("the whole array has ", source.count, " records, but ", own.size, " are on the device")
                         : text("there are ", positions.size(), " positions, but ", source.count, " records"));
  }
  const Call call(own.context);
  std::vector<std::int64_t> distinct = checked(own.context, positions, own.size);
  if (distinct.empty()) return;
  const std::vector<std::int64_t> kept = drop_repeats(distinct);
  source.count = distinct.size();
  source.picks = whole ? distinct.data() : kept.data();
  own.replace(distinct, source);
}

void Store::read(const Indices* positions, std::size_t count, const Sink& sink) const {
  State& own = state();
  const Call call(own.context);
  if (positions == nullptr) {
    if (count != own.size)
      throw InputError(text("there is room for ", count, " records, but ", own.size, " are on the device"));
    return own.deliver(own.table, count, sink);
  }
  if (count > std::numeric_limits<int>::max()) throw InputError(text(count, " positions are too many for one call"));
  const Buffer<std::int64_t> wanted(own.context, checked(own.context, *positions, own.size));
  own.deliver(own.kernels.gather(own.context, own.types, own.table, wanted.data(), static_cast<int>(count), {}), count,
              sink);
}

}  // namespace roost::detail::records
