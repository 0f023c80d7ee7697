// Interval search: a guide table (Chen and Asau, 1974) over a piecewise linear model of the keys.
#include <iomanip>

#include "sample/kernel_arrays.hpp"
#include "sample/search_core.hpp"
#include "sample/segments.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

template <class T>
struct Search {
  SearchView<T> index;
  const T* queries;
  IndexWriter out;
  Side side;
  int common_steps;  ///< those that every query takes, with no branch

  struct Query {
    T value;
    int bucket;
  };
  struct Stretch {
    int low, high;
  };

  [[nodiscard]] ROOST_KERNEL Query query(int i) const {
    const T value = load_once(queries + i);
    return {value, index.bucket_start ? bucket_of(index, value) : 0};
  }
  [[nodiscard]] ROOST_KERNEL Stretch open(Query query) const {
    if (!index.bucket_start) return {0, index.size};
    return {index.bucket_start[query.bucket], index.bucket_start[query.bucket + 1]};
  }
  [[nodiscard]] ROOST_KERNEL int steps() const { return common_steps; }
  ROOST_KERNEL void step(int left, Query query, Stretch& keys) const {
    const bool any = keys.low < keys.high;
    int middle = keys.low + ((keys.high - keys.low) >> 1);
    // A full bucket is most often one run of equal keys, which a look at its end settles.
    if (index.bucket_start && left == common_steps - 1) middle = side == Side::left ? keys.low : keys.high - any;
    const bool after = any & precedes(index.key[only_if(any, middle)], query.value, side);
    keys.low += only_if(after, middle + 1 - keys.low);
    keys.high = middle + only_if(after, keys.high - middle);
  }
  ROOST_KERNEL void finish(int i, Query query, Stretch keys) const {
    out.put(i, bisect(index.key, keys.low, keys.high, query.value, side));
  }
};

template <class T>
void require_sorted(Context& context, const T* key, int n) {
  constexpr int run = on_gpu ? 16 / sizeof(T) : 512;
  double* any_fault = context.mailbox();
  *any_fault = 0;
  for_each(context, divide_up(n, run), [=] ROOST_KERNEL(int r) {
    const int first = r * run;
    int faults = !(key[larger(first - 1, 0)] <= key[first]);
    if (first + run <= n) {
      for (int i = first + 1; i < first + run; ++i) faults += !(key[i - 1] <= key[i]);
    } else {
      for (int i = first + 1; i < n; ++i) faults += !(key[i - 1] <= key[i]);
    }
    if (faults > 0) store_shared(any_fault, 1.0);
  });
  if (receive<1>(context)[0] == 0) return;
  const int bad = first_where(context, n, [=] ROOST_KERNEL(int i) { return !(key[larger(i - 1, 0)] <= key[i]); });
  const T value = read(context, key + bad);
  if (std::isnan(value)) throw InputError(text("keys[", bad, "] is nan; keys must be numbers"));
  throw InputError(text(std::setprecision(std::numeric_limits<T>::max_digits10), "keys[", bad, "] is ", value,
                        ", but keys[", bad - 1, "] is ", read(context, key + bad - 1), "; sort the keys first"));
}

/// Converts an item, and says whether that may have changed its value.
template <class T>
struct Conversion {
  RealReader from;
  T* to;

  ROOST_KERNEL bool operator()(int k) const {
    return from.typed([&]<class U>(const U* item) {
      to[k] = static_cast<T>(item[k]);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
      if constexpr (std::is_floating_point_v<T>) return std::is_integral_v<U> && fabs(to[k]) >= 0x1p53;
      return std::is_signed_v<T> != std::is_signed_v<U> && static_cast<std::int64_t>(to[k]) < 0;
    });
  }
};

/// The numbers as T, which is their own type or one of 64 bits. They are items `first` and on of `array`.
template <class T>
Buffer<T> converted(Context& context, Numbers numbers, const char* array, std::int64_t first) {
  const int n = static_cast<int>(numbers.size);
  if (numbers.type == number_type<T>()) return copy_of(context, static_cast<const T*>(numbers.data), n);
  Buffer<T> result(context, n);
  if constexpr (sizeof(T) == 8) {
    const ResidentReals resident(context, numbers, array);
    const int bad = first_where(context, n, Conversion<T>{resident.reader(), result.data()});
    if (bad >= 0) {
      throw InputError(text(array, "[", first + bad, "] does not fit in ", name(number_type<T>()),
                            ", in which keys and queries are compared; give both the same type"));
    }
  }
  return result;
}

template <class T>
std::vector<T> sample_of(Context& context, const T* key, int n) {
  return tabulate<T>(context, sample_parts + 1,
                     [=] ROOST_KERNEL(int k) { return key[std::int64_t{n - 1} * k / sample_parts]; })
      .to_host();
}

/// The last bucket that starts at key i or before it.
template <class T>
ROOST_KERNEL int last_bucket(const SearchView<T>& index, int i) {
  return i < 0 ? -1 : i < index.size ? bucket_of(index, index.key[i]) : index.segments * index.buckets;
}

