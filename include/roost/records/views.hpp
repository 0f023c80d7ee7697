// What kernels see of records. Include roost/records.hpp. No view owns anything, or checks an index.
#pragma once

#include "roost/kernel.hpp"
#include "roost/records/columns.hpp"

namespace roost {

/// The characters of a string, or the numbers of a vector. They may be changed, but not their count.
template <class E>
class Span {
 public:
  ROOST_HOST_DEVICE Span(E* data, std::size_t size) : data_(data), size_(size) {}

  [[nodiscard]] ROOST_HOST_DEVICE E* data() const { return data_; }
  [[nodiscard]] ROOST_HOST_DEVICE std::size_t size() const { return size_; }
  [[nodiscard]] ROOST_HOST_DEVICE bool empty() const { return size_ == 0; }
  [[nodiscard]] ROOST_HOST_DEVICE E* begin() const { return data_; }
  [[nodiscard]] ROOST_HOST_DEVICE E* end() const { return data_ + size_; }
  ROOST_HOST_DEVICE E& operator[](std::size_t k) const { return data_[k]; }

  // Only a named span can be assigned to, as `a.get<&T::name>() = b.get<&T::name>()` would change no record.
  Span(const Span&) = default;
  Span& operator=(const Span&) & = default;

  ROOST_HOST_DEVICE bool operator==(const Span& other) const {
    std::size_t k = 0;
    while (k < size_ && k < other.size_ && data_[k] == other[k]) ++k;
    return k == size_ && k == other.size_;
  }
  /// Compares with text that ends in a NUL, such as a literal.
  ROOST_HOST_DEVICE bool operator==(const char* text) const
    requires std::is_same_v<E, char>
  {
    std::size_t k = 0;
    while (k < size_ && text[k] != 0 && data_[k] == text[k]) ++k;
    return k == size_ && text[k] == 0;
  }

 private:
  E* data_;
  std::size_t size_;
};

namespace detail::records {

/// A view keeps its own copy of its columns' addresses, so it does not depend on the view that it came from.
template <class T>
struct Columns {
  Column item[column_count<T>];

  ROOST_HOST_DEVICE explicit Columns(const Column* from) {
    for (int k = 0; k < column_count<T>; ++k) item[k] = from[k];
  }
};

template <class T>
ROOST_HOST_DEVICE decltype(auto) view_of(const Column* columns, std::int64_t index);

template <class T, auto Member>
struct Field {
  static constexpr std::size_t index = field_index<T, Member>;
  static_assert(index < field_count<T>, "this member is not among the record's roost::Fields");
  using Type = FieldType<T, index>;
  static constexpr int column = first_column<T, index>;
};

}  // namespace detail::records

/// Items of type T: all the records, or a vector of strings, vectors or records within one.
template <class T>
class ListView {
 public:
  ROOST_HOST_DEVICE ListView(const detail::records::Column* columns, std::int64_t first, std::size_t size)
      : columns_(columns), first_(first), size_(size) {}

  [[nodiscard]] ROOST_HOST_DEVICE std::size_t size() const { return size_; }
  [[nodiscard]] ROOST_HOST_DEVICE bool empty() const { return size_ == 0; }
  /// A number, an enum or an array of them as a reference. A string or a vector of those as a Span. Anything else as a
  /// ListView, a FixedListView or a RecordView.
  ROOST_HOST_DEVICE decltype(auto) operator[](std::size_t k) const {
    return detail::records::view_of<T>(columns_.item, first_ + static_cast<std::int64_t>(k));
  }

 private:
  const detail::records::Columns<T> columns_;
  std::int64_t first_;
  std::size_t size_;
};

template <class T>
class RecordView {
 public:
  ROOST_HOST_DEVICE RecordView(const detail::records::Column* columns, std::int64_t index)
      : columns_(columns), index_(index) {}

  /// A field, as in `get<&implicant::weight>()`, in the form that ListView gives its items.
  template <auto Member>
  [[nodiscard]] ROOST_HOST_DEVICE decltype(auto) get() const {
    using Field = detail::records::Field<T, Member>;
    return detail::records::view_of<typename Field::Type>(columns_.item + Field::column, index_);
  }

 private:
  const detail::records::Columns<T> columns_;
  std::int64_t index_;
};

/// An array of strings, vectors or records.
template <class T>
class FixedListView {
 public:
  ROOST_HOST_DEVICE FixedListView(const detail::records::Column* columns, std::int64_t index)
      : columns_(columns), index_(index) {}

  [[nodiscard]] ROOST_HOST_DEVICE std::size_t size() const { return detail::records::Array<T>::size; }
  ROOST_HOST_DEVICE decltype(auto) operator[](std::size_t k) const {
    using Item = typename detail::records::Array<T>::Item;
    return detail::records::view_of<Item>(columns_.item + k * detail::records::column_count<Item>, index_);
  }

 private:
  const detail::records::Columns<T> columns_;
  std::int64_t index_;
};

template <class T>
ROOST_HOST_DEVICE decltype(auto) detail::records::view_of(const Column* columns, std::int64_t index) {
  if constexpr (is_plain<T>) {
    return static_cast<T*>(columns->data)[index];
  } else if constexpr (is_list<T>) {
    using Item = typename T::value_type;
    const std::int64_t begin = static_cast<const std::int64_t*>(columns->data)[index];
    const auto size = static_cast<std::size_t>(columns->end[index] - begin);
    if constexpr (is_plain<Item>) {
      return Span<Item>(static_cast<Item*>(columns[1].data) + begin, size);
    } else {
      return ListView<Item>(columns + 1, begin, size);
    }
  } else if constexpr (Array<T>::value) {
    return FixedListView<T>(columns, index);
  } else {
    return RecordView<T>(columns, index);
  }
}

}  // namespace roost
