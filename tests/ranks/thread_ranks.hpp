// Ranks that are threads of the test, so that any number of them run with no MPI, on either back end.
#pragma once

#include <algorithm>
#include <barrier>
#include <cstring>
#include <functional>
#include <thread>
#include <vector>

#include "roost/ranks.hpp"

namespace roost::test {

class ThreadRanks {
 public:
  /// Calls f on each of this many ranks.
  static void run(int count, const std::function<void(const Ranks&)>& f) {
    ThreadRanks shared(count);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      threads.emplace_back([&, rank] {
        shared.seats_[rank] = {&shared, rank};
        f(Ranks(shared.transport(rank)));
      });
    }
  }

 private:
  struct Seat {
    ThreadRanks* all = nullptr;
    int rank = 0;
    const void* shown = nullptr;
    std::vector<roost_message> messages;

    /// read(other rank's seat) for each rank, while all show something.
    template <class F>
    int meet(const void* own, F read) {
      shown = own;
      all->barrier_.arrive_and_wait();
      for (const Seat& other : all->seats_) read(other);
      all->barrier_.arrive_and_wait();
      return 0;
    }
  };

  explicit ThreadRanks(int count) : seats_(count), barrier_(count) {}
  static Seat& seat(void* state) { return *static_cast<Seat*>(state); }

  static int finish(void* state) {
    Seat& own = seat(state);
    return own.meet(nullptr, [&](const Seat& other) {
      for (const roost_message& in : own.messages) {
        if (in.is_outgoing != 0 || in.peer != other.rank) continue;
        const auto out = std::ranges::find_if(
            other.messages, [&](const roost_message& m) { return m.is_outgoing != 0 && m.peer == own.rank; });
        if (out == other.messages.end() || out->bytes != in.bytes) std::abort();
        std::memcpy(in.data, out->data, in.bytes);
      }
    });
  }

  roost_transport transport(int rank) {
    return {.state = &seats_[rank],
            .rank = rank,
            .size = static_cast<int>(seats_.size()),
            .rank_on_host = rank,
            .start = [](void* state, const roost_message* messages,
                        int count) { return seat(state).messages.assign(messages, messages + count), 0; },
            .finish = finish,
            .sum =
                [](void* state, double* values, int count) {
                  const std::vector own(values, values + count);
                  std::fill_n(values, count, 0);
                  return seat(state).meet(own.data(), [&](const Seat& other) {
                    for (int k = 0; k < count; ++k) values[k] += static_cast<const double*>(other.shown)[k];
                  });
                },
            .gather =
                [](void* state, const void* own, int bytes, void* all) {
                  return seat(state).meet(own, [&](const Seat& other) {
                    std::memcpy(static_cast<char*>(all) + std::ptrdiff_t{other.rank} * bytes, other.shown, bytes);
                  });
                },
            .deal =
                [](void* state, const std::int64_t* to_each, std::int64_t* from_each) {
                  return seat(state).meet(to_each, [&](const Seat& other) {
                    from_each[other.rank] = static_cast<const std::int64_t*>(other.shown)[seat(state).rank];
                  });
                },
            .abort = [](void*) { std::abort(); },
            .release = [](void*) {}};
  }

  std::vector<Seat> seats_;
  std::barrier<> barrier_;
};

}  // namespace roost::test