/// Each key starts the buckets after that of the key before it. Where those are many, a team writes them afterwards.
template <class T>
Buffer<int> bucket_starts(Context& context, SearchView<T> index) {
  constexpr int run = on_gpu ? 4 : 64, wide_gap = 256;
  const int buckets = index.segments * index.buckets;
  Buffer<int> starts(context, buckets + 1);
  int* start = starts.data();
  const Buffer<int> after_gaps(context, buckets / wide_gap + 1);
  context.fill(context.flags(), 0, sizeof(unsigned));
  collect(context, Items{index.size / run + 1}, {}, {after_gaps.data(), context.flags()},
          [=] ROOST_KERNEL(const Team&, int r, Appender& gaps) {
            int bucket = last_bucket(index, r * run - 1) + 1;
            for (int i = r * run; i < (r + 1) * run && i <= index.size; ++i) {
              const int last = last_bucket(index, i);
              if (last - bucket >= wide_gap) {
                gaps.push(i);
                bucket = last + 1;
              }
              while (bucket <= last) start[bucket++] = i;
            }
          });
  for_each_row(context, Items{static_cast<int>(after_gaps.size()), after_gaps.data(), context.flags()},
               {.team_size = 32}, [=] ROOST_KERNEL(const Team& team, int i) {
                 const int last = last_bucket(index, i);
                 for (int bucket = last_bucket(index, i - 1) + 1 + team.lane; bucket <= last; bucket += team.size)
                   start[bucket] = i;
               });
  return starts;
}

/// More buckets than keys save steps while the table stays in a cache. More than there are queries do not pay.
int buckets_for(int keys, std::int64_t queries) {
  const int most = keys <= 1 << 15 ? 2 * keys : larger(keys, 4 * smaller(keys, 1 << 20));
  return static_cast<int>(std::clamp<std::int64_t>(queries, 1, larger(most, 1)));
}

template <class T>
class TypedSearch final : public SearchCore {
 public:
  TypedSearch(Context& context, Numbers keys, SearchPlan plan) : context_(context) {
    index_.size = checked_count(keys.size, "keys");
    index_.key = static_cast<const T*>(keys.data);
    if (index_.size > 0 && (plan.copies_keys || keys.type != plan.type || !context.is_resident(keys.data))) {
      keys_ = converted<T>(context, keys, "keys", 0);
      index_.key = keys_.data();
    }
    if (plan.checks_order) require_sorted(context, index_.key, index_.size);
    steps_ = std::bit_width(static_cast<unsigned>(index_.size));
    if (plan.index_for > 0) build(plan.index_for);
  }

  [[nodiscard]] Numbers keys() const override { return std::span(index_.key, index_.size); }
  void copy_view(void* to) const override { std::memcpy(to, &index_, sizeof(index_)); }

  void search(Numbers queries, IndexOutput out, Side side) const override {
    const NumberType common = common_type(number_type<T>(), queries.type);
    if (common != number_type<T>()) {
      std::unique_ptr<SearchCore>& wider = wider_[static_cast<int>(common)];
      if (!wider) wider = make_search(context_, keys(), {.type = common, .checks_order = false});
      return wider->search(queries, out, side);
    }
    write_indices(context_, out, [&](std::int64_t first, int count, IndexWriter writer) {
      const Numbers part = queries.slice(first, count);
      const bool in_place = part.type == common && context_.is_resident(part.data);
      const Buffer<T> copy = in_place ? Buffer<T>() : converted<T>(context_, part, "queries", first);
      const T* query = in_place ? static_cast<const T*>(part.data) : copy.data();
      look_up<4>(context_, count, Search<T>{index_, query, writer, side, steps_});
    });
  }

 private:
  void build(std::int64_t queries) {
    const int n = index_.size;
    const int buckets = buckets_for(n, queries);
    const auto segments =
        fit_segments(n > 0 ? sample_of(context_, index_.key, n) : std::vector<T>(sample_parts + 1), buckets);
    index_.segments = static_cast<int>(segments.size());
    index_.buckets = buckets / index_.segments;
    index_.first = segments[0];
    if (index_.segments > 1) segments_ = {context_, segments};
    index_.segment = segments_.data();
    bucket_start_ = bucket_starts(context_, index_);
    index_.bucket_start = bucket_start_.data();
    // A CPU pays for each branch that it does not foresee, and a GPU for each load.
    steps_ = n == 0 ? 0 : on_gpu ? 1 : 2 + std::bit_width(static_cast<unsigned>(n / buckets));
  }

  Context& context_;
  SearchView<T> index_;
  int steps_;
  Buffer<T> keys_;
  Buffer<typename SearchView<T>::Segment> segments_;
  Buffer<int> bucket_start_;
  /// By type, the indexes that wider queries have called for.
  mutable std::array<std::unique_ptr<SearchCore>, static_cast<int>(NumberType::float64) + 1> wider_;
};

}  // namespace

std::unique_ptr<SearchCore> make_search(Context& context, Numbers keys, SearchPlan plan) {
  return with_type(plan.type, [&]<class T>(T) -> std::unique_ptr<SearchCore> {
    if constexpr (SearchKey<T>) return std::make_unique<TypedSearch<T>>(context, keys, plan);
    return nullptr;
  });
}

}  // namespace roost::detail::ROOST_BACKEND
