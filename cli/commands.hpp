// The subcommands and their arguments. Each returns the exit status, or throws on bad input.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "roost/solver.hpp"
#include "workloads/workload.hpp"

namespace roost::cli {

inline constexpr int exit_done = 0, exit_no_answer = 1, exit_bad_input = 2;

struct CommonArgs {
  std::string device = "auto";
  bool names_device = false;  ///< --device was given
  bool json = false;
};

/// What `solve` and `demo` share.
struct SeriesArgs {
  SolverOptions solver;
  bool transpose = false;
  std::optional<std::string> plot;
};

struct SolveArgs {
  std::string matrix;
  std::optional<std::string> rhs, output, coordinates, near_null;
  std::vector<std::string> updates;
};

struct DemoArgs {
  workloads::Kind kind = workloads::Kind::heat3d;
  std::optional<int> side;
  int steps = 3;
};

int solve(const CommonArgs& common, const SeriesArgs& series_args, const SolveArgs& args);
int demo(const CommonArgs& common, const SeriesArgs& series_args, const DemoArgs& args);
int info(const CommonArgs& common, const std::string& path);
int list_devices(const CommonArgs& common);

/// For work that would end before a GPU had started: the CPU, unless --device was given.
inline CommonArgs for_brief_work(CommonArgs common) {
  if (!common.names_device) common.device = "cpu";
  return common;
}

/// The same for work on a matrix, if its file is small.
inline CommonArgs for_matrix(const CommonArgs& common, const std::string& path) {
  std::error_code unknown;
  return std::filesystem::file_size(path, unknown) <= 4'000'000 && !unknown ? for_brief_work(common) : common;
}

/// The device that --device names.
inline Device open_device(const CommonArgs& common) { return Device::named(common.device); }

}  // namespace roost::cli
