// Heat spreads through a square plate by implicit Euler steps, (I + K) u' = u, while a clamp that draws heat
// off moves across it. The clamp changes a few values on the diagonal, and only those go to the device.
#include <cstdio>
#include <numeric>
#include <vector>

#include "roost/roost.hpp"

namespace {

constexpr int side = 200, cells = side * side, steps = 8, clamp_side = 20;
constexpr double conductance = 50, clamp_loss = 10;

// Each face between two cells adds four entries. Roost sums the repeats.
roost::Matrix insulated_plate() {
  std::vector<int> row(cells);
  std::iota(row.begin(), row.end(), 0);
  std::vector<int> column = row;
  std::vector<double> value(cells, 1);  // the identity comes first, so position i is on the diagonal of row i
  const auto join = [&](int a, int b) {
    row.insert(row.end(), {a, b, a, b});
    column.insert(column.end(), {a, b, b, a});
    value.insert(value.end(), {conductance, conductance, -conductance, -conductance});
  };
  for (int i = 0; i < cells; ++i) {
    if (i % side + 1 < side) join(i, i + 1);
    if (i + side < cells) join(i, i + side);
  }
  return roost::Matrix(roost::coo(cells, row, column, value));
}

// The positions under the clamp: one run for each line of cells.
roost::Runs clamp_at(int step) {
  return {.first = (side + 1) * clamp_side * step, .length = clamp_side, .stride = side, .count = clamp_side};
}

void simulate() {
  roost::Matrix A = insulated_plate();
  roost::Solver solver(A);
  const std::vector<double> clamped(clamp_side * clamp_side, 1 + clamp_loss);
  const std::vector<double> released(clamp_side * clamp_side, 1);
  std::vector<double> u(cells, 100);

  for (int step = 1; step <= steps; ++step) {
    A.set(clamp_at(step - 1), released);
    A.set(clamp_at(step), clamped);
    const roost::Report report = solver.solve(u, u);  // throws roost::SolveError if there is no answer
    std::printf("step %d: %lld values changed, %d iterations, mean temperature %.4f\n", step,
                static_cast<long long>(report.changed), report.iterations, std::reduce(u.begin(), u.end()) / cells);
  }
}

}  // namespace

int main() {
  try {
    simulate();
  } catch (const roost::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
