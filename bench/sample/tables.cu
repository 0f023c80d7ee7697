// Search, draws and graphs on a GPU, beside Thrust: roost_sample_bench [search] [draws] [changes] [distinct] [graphs]
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include "../stopwatch.hpp"
#include "by_thrust.hpp"
#include "inputs.cuh"
#include "roost/graph.hpp"
#include "roost/kernel.hpp"
#include "roost/sampler.hpp"
#include "roost/search.hpp"

namespace roost::bench {

constexpr int bulk = 100'000'000;

/// The median wall time in milliseconds, after a warm-up.
double time_of(const std::function<void()>& work, int repeats = 5) {
  const auto once = [&] {
    check(cudaDeviceSynchronize());
    return time_ms([&] {
      work();
      check(cudaStreamSynchronize(nullptr));
    });
  };
  once();
  return median(repeats, once);
}

void print_row(const std::string& job, double size, double ours, double thrust = 0) {
  std::printf("%-38s %6.0e %9.3f", job.c_str(), size, ours);
  thrust > 0 ? std::printf(" %9.3f %6.1fx\n", thrust, thrust / ours) : std::printf("\n");
}

enum class Spread { uniform, pareto, lognormal, mostly_zero };

template <class T>
void fill(const Device& device, std::span<T> items, Spread spread, double scale, int stream) {
  T* item = items.data();
  for_each(device, items.size(), [=] __host__ __device__(std::size_t k) {
    const double u = uniform(k, stream);
    double value = u;
    if (spread == Spread::pareto) value = 1 / sqrt(1 - u);
    if (spread == Spread::lognormal)
      value = exp(2 * sqrt(-2 * log(1 - u)) * cos(6.283185307 * uniform(k, stream + 100)));
    if (spread == Spread::mostly_zero) value = u < 0.02;
    item[k] = static_cast<T>(fmin(value * scale, 2e9));
  });
}

void search_table(const Device& device) {
  const GpuArray<int> queries(bulk), out(bulk);
  for (const Spread spread : {Spread::uniform, Spread::lognormal}) {
    const double scale = spread == Spread::uniform ? 2e9 : 1e6;
    fill(device, queries, spread, scale, 1);
    for (const int size : {10'000, 1'000'000, bulk}) {
      const GpuArray<int> keys(size);
      fill(device, keys, spread, scale, 2);
      sort_by_thrust(keys);
      print_row(spread == Spread::uniform ? "1e8 queries" : "1e8 queries, lognormal keys", size,
                time_of([&] { search(keys, queries, out, {}, device); }),
                time_of([&] { search_by_thrust(keys, queries, out); }));
    }
  }
}

void draws_table(const Device& device) {
  const GpuArray<int> out(bulk);
  for (const auto& [spread, job] : {std::pair{Spread::pareto, "1e8 draws"},
                                    {Spread::lognormal, "1e8 draws, lognormal weights"},
                                    {Spread::mostly_zero, "1e8 draws, 98% zeros"}}) {
    for (const int size : {10'000, 10'000'000, bulk}) {
      const GpuArray<double> weights(size), sums(size);
      fill(device, weights, spread, 1, 3);
      print_row(job, size, time_of([&] { Sampler(weights, {.seed = 1}, device).draw(out); }),
                time_of([&] { draw_by_thrust(weights, sums, out); }));
      Sampler ready(weights, {.seed = 1}, device);
      print_row("  again, from the same sampler", size, time_of([&] { ready.draw(out); }));
    }
  }
}

void changes_table(const Device& device) {
  constexpr int steps = 200, changes = 1000;
  const GpuArray<int> all_items((steps + 1) * changes), out(10'000);
  const GpuArray<double> values(changes);
  fill(device, values, Spread::pareto, 1, 4);
  for (const int size : {10'000'000, bulk}) {
    const GpuArray<double> weights(size), sums(size);
    fill(device, weights, Spread::pareto, 1, 3);
    Sampler sampler(weights, {.seed = 1}, device);
    int stream = 10;
    // Each step changes other items, so that none is in a cache.
    const auto time_steps = [&](const std::function<void(std::span<const int>)>& step) {
      fill(device, all_items, Spread::uniform, size, ++stream);
      int done = 0;
      return time_of([&] { step(all_items.subspan(changes * done++, changes)); }, steps);
    };
    print_row("set 1e3, draw 1e4", size, time_steps([&](auto items) {
                sampler.set(items, values);
                sampler.draw(out);
              }),
              time_steps([&](auto items) {
                set_by_thrust(weights, items, values);
                draw_by_thrust(weights, sums, out);
              }));
    print_row("  set alone", size, time_steps([&](auto items) { sampler.set(items, values); }));
    print_row("  add alone", size, time_steps([&](auto items) { sampler.add(items, values); }));
    print_row("  append alone", size, time_steps([&](auto) { sampler.append(values); }));
  }
}

void distinct_table(const Device& device) {
  constexpr int size = 10'000'000;
  const GpuArray<double> weights(size);
  const GpuArray<float> clocks(size);
  const GpuArray<int> items(size);
  for (const Spread spread : {Spread::pareto, Spread::lognormal}) {
    fill(device, weights, spread, 1, 3);
    const double thrust = time_of([&] { shuffle_by_thrust(weights, clocks, items); });
    Sampler ready(weights, {.seed = 1}, device);
    print_row(spread == Spread::pareto ? "1e5 distinct draws" : "1e5 distinct draws, lognormal weights", size,
              time_of([&] { Sampler(weights, {.seed = 1}, device).draw_distinct(items.first(100'000)); }, 21), thrust);
    print_row("  again, from the same sampler", size, time_of([&] { ready.draw_distinct(items.first(100'000)); }, 21));
    print_row("  all of them", size, time_of([&] { ready.draw_distinct(items); }), thrust);
  }
}

void graphs_table(const Device& device) {
  const auto grow = [&](const std::string& job, int edges, int links, const GrowthOptions& options) {
    print_row(job + ", " + std::to_string(links) + " links", edges,
              time_of([&] { preferential_attachment(edges / links, links, options, device); }, 3));
  };
  for (const int links : {1, 4, 10, 100}) grow("attachment edges", 1'000'000'000, links, {.seed = 1});
  grow("attachment edges", 1'000'000, 10, {.seed = 1});
  grow("  with an offset", 1'000'000'000, 10, {.seed = 1, .offset = 2});
  grow("  with repeats", 1'000'000'000, 10, {.seed = 1, .simple = false});
  const GpuArray<double> degrees(bulk);
  fill(device, degrees, Spread::pareto, 10, 3);
  print_row("Chung-Lu edges", 1e9, time_of([&] { chung_lu(degrees, {.seed = 1}, device); }, 3));
  const Graph graph = preferential_attachment(10'000'000, 10, {.seed = 1}, device);
  print_row("Laplacian of edges", 1e8, time_of([&] { static_cast<void>(graph.laplacian()); }, 3));
}

}  // namespace roost::bench

int main(int argc, char** argv) {
  using namespace roost::bench;
  const std::map<std::string, void (*)(const roost::Device&)> tables{{"search", search_table},
                                                                     {"draws", draws_table},
                                                                     {"changes", changes_table},
                                                                     {"distinct", distinct_table},
                                                                     {"graphs", graphs_table}};
  std::vector<std::string> chosen(argv + 1, argv + argc);
  if (chosen.empty()) chosen = {"search", "draws", "changes", "distinct", "graphs"};
  try {
    const roost::Device device = roost::Device::cuda();
    std::printf("%-38s %6s %9s %9s\n", "job", "size", "Roost ms", "Thrust ms");
    for (const std::string& table : chosen) {
      if (!tables.contains(table)) throw std::runtime_error("there is no table called " + table);
      tables.at(table)(device);
      device.trim();
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "roost_sample_bench: %s\n", error.what());
    return 2;
  }
}
