// For each query, the interval of a sorted array that holds it.
//
// n keys cut the line into n + 1 intervals, numbered from 0. Keys are real, must not fall or be NaN, and may repeat. A
// NaN query comes after every key. Keys and queries of different types are compared in a 64-bit type, and a value that
// does not fit in it exactly is an InputError.
#pragma once

#include <memory>
#include <vector>

#include "roost/device.hpp"
#include "roost/numbers.hpp"

namespace roost {

/// Where a query goes that equals some keys: before them, as by std::lower_bound, or after, as by std::upper_bound.
enum class Side : std::uint8_t { left, right };

std::string_view name(Side side);

struct SearchOptions {
  Side side = Side::left;
  /// Lets a call with few queries skip the pass over all keys that checks their order.
  bool assume_sorted = false;
};

/// Writes the interval of each query to `out`. It builds an index if there are enough queries to pay for one.
void search(Numbers keys, Numbers queries, IndexOutput out, const SearchOptions& options = {},
            const Device& device = Device::best());
[[nodiscard]] std::vector<int> search(Numbers keys, Numbers queries, const SearchOptions& options = {},
                                      const Device& device = Device::best());

/// An index in the device's memory, to pass by value to the kernels that call `interval_of` from search.cuh.
///
/// The keys are cut into segments of equally many, and the range of each segment into buckets of equal width.
template <class T>
struct SearchView {
  struct Segment {
    T first_key;
    double buckets_per_unit;
  };

  const T* key = nullptr;
  int size = 0;
  int segments = 1;  ///< a power of two
  int buckets = 0;   ///< in each segment
  Segment first{};
  const Segment* segment = nullptr;
  const int* bucket_start = nullptr;  ///< the number of keys before each bucket
};

namespace detail {
class SearchCore;
template <class T>
concept SearchKey = IndexType<T> || ValueType<T>;
}  // namespace detail

/// A copy of sorted keys that stays on a device, with a table that leads a query to the few keys near it.
/// Copies are handles to the same data.
class SearchIndex {
 public:
  explicit SearchIndex(Numbers keys, const Device& device = Device::best());

  [[nodiscard]] const Device& device() const { return device_; }
  /// In the device's memory. Keys of 8 or 16 bits have become int64 or float64.
  [[nodiscard]] Numbers keys() const;

  void search(Numbers queries, IndexOutput out, Side side = Side::left) const;
  [[nodiscard]] std::vector<int> search(Numbers queries, Side side = Side::left) const;

  /// Valid while the index lives. T must be the type of the keys.
  template <detail::SearchKey T>
  [[nodiscard]] SearchView<T> view() const {
    SearchView<T> view;
    copy_view(detail::number_type<T>(), &view);
    return view;
  }

 private:
  void copy_view(NumberType type, void* view) const;

  Device device_;
  std::shared_ptr<const detail::SearchCore> core_;
};

}  // namespace roost
