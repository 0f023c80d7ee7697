// Linear elasticity with bilinear or trilinear elements.
#include "workloads/hard.hpp"

namespace roost::workloads {

namespace {

using Point = std::array<int, 3>;

/// ∫ ∂φ_p/∂x_a ∂φ_q/∂x_c over the unit element, for its corners p and q.
double gradient_product(int dimensions, Point p, Point q, int a, int c) {
  double integral = 1;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double of_p = axis == a ? 2 * p[axis] - 1 : 0.5;
    const double of_q = axis == c ? 2 * q[axis] - 1 : 0.5;
    integral *= axis == a || axis == c ? of_p * of_q : p[axis] == q[axis] ? 1.0 / 3 : 1.0 / 6;
  }
  return integral;
}

Point corner(int index) { return {index % 2, index / 2 % 2, index / 4}; }

/// By [p][a][q][c], with 8 corners and 3 axes.
std::vector<double> element_matrix(int dimensions, double poisson_ratio) {
  const double shear = 0.5 / (1 + poisson_ratio);
  const double lame = 2 * shear * poisson_ratio / (1 - 2 * poisson_ratio);
  std::vector<double> K(std::size_t{24} * 24);
  for (int e = 0; e < 24 * 24; ++e) {
    const auto product = [&](int a, int c) {
      return gradient_product(dimensions, corner(e / 72), corner(e / 3 % 8), a, c);
    };
    const int a = e / 24 % 3;
    const int c = e % 3;
    K[e] = lame * product(a, c) + shear * product(c, a);
    for (int axis = 0; a == c && axis < dimensions; ++axis) K[e] += shear * product(axis, axis);
  }
  return K;
}

/// One row of the matrix, by [neighbour][axis], with 27 neighbours.
struct Stencil {
  std::array<double, 81> value{};
  std::array<bool, 27> is_linked{};
};

Stencil stencil_at(const Solid& solid, const std::vector<double>& K, int dimensions, Point node, int a) {
  Stencil stencil;
  for (int p = 0; p < 1 << dimensions; ++p) {
    Point element{};
    bool exists = true;
    for (int axis = 0; axis < dimensions; ++axis) {
      element[axis] = node[axis] - corner(p)[axis];
      exists = exists && element[axis] >= 0 && element[axis] < solid.elements[axis];
    }
    if (!exists) continue;
    const double stiffness = solid.stiffness(element);
    for (int q = 0; q < 1 << dimensions; ++q) {
      int neighbour = 0;
      for (int axis = 2; axis >= 0; --axis) neighbour = 3 * neighbour + 1 + corner(q)[axis] - corner(p)[axis];
      stencil.is_linked[neighbour] = true;
      for (int c = 0; c < 3; ++c) stencil.value[3 * neighbour + c] += stiffness * K[(3 * p + a) * 24 + 3 * q + c];
    }
  }
  return stencil;
}

}  // namespace

HardSystem elastic_system(const Solid& solid) {
  HardSystem A;
  const int d = A.dimensions = solid.elements[2] == 0 ? 2 : 3;
  const std::vector<double> K = element_matrix(d, solid.poisson_ratio);
  const int nx = solid.elements[0] + 1;
  const int ny = solid.elements[1] + 1;
  for (int i = 0; i < nx * ny * (solid.elements[2] + 1) * d; ++i) {
    const Point node{i / d % nx, i / d / nx % ny, i / d / nx / ny};
    A.coordinates.push_back(node[i % d]);
    const Stencil stencil = stencil_at(solid, K, d, node, i % d);
    for (int e = 0; e < 81; ++e) {
      const Point step{e / 3 % 3 - 1, e / 9 % 3 - 1, e / 27 - 1};
      if (!stencil.is_linked[e / 3] || e % 3 >= d) continue;
      const int j = (i / d + step[0] + nx * (step[1] + ny * step[2])) * d + e % 3;
      const bool is_held = solid.clamped && (node[0] == 0 || node[0] + step[0] == 0);
      A.column.push_back(j);
      A.value.push_back(!is_held ? stencil.value[e] : j == i ? 1 : 0);
    }
    A.row_start.push_back(static_cast<int>(A.column.size()));
  }
  return A;
}

}  // namespace roost::workloads
