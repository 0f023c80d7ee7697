// Moves records with two strings to a device and back, with Roost and by hand: roost_bench_records [RECORDS]...
#include <fmt/format.h>

#include <optional>
#include <random>
#include <roost/records.hpp>

#include "../stopwatch.hpp"
#include "workloads/placed.hpp"

namespace {

using roost::workloads::Memory;

struct Implicant {
  std::string info, includes;
  int weight;
  bool mark;
  bool operator==(const Implicant&) const = default;
};
using Implicants = std::vector<Implicant>;

Implicant random_implicant(std::mt19937& random) {
  const auto letter = static_cast<char>('a' + random() % 26);
  return {std::string(20, letter), std::string(1 + random() % 40, letter), static_cast<int>(random() % 21),
          letter < 'n'};
}

/// An array that is filled on the host and then copied, to the GPU if there is one.
template <class T>
struct HandColumn {
  std::vector<T> host;
  std::optional<roost::workloads::Placed<T>> device;

  void send() { device.emplace(host, Memory::device); }
  void fetch() { copy_bytes(host.data(), device.value().data(), host.size() * sizeof(T), Memory::device); }
};

/// What one would write without Roost: characters and offsets for each string, and an array for each number.
struct ByHand {
  HandColumn<char> info, includes, mark;
  HandColumn<std::int64_t> info_start, includes_start;
  HandColumn<int> weight;
  bool on_gpu;

  void each_column(auto f) { f(info), f(includes), f(mark), f(info_start), f(includes_start), f(weight); }

  ByHand(const Implicants& records, bool gpu) : on_gpu(gpu) {
    const std::size_t n = records.size();
    info_start.host.resize(n + 1), includes_start.host.resize(n + 1), weight.host.resize(n), mark.host.resize(n);
    for (std::size_t k = 0; k < n; ++k) {
      info_start.host[k + 1] = info_start.host[k] + std::ssize(records[k].info);
      includes_start.host[k + 1] = includes_start.host[k] + std::ssize(records[k].includes);
    }
    info.host.resize(info_start.host[n]), includes.host.resize(includes_start.host[n]);
    for (std::size_t k = 0; k < n; ++k) {
      std::ranges::copy(records[k].info, &info.host[info_start.host[k]]);
      std::ranges::copy(records[k].includes, &includes.host[includes_start.host[k]]);
      weight.host[k] = records[k].weight;
      mark.host[k] = static_cast<char>(records[k].mark);
    }
    if (on_gpu) each_column([](auto& column) { column.send(); });
  }

  Implicants to_vector() {
    if (on_gpu) each_column([](auto& column) { column.fetch(); });
    Implicants records(weight.host.size());
    for (std::size_t k = 0; k < records.size(); ++k) {
      records[k] = {{info.host.data() + info_start.host[k], info.host.data() + info_start.host[k + 1]},
                    {includes.host.data() + includes_start.host[k], includes.host.data() + includes_start.host[k + 1]},
                    weight.host[k],
                    mark.host[k] != 0};
    }
    return records;
  }
};

/// Prints the times of some calls, each after `prepare`. What a call returns is freed off the clock.
void report(std::string_view what, int calls, auto prepare, auto call) {
  const auto once = [&] {
    prepare();
    std::optional<decltype(call())> result;
    return roost::bench::time_ms([&] { result.emplace(call()); });
  };
  const double first = once();
  fmt::print("  {:<26}{:>10.3f}{:>10.3f}\n", what, roost::bench::median(calls, once), first);
}

void run(std::size_t n, const roost::Device& device) {
  std::mt19937 random(1);
  Implicants records(n);
  for (Implicant& record : records) record = random_implicant(random);
  fmt::print("{:<28}{:>10}{:>10}\n", fmt::format("{} records, {}", n, device.name()), "median ms", "first");
  const auto nothing = [] {};

  report("to the device, Roost", 7, nothing, [&] { return roost::Records(records, device); });
  report("to the device, by hand", 3, nothing, [&] { return ByHand(records, device.is_gpu()); });
  roost::Records stored(records, device);
  ByHand by_hand(records, device.is_gpu());
  report("back, Roost", 3, nothing, [&] { return stored.to_vector(); });
  report("back, by hand", 3, nothing, [&] { return by_hand.to_vector(); });

  std::vector<int> positions(std::min<std::size_t>(n, 1000));
  const auto pick = [&] { std::ranges::generate(positions, [&] { return random() % n; }); };
  const auto change = [&] {
    pick();
    for (const int position : positions) records[position] = random_implicant(random);
  };
  const auto send = [&] { return stored.set_from(records, positions), 0; };
  report("1,000 changed", 2000, change, send);
  report("1,000 that are not cached", 200, pick, send);
  report("1,000 back", 200, pick, [&] { return stored.get(positions); });
  if (stored.to_vector() != records) throw std::runtime_error("the records came back changed");

  std::ranges::shuffle(records, random);
  report("shuffled, Roost", 5, nothing, [&] { return roost::Records(records, device); });
  report("shuffled, by hand", 1, nothing, [&] { return ByHand(records, device.is_gpu()); });
}

}  // namespace

int main(int argc, char** argv) try {
  const roost::Device device = roost::Device::best();
  if (argc == 1) run(10'000'000, device);
  for (const char* count : std::span(argv + 1, argv + argc)) run(static_cast<std::size_t>(std::stod(count)), device);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
