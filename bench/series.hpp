// Timing a workload through the public API, as a simulation would call it.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "roost/roost.hpp"
#include "stopwatch.hpp"
#include "workloads/placed.hpp"
#include "workloads/workload.hpp"

namespace roost::bench {

using workloads::Memory;
using workloads::Placed;

inline Memory memory_of(const Device& device) { return device.is_gpu() ? Memory::device : Memory::pageable; }

/// A workload, with its first arrays where the device is.
struct System {
  System(const Device& on, workloads::Kind kind, int side, workloads::Numbering numbering = {});

  [[nodiscard]] Matrix matrix() const;

  Device device;
  workloads::Workload workload;
  std::vector<double> first_values;
  Placed<int> row_start, column;
  Placed<double> value, b, x;
};

struct Timing {
  double ms = 0, update_ms = 0, refresh_ms = 0, solve_ms = 0, iterations = 0;
  double residual = 0;  ///< recomputed on the host
};

struct Series {
  Timing first;  ///< from CSR arrays on the device to the first answer
  Timing step;   ///< from changes in pageable memory to the new answer: the mean of steps 1 to 3
  double held_gb = 0;
};

/// The medians of `repeats` series, after one to warm up.
Series time_series(const System& system, int repeats);

struct Settings {
  Device device;
  std::vector<workloads::Kind> kinds;
  double rows;  ///< 0 for each workload's full size
  int repeats;

  [[nodiscard]] int side(workloads::Kind kind) const;
};

void solver_table(const Settings& settings);
void by_hand_table(const Settings& settings);
void hard_table(const Settings& settings);
void changes_table(const Settings& settings);
void long_run_table(const Settings& settings);
void sizes_table(const Settings& settings);
void numbering_table(const Settings& settings);
void right_hand_sides_table(const Settings& settings);

}  // namespace roost::bench
