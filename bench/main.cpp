#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <map>

#include "series.hpp"

int main(int argc, char** argv) try {
  using namespace roost;
  const std::map<std::string, void (*)(const bench::Settings&)> known{
      {"solver", bench::solver_table},        {"by-hand", bench::by_hand_table}, {"changes", bench::changes_table},
      {"long-run", bench::long_run_table},    {"sizes", bench::sizes_table},     {"numbering", bench::numbering_table},
      {"rhs", bench::right_hand_sides_table}, {"hard", bench::hard_table}};
  std::map<std::string, workloads::Kind> kinds_by_name;
  for (const workloads::Kind kind : workloads::all_kinds) kinds_by_name.emplace(name(kind), kind);

  std::vector<std::string> tables{"solver", "by-hand"};
  std::vector<workloads::Kind> kinds(workloads::all_kinds.begin(), workloads::all_kinds.end());
  double rows = 0;
  int repeats = 5;
  bool on_cpu = false;
  CLI::App app("Times Roost, in milliseconds of wall time.");
  app.add_option("tables", tables, "The tables to print")->check(CLI::IsMember(known))->capture_default_str();
  app.add_option("--workload", kinds, "Only these workloads")->transform(CLI::CheckedTransformer(kinds_by_name));
  app.add_option("--rows", rows, "About this many rows; full size on a GPU and 1e6 on the CPU otherwise")
      ->check(CLI::Range(1e3, 2e8));
  app.add_option("--repeats", repeats, "Each figure is the median of this many runs")->check(CLI::Range(1, 100));
  app.add_flag("--cpu", on_cpu, "Use the CPU even if there is a GPU");
  CLI11_PARSE(app, argc, argv);

  const Device device = on_cpu ? Device::cpu() : Device::best();
  const bench::Settings settings{device, kinds, rows == 0 && !device.is_gpu() ? 1e6 : rows, repeats};
  for (const DeviceInfo& info : devices()) {
    if (info.name == device.name()) fmt::print("{}: {}. Times are in ms.\n", info.name, info.description);
  }
  for (const std::string& table : tables) {
    fmt::print("\n== {}\n", table);
    known.at(table)(settings);
    std::fflush(stdout);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "roost_bench: %s\n", error.what());
  return 1;
}
