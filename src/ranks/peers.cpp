#include "ranks/peers.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <exception>

#include "roost/error.hpp"
#include "runtime/portable.hpp"
#include "runtime/text.hpp"

namespace roost::detail {

namespace {

/// The sums, then the number of ranks that have failed.
using Reduction = std::array<double, max_sums + 1>;

struct Failure {
  enum Kind : std::uint8_t { none, input, memory, device, other };
  Kind kind = none;
  std::array<char, 400> message{};
};

Failure present_failure() {
  const auto of = [](Failure::Kind kind, const char* message) {
    Failure failure{kind};
    std::strncpy(failure.message.data(), message, failure.message.size() - 1);
    return failure;
  };
  try {
    throw;
  } catch (const InputError& error) {
    return of(Failure::input, error.what());
  } catch (const MemoryError& error) {
    return of(Failure::memory, error.what());
  } catch (const std::bad_alloc&) {
    return of(Failure::memory, "out of host memory");
  } catch (const DeviceError& error) {
    return of(Failure::device, error.what());
  } catch (const std::exception& error) {
    return of(Failure::other, error.what());
  } catch (...) {
    return of(Failure::other, "an unknown exception");
  }
}

/// Ranks that a launcher has bound to the same cores, or left unbound on one machine, have the same.
std::size_t hash_of_cores() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof(cores), &cores);
  return std::hash<std::string>()(std::string(host.data()).append(reinterpret_cast<char*>(&cores), sizeof(cores)));
}

}  // namespace

Peers::Peers(const roost_transport& transport) : transport_(transport) {
  if (size() == 1) return;
  const std::size_t own = hash_of_cores();
  const auto sharers = static_cast<int>(std::ranges::count(gather(own), own));
  if (sharers > 1) most_threads_ = std::max(omp_get_num_procs() / sharers, 1);
}

Peers::Steady::Steady(Peers* peers) : peers_(peers), exceptions_(std::uncaught_exceptions()) {
  if (peers == nullptr) return;
  if (peers->steady_ == 0) peers->sum({});
  ++peers->steady_;
}

Peers::Steady::~Steady() {
  if (peers_ == nullptr) return;
  --peers_->steady_;
  // Only a lost GPU throws here. The others are waiting for a message, and cannot be told.
  if (std::uncaught_exceptions() > exceptions_ && !peers_->is_shared_) peers_->check(1);
}

void Peers::sum(std::span<double> values) {
  if (size() == 1) return;
  Reduction all{};
  std::ranges::copy(values, all.begin());
  check(transport_.sum(transport_.state, all.data(), all.size()));
  ++traffic_.reductions;
  if (all.back() > 0) throw_first_error(false);
  std::copy_n(all.begin(), values.size(), values.begin());
}

std::int64_t Peers::total(std::int64_t own) {
  auto value = static_cast<double>(own);
  sum({&value, 1});
  return static_cast<std::int64_t>(value);
}

void Peers::start(std::span<const roost_message> messages) {
  if (steady_ == 0) sum({});
  for (const roost_message& message : messages) {
    traffic_.messages += message.is_outgoing;
    traffic_.bytes += message.is_outgoing * message.bytes;
  }
  check(transport_.start(transport_.state, messages.data(), static_cast<int>(messages.size())));
}

void Peers::fail() {
  Reduction all{};
  all.back() = 1;
  check(transport_.sum(transport_.state, all.data(), all.size()));
  throw_first_error(true);
}

void Peers::throw_first_error(bool has_failed) {
  const Failure own = has_failed ? present_failure() : Failure{};
  std::vector<Failure> all(size());
  check(transport_.gather(transport_.state, &own, sizeof(own), all.data()));
  const auto first = std::ranges::find_if(all, [](const Failure& each) { return each.kind != Failure::none; });
  const std::string message = text("on rank ", first - all.begin(), ": ", first->message.data());
  is_shared_ = true;
  if (first->kind == Failure::input) throw InputError(message);
  if (first->kind == Failure::memory) throw MemoryError(message);
  if (first->kind == Failure::device) throw DeviceError(message);
  throw Error(message);
}

void Peers::check(int status) const {
  if (status != 0) transport_.abort(transport_.state);
}

}  // namespace roost::detail
