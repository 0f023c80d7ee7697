// Roost's side of compare.py: `write FILE SIDE` saves heat3d as Matrix Market, and `read FILE` prints the seconds that
// reading it takes, the number of entries and their sum.
#include <chrono>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "roost/io.hpp"
#include "workloads/workload.hpp"

namespace {

void write_heat3d(const std::string& path, int side) {
  const roost::workloads::Workload heat(roost::workloads::Kind::heat3d, side);
  roost::io::MatrixData data;
  data.rows = data.cols = heat.rows();
  data.column = heat.column();
  data.real = heat.values(0);
  for (int i = 0; i < heat.rows(); ++i) data.row.resize(heat.row_start()[i + 1], i);
  roost::io::write_matrix(path, data);
}

void time_reading(const std::string& path) {
  const auto start = std::chrono::steady_clock::now();
  const roost::io::MatrixData data = roost::io::read_matrix(path);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::printf("%.4f %zu %.17g\n", elapsed.count(), data.real.size(), std::reduce(data.real.begin(), data.real.end()));
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() == 3 && args[0] == "write") {
    write_heat3d(args[1], std::stoi(args[2]));
  } else if (args.size() == 2 && args[0] == "read") {
    time_reading(args[1]);
  } else {
    std::fputs("usage: roost_read_bench write FILE SIDE | read FILE\n", stderr);
    return 2;
  }
}
