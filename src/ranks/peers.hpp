// Collective operations among the ranks, and how an error on one reaches all.
//
// Every operation starts with a sum of the same length, which carries a flag. A rank that has failed joins that sum,
// whatever the others are about to do, and then all throw its error.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <vector>

#include "roost/ranks.hpp"
#include "runtime/cpu/threads.hpp"

namespace roost::detail {

/// Items for other ranks, or from them.
template <class T>
using Mail = std::map<int, std::vector<T>>;

/// A rank that is alone may call `together`, `sum`, `total` and `join`, which then leave the transport unused.
class Peers {
 public:
  /// All ranks make theirs together.
  explicit Peers(const roost_transport& transport);
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  ~Peers() { transport_.release(transport_.state); }

  [[nodiscard]] const roost_transport& transport() const { return transport_; }
  [[nodiscard]] int rank() const { return transport_.rank; }
  [[nodiscard]] int size() const { return transport_.size; }
  [[nodiscard]] Traffic traffic() const { return traffic_; }

  /// This rank's part of the cores that it shares with others. Threads beyond that would spin against each other.
  [[nodiscard]] int most_threads() const { return most_threads_; }

  /// Runs f on every rank. If it throws on any, this throws the first such rank's error on all.
  template <class F>
  void together(const F& f) {
    if (size() == 1) return f();
    const cpu::ThreadLimit limit(most_threads_);
    is_shared_ = false;
    try {
      f();
      sum({});
    } catch (...) {
      if (is_shared_) throw;
      fail();
    }
  }

  /// While one lives, nothing is allocated, so exchanges need not ask whether a rank has failed.
  class Steady {
   public:
    explicit Steady(Peers* peers);
    Steady(const Steady&) = delete;
    Steady& operator=(const Steady&) = delete;
    ~Steady();

   private:
    Peers* peers_;
    int exceptions_;
  };

  void sum(std::span<double> values);
  std::int64_t total(std::int64_t own);

  template <class T>
  std::vector<T> gather(const T& own) {
    std::vector<T> all(size());
    sum({});
    check(transport_.gather(transport_.state, &own, sizeof(T), all.data()));
    return all;
  }

  /// Every rank's items, one after another, on so many of the first ranks.
  template <class T>
  std::vector<T> join(const std::vector<T>& own, int receivers = std::numeric_limits<int>::max()) {
    if (size() == 1) return own;
    Mail<T> out;
    for (int peer = 0; peer < std::min(size(), receivers); ++peer) out[peer] = own;
    std::vector<T> all;
    for (const auto& [peer, items] : send(out)) all.insert(all.end(), items.begin(), items.end());
    return all;
  }

  /// Returns what the others sent to this rank.
  template <class T>
  Mail<T> send(const Mail<T>& out) {
    std::vector<std::int64_t> to_each(size());
    std::vector<std::int64_t> from_each(size());
    for (const auto& [peer, items] : out) to_each[peer] = std::ssize(items);
    sum({});
    check(transport_.deal(transport_.state, to_each.data(), from_each.data()));
    Mail<T> in;
    std::vector<roost_message> messages;
    constexpr auto item = static_cast<std::int64_t>(sizeof(T));
    for (int peer = 0; peer < size(); ++peer) {
      if (from_each[peer] > 0)
        messages.push_back({peer, 0, (in[peer] = std::vector<T>(from_each[peer])).data(), from_each[peer] * item});
      if (to_each[peer] > 0) messages.push_back({peer, 1, const_cast<T*>(out.at(peer).data()), to_each[peer] * item});
    }
    start(messages);
    finish();
    return in;
  }

  void start(std::span<const roost_message> messages);
  void finish() { check(transport_.finish(transport_.state)); }

 private:
  /// Tells the others of the exception being handled.
  [[noreturn]] void fail();
  [[noreturn]] void throw_first_error(bool has_failed);
  /// A transport that has failed cannot carry the news, so this ends the job.
  void check(int status) const;

  roost_transport transport_;
  Traffic traffic_;
  int most_threads_ = cpu::ThreadLimit::none;
  int steady_ = 0;
  bool is_shared_ = false;  ///< the exception under way has been thrown on every rank
};

}  // namespace roost::detail
