// Arrays of records with strings and vectors in them, on a device.
#pragma once

#include <functional>
#include <memory>
#include <ranges>
#include <span>

#include "roost/arrays.hpp"
#include "roost/kernel.hpp"
#include "roost/records/views.hpp"

namespace roost {

namespace detail::records {

/// Records in host memory, of a type that only the two functions know. Record k is records[picks[k]] if `picks` is set.
struct Source {
  const void* records;
  std::size_t count;
  void (*measure)(const Source& source, std::size_t first, std::size_t last, std::int64_t* lengths);
  void (*pack)(const Source& source, std::size_t first, std::size_t last, Cursor* cursors);
  const std::int64_t* picks = nullptr;
};

/// Takes the records from `first` up to `last` out of columns in host memory.
using Sink = std::function<void(const Column* columns, std::size_t first, std::size_t last)>;

/// What Records does that is the same for every type.
class Store {
 public:
  Store(std::vector<ColumnType> types, const Source& source, const Device& device);
  Store(Store&& other) noexcept;
  Store& operator=(Store&& other) noexcept;
  ~Store();

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const Device& device() const;
  [[nodiscard]] std::vector<Column> columns() const;
  /// With `whole`, the source has every record. Otherwise it has one for each position.
  void set(Indices positions, Source source, bool whole);
  /// The records at these positions or, if that is null, all. `count` is how many the sink has room for.
  void read(const Indices* positions, std::size_t count, const Sink& sink) const;

 private:
  struct State;
  [[nodiscard]] State& state() const;
  std::unique_ptr<State> state_;
};

/// f(record) for a stretch of the source, with the memory of later ones on its way.
template <class T, class F>
inline void for_each_record(const Source& source, std::size_t first, std::size_t last, bool with_lists, F f) {
  constexpr std::size_t lists_ahead = 24, records_ahead = 64;
  const auto* records = static_cast<const T*>(source.records);
  const std::int64_t* picks = source.picks;
  const auto at = [=](std::size_t k) { return records + (picks != nullptr ? picks[k] : k); };
  for (std::size_t k = first; k < last + records_ahead; ++k) {
    if (k < last) {
      prefetch(at(k));
      prefetch(reinterpret_cast<const char*>(at(k) + 1) - 1);
    }
    // Before the stretch begins these wrap around, and so lie past its end.
    const std::size_t soon = k - first - (records_ahead - lists_ahead), now = k - first - records_ahead;
    if (with_lists && soon < last - first) prefetch_lists(*at(first + soon));
    if (now < last - first) f(*at(first + now));
  }
}

// Counts and cursors are copied so that they can stay in registers.
template <class T>
Source source_of(std::span<const T> records) {
  return {records.data(), records.size(),
          [](const Source& source, std::size_t first, std::size_t last, std::int64_t* lengths) {
            std::array<std::int64_t, column_count<T>> own{};
            for_each_record<T>(source, first, last, false, [&](const T& record) { measure(record, own.data()); });
            std::ranges::copy(own, lengths);
          },
          [](const Source& source, std::size_t first, std::size_t last, Cursor* cursors) {
            std::array<Cursor, column_count<T>> own;
            std::copy_n(cursors, own.size(), own.begin());
            for_each_record<T>(source, first, last, true, [&](const T& record) { pack(record, own.data()); });
          }};
}

}  // namespace detail::records

/// A copy of an array of T on a device, stored by column. T may hold numbers, enums, arrays, std::string, std::vector
/// and other such records. An aggregate needs no annotation, and any other class lists its `Fields`.
template <class T>
class Records {
 public:
  explicit Records(std::span<const T> records, const Device& device = Device::best())
      : store_(types(), detail::records::source_of(records), device) {}

  [[nodiscard]] std::size_t size() const { return store_.size(); }
  [[nodiscard]] const Device& device() const { return store_.device(); }

  /// For kernels on this device, to capture or take by value. It is valid until the next `set` or `set_from`.
  [[nodiscard]] ListView<T> view() const { return {store_.columns().data(), 0, size()}; }

  /// Replaces the records at these positions. Of a position given twice the last wins. A bad call changes nothing.
  void set(Indices positions, std::span<const T> records) {
    store_.set(positions, detail::records::source_of(records), false);
  }
  /// The same, with each new record at its own position in `whole`.
  void set_from(std::span<const T> whole, Indices positions) {
    store_.set(positions, detail::records::source_of(whole), true);
  }

  /// Overwrites as many records as there are here. Members that are not among the `Fields` keep their values.
  void copy_to(std::span<T> records) const { read(nullptr, records); }
  [[nodiscard]] std::vector<T> to_vector() const { return read(nullptr, size()); }
  [[nodiscard]] std::vector<T> get(Indices positions) const { return read(&positions, positions.size()); }

 private:
  static std::vector<detail::records::ColumnType> types() {
    static_assert(detail::records::column_count<T> > 0);
    std::vector<detail::records::ColumnType> found;
    detail::records::describe<T>(found, -1);
    return found;
  }

  void read(const Indices* positions, std::span<T> records) const {
    store_.read(positions, records.size(), [&](const auto* columns, std::size_t first, std::size_t last) {
      for (std::size_t k = first; k < last; ++k) detail::records::unpack(records[k], columns, k);
    });
  }

  std::vector<T> read(const Indices* positions, std::size_t count) const {
    static_assert(std::is_default_constructible_v<T>, "give the record a default constructor, or use copy_to");
    std::vector<T> records;
    records.reserve(count);
    detail::touch_pages(records.data(), count * sizeof(T));
    records.resize(count);
    read(positions, records);
    return records;
  }

  detail::records::Store store_;
};

template <std::ranges::contiguous_range R, class... OptionalDevice>
Records(R&&, const OptionalDevice&...) -> Records<std::ranges::range_value_t<R>>;

}  // namespace roost
