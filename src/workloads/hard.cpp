#include "workloads/hard.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace roost::workloads {

namespace {

struct Link {
  int i, j;
  double weight;
};

HardSystem laplacian(const std::vector<Link>& links, const std::vector<double>& ground) {
  const int n = static_cast<int>(ground.size());
  std::vector<Link> entries;
  entries.reserve(2 * links.size() + n);
  std::vector<double> diagonal = ground;
  for (const auto [i, j, weight] : links) {
    entries.insert(entries.end(), {{i, j, -weight}, {j, i, -weight}});
    diagonal[i] += weight;
    diagonal[j] += weight;
  }
  for (int i = 0; i < n; ++i) entries.push_back({i, i, diagonal[i]});
  std::ranges::sort(entries, {}, [](const Link& entry) { return std::pair(entry.i, entry.j); });
  HardSystem A;
  A.row_start = std::vector<int>(n + 1);
  for (const auto [i, j, value] : entries) {
    if (A.row_start[i + 1] > 0 && A.column.back() == j) {
      A.value.back() += value;
      continue;
    }
    A.column.push_back(j);
    A.value.push_back(value);
    A.row_start[i + 1] = static_cast<int>(A.column.size());
  }
  return A;
}

HardSystem power_law_graph(int n) {
  std::mt19937 random(1);
  std::vector<Link> links{{0, 1, 1}};
  for (int i = 2; i < n; ++i) {
    const std::size_t before = links.size();
    for (int k = 0; k < 3; ++k) {
      const Link chosen = links[random() % before];
      links.push_back({i, random() % 2 == 0 ? chosen.i : chosen.j, 1});
    }
  }
  return laplacian(links, std::vector<double>(n));
}

HardSystem diffusion(Hard kind, int side) {
  const int n = side * side * side;
  const int cubes = side / 8 + 1;
  std::mt19937 random(1);
  std::vector<double> of_cube(static_cast<std::size_t>(cubes) * cubes * cubes);
  for (double& value : of_cube)
    value = kind == Hard::negative ? -1 : kind == Hard::jumps && random() % 2 == 0 ? 1e8 : 1;
  const auto conductivity = [&](int i) {
    return of_cube[(i / side / side / 8 * cubes + i / side % side / 8) * cubes + i % side / 8];
  };
  std::vector<Link> links;
  std::vector<double> ground(n);
  for (int i = 0; i < n; ++i) {
    const double own = conductivity(i);
    if (i < side * side && kind != Hard::neumann) ground[i] = kind == Hard::penalty ? 1e30 : 2 * own;
    for (const int stride : {1, side, side * side}) {
      if (i / stride % side == side - 1) continue;
      const double other = conductivity(i + stride);
      const double gain = kind == Hard::anisotropic && stride == side ? 1000 : 1;
      links.push_back({i, i + stride, gain * 2 * own * other / (own + other)});
    }
  }
  return laplacian(links, ground);
}

}  // namespace

std::string_view name(Hard kind) {
  constexpr std::array names{"anisotropic", "jumps", "neumann", "negative", "penalty", "power_law", "elasticity"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<double> HardSystem::rhs() const {
  std::mt19937 random(2);
  std::vector<double> x(rows());
  for (double& item : x) item = std::uniform_real_distribution(-1.0, 1.0)(random);
  std::vector<double> b(rows());
  for (int i = 0; i < rows(); ++i) {
    for (int p = row_start[i]; p < row_start[i + 1]; ++p) b[i] += value[p] * x[column[p]];
  }
  return b;
}

HardSystem hard_system(Hard kind, double rows) {
  if (kind == Hard::power_law) return power_law_graph(static_cast<int>(rows));
  if (kind != Hard::elasticity) return diffusion(kind, static_cast<int>(std::lround(std::cbrt(rows))));
  const int side = static_cast<int>(std::ceil(std::cbrt(rows / 3))) - 1;
  return elastic_system({{side, side, side}});
}

}  // namespace roost::workloads
