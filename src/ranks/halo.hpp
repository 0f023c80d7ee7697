#pragma once

#include "ranks/own_rows.hpp"
#include "ranks/unknowns.hpp"

namespace roost::detail::ROOST_BACKEND {

/// A fixed exchange of some items of an array with other ranks. All ranks make each call together.
class Halo {
 public:
  static constexpr std::size_t largest_item = 16;

  Halo() = default;
  /// The indices to send to each rank, and where those from each go; -1 drops one.
  Halo(Context& context, Peers& peers, const Mail<int>& sent, const Mail<int>& received);
  /// Brings the ghosts of `wanted` into an array that is numbered as `numbering`.
  Halo(Context& context, Peers& peers, const Unknowns& numbering, const Unknowns& wanted);

  /// Sends item(index) for each index. Other kernels may run before they are taken.
  template <class T, class F>
  void start_with(Context& context, F item) const {
    static_assert(sizeof(T) <= largest_item);
    const int* index = sent_.index.data();
    T* out = reinterpret_cast<T*>(sent_.items.data());
    for_each(context, static_cast<int>(sent_.index.size()), [=] ROOST_KERNEL(int k) { out[k] = item(index[k]); });
    send(context, sizeof(T));
  }

  /// take(index, item, list) for each item that arrives, where `list` appends to `listed`.
  template <class T, class F>
  void finish_with(Context& context, ListView listed, F take) const {
    wait(context, sizeof(T));
    const int* index = received_.index.data();
    const T* in = reinterpret_cast<const T*>(received_.items.data());
    collect(context, Items{static_cast<int>(received_.index.size())}, {}, listed,
            [=] ROOST_KERNEL(const Team&, int k, Appender& list) {
              if (index[k] >= 0) take(index[k], in[k], list);
            });
  }

  template <class T>
  void start(Context& context, const T* v) const {
    start_with<T>(context, [=] ROOST_KERNEL(int i) { return v[i]; });
  }
  template <class T>
  void finish(Context& context, T* v) const {
    finish_with<T>(context, {}, [=] ROOST_KERNEL(int i, const T& item, Appender&) { v[i] = item; });
  }
  template <class T>
  void exchange(Context& context, T* v) const {
    start(context, static_cast<const T*>(v));
    finish(context, v);
  }

 private:
  struct Direction {
    std::vector<std::pair<int, int>> counts;  ///< each peer, and its number of items
    Buffer<int> index;
    Buffer<char> items;
    mutable std::vector<char> staged;  ///< where the transport does not take the device's memory
  };

  Direction direction(Context& context, const Mail<int>& indices) const;
  void send(Context& context, std::size_t item_bytes) const;
  void wait(Context& context, std::size_t item_bytes) const;

  Peers* peers_ = nullptr;
  Direction sent_, received_;
  mutable std::vector<roost_message> messages_;
};

}  // namespace roost::detail::ROOST_BACKEND
