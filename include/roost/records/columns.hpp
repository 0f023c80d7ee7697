// How a type is laid out in columns, and how values get there and back. Include roost/records.hpp.
//
// A number, an enum or an array of them is one column. A string or a vector is a column of offsets, followed by the
// columns of its items. A record or another array is the columns of its parts, one after another.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "roost/records/fields.hpp"

namespace roost::detail::records {

struct ColumnType {
  int parent;              ///< the column of the lists that hold these items, or -1 if each record has one
  std::size_t item_bytes;  ///< 0 for lists
};

/// List k has the items from begin[k] up to end[k], where `data` is `begin`.
struct Column {
  void* data;
  const std::int64_t* end;
};

/// Where the next item of a column is written. For lists that item is `offset`, as it stands after the list.
struct Cursor {
  char* at;
  std::int64_t offset;
};

template <class T>
struct Array : std::false_type {};
template <class E, std::size_t N>
struct Array<std::array<E, N>> : std::true_type {
  using Item = E;
  static constexpr std::size_t size = N;
};
template <class E, std::size_t N>
struct Array<E[N]> : Array<std::array<E, N>> {};

template <class T>
inline constexpr bool is_list = false;
template <class E, class Allocator>
inline constexpr bool is_list<std::vector<E, Allocator>> = true;
template <class E, class Traits, class Allocator>
inline constexpr bool is_list<std::basic_string<E, Traits, Allocator>> = true;

template <class T>
inline constexpr bool is_plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
  requires Array<T>::value
inline constexpr bool is_plain<T> = is_plain<typename Array<T>::Item>;

/// Lists whose items can be copied all at once, which those of std::vector<bool> cannot.
template <class T>
concept PlainList = is_list<T> && is_plain<typename T::value_type> && requires(T list) { list.data(); };

template <class T, std::size_t Fields = field_count<T>>
constexpr int columns_of_fields();

template <class T>
constexpr int count_columns() {
  if constexpr (is_plain<T>) {
    return 1;
  } else if constexpr (is_list<T>) {
    return 1 + count_columns<typename T::value_type>();
  } else if constexpr (Array<T>::value) {
    return Array<T>::size * count_columns<typename Array<T>::Item>();
  } else if constexpr (std::is_pointer_v<T>) {
    static_assert(!std::is_pointer_v<T>,
                  "a record holds a raw pointer, which would mean nothing on the device; use a std::string, a "
                  "std::vector or an index in its place, or leave it out of a list of roost::Fields");
    return 1;
  } else {
    static_assert(field_count<T> > 0,
                  "this type is no number, enum, array, string, vector or aggregate of 1 to 32 fields; list its fields "
                  "with `using roost_fields = roost::Fields<&T::a, &T::b>;`");
    return columns_of_fields<T>();
  }
}

/// The columns of the first few fields.
template <class T, std::size_t Fields>
constexpr int columns_of_fields() {
  if constexpr (Fields == 0) {
    return 0;
  } else {
    return columns_of_fields<T, Fields - 1>() + count_columns<FieldType<T, Fields - 1>>();
  }
}

template <class T>
inline constexpr int column_count = count_columns<T>();
template <class T, std::size_t K>
inline constexpr int first_column = columns_of_fields<T, K>();

/// f(part, its first column) for the items of an array or the fields of a record.
template <class T, class F>
inline void for_each_part(T& value, F f) {
  using Bare = std::remove_const_t<T>;
  if constexpr (Array<Bare>::value) {
    for (int k = 0; auto& item : value) f(item, k++ * column_count<typename Array<Bare>::Item>);
  } else {
    [&]<std::size_t... K>(const auto& fields, std::index_sequence<K...>) {
      (f(std::get<K>(fields), first_column<Bare, K>), ...);
    }(fields_of(value), std::make_index_sequence<field_count<Bare>>());
  }
}

template <class T>
void describe(std::vector<ColumnType>& types, int parent) {
  if constexpr (is_plain<T>) {
    types.push_back({parent, sizeof(T)});
  } else if constexpr (is_list<T>) {
    types.push_back({parent, 0});
    describe<typename T::value_type>(types, static_cast<int>(types.size()) - 1);
  } else if constexpr (Array<T>::value) {
    for (std::size_t k = 0; k < Array<T>::size; ++k) describe<typename Array<T>::Item>(types, parent);
  } else {
    [&]<std::size_t... K>(std::index_sequence<K...>) {
      (describe<FieldType<T, K>>(types, parent), ...);
    }(std::make_index_sequence<field_count<T>>());
  }
}

/// Adds the length of each list to the count of its column.
template <class T>
inline void measure(const T& value, std::int64_t* lengths) {
  if constexpr (is_list<T>) {
    *lengths += static_cast<std::int64_t>(value.size());
    for (const typename T::value_type& item : value) measure(item, lengths + 1);
  } else if constexpr (!is_plain<T>) {
    for_each_part(value, [lengths](const auto& part, int column) { measure(part, lengths + column); });
  }
}

/// Into the second cache, which can have more lines on their way than the first.
inline void prefetch(const void* memory) { __builtin_prefetch(memory, 0, 2); }

/// Asks for the memory that a record points to.
template <class T>
inline void prefetch_lists(const T& value) {
  if constexpr (is_list<T>) {
    if constexpr (requires { value.data(); }) {
      prefetch(value.data());
      prefetch(value.data() + value.size());
    }
  } else if constexpr (!is_plain<T>) {
    for_each_part(value, [](const auto& part, int) { prefetch_lists(part); });
  }
}

inline void put(Cursor& cursor, const void* from, std::size_t bytes) {
  std::memcpy(cursor.at, from, bytes);
  cursor.at += bytes;
}

template <class T>
inline void pack(const T& value, Cursor* cursors) {
  if constexpr (is_plain<T>) {
    put(*cursors, &value, sizeof(T));
  } else if constexpr (is_list<T>) {
    const std::int64_t end = cursors->offset += static_cast<std::int64_t>(value.size());
    put(*cursors, &end, sizeof(end));
    if constexpr (PlainList<T>) {
      if (!value.empty()) put(cursors[1], value.data(), value.size() * sizeof(value[0]));
    } else {
      for (const typename T::value_type& item : value) pack(item, cursors + 1);
    }
  } else {
    for_each_part(value, [cursors](const auto& part, int column) { pack(part, cursors + column); });
  }
}

template <class T>
void unpack(T& value, const Column* columns, std::int64_t index) {
  if constexpr (is_plain<T>) {
    std::memcpy(&value, static_cast<const T*>(columns->data) + index, sizeof(T));
  } else if constexpr (is_list<T>) {
    using Item = typename T::value_type;
    const std::int64_t begin = static_cast<const std::int64_t*>(columns->data)[index];
    if constexpr (is_plain<Item>) {
      const auto* items = static_cast<const Item*>(columns[1].data);
      value.assign(items + begin, items + columns->end[index]);
    } else {
      value.resize(columns->end[index] - begin);
      for (std::int64_t k = begin; Item & item : value) unpack(item, columns + 1, k++);
    }
  } else {
    for_each_part(value, [=](auto& part, int column) { unpack(part, columns + column, index); });
  }
}

}  // namespace roost::detail::records
