// Times the primes of random half-full functions on each device, from minterms on the host to primes on the host:
// roost_bench_primes [INPUTS]...
#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <roost/logic.hpp>
#include <span>

#include "../stopwatch.hpp"

namespace {

void run(int inputs, const std::vector<roost::Device>& devices) {
  std::mt19937 random(1);
  std::vector<int> minterms;
  for (int k = 0; k < 1 << inputs; ++k) {
    if (random() % 2 == 0) minterms.push_back(k);
  }
  const roost::LogicFunction function = roost::from_minterms(inputs, minterms);
  std::optional<roost::Cubes> reference;
  for (const roost::Device& device : devices) {
    std::vector<double> ms;
    for (int repeat = 0; repeat < (inputs > 22 ? 2 : 5); ++repeat) {
      std::optional<roost::Cubes> primes;
      ms.push_back(roost::bench::time_ms(
          [&] { primes = roost::primes(function, {.method = roost::PrimeMethod::table, .device = device}); }));
      if (!reference) reference = primes;
      if (primes != reference) throw std::runtime_error("the devices disagree");
    }
    std::sort(ms.begin() + 1, ms.end());
    fmt::print("{:>6}{:>11} {:<8}{:>11.2f}{:>11.2f}\n", inputs, reference->size(), device.name(),
               ms[(ms.size() + 1) / 2], ms[0]);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector devices{roost::Device::cpu()};
  if (const roost::Device best = roost::Device::best(); best.is_gpu()) devices.push_back(best);
  fmt::print("inputs     primes device    median ms   first ms\n");
  if (argc == 1) run(22, devices);
  for (const char* inputs : std::span(argv + 1, argv + argc)) run(std::clamp(std::stoi(inputs), 0, 25), devices);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
