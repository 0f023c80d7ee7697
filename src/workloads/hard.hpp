// Generated systems on which plain multigrid fails, for the tests and the benchmarks.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace roost::workloads {

enum class Hard : std::uint8_t {
  anisotropic,  ///< 7-point diffusion, 1000 times as strong along one axis
  jumps,        ///< cubes of 8³ cells that conduct 1 or 1e8, at random
  neumann,      ///< no boundary is held, so the matrix is singular
  negative,     ///< negative definite
  penalty,      ///< one face is held by 1e30 on the diagonal
  power_law,    ///< the Laplacian of a graph grown by preferential attachment, with 3 links a node
  elasticity,   ///< a cube of trilinear elements, clamped on one face
};

inline constexpr std::array all_hard{Hard::anisotropic, Hard::jumps,     Hard::neumann,   Hard::negative,
                                     Hard::penalty,     Hard::power_law, Hard::elasticity};

std::string_view name(Hard kind);

/// A matrix in CSR form, with sorted rows.
struct HardSystem {
  std::vector<int> row_start{0}, column;
  std::vector<double> value;
  int dimensions = 0;  ///< of the coordinates, if there are any
  std::vector<double> coordinates;

  [[nodiscard]] int rows() const { return static_cast<int>(row_start.size()) - 1; }
  /// A x for a random x, the same in every run.
  [[nodiscard]] std::vector<double> rhs() const;
};

/// With about this many rows.
HardSystem hard_system(Hard kind, double rows);

struct Solid {
  std::array<int, 3> elements;  ///< along each axis; none along the last for a plane body
  bool clamped = true;          ///< at x = 0, by identity rows and columns
  double poisson_ratio = 0.3;
  std::function<double(std::array<int, 3> element)> stiffness = [](auto) { return 1.0; };
};

/// Linear elasticity on a box of unit cubes or squares.
HardSystem elastic_system(const Solid& solid);

}  // namespace roost::workloads
