// What stands behind AmgX's handles for resources, vectors and matrices.
#pragma once

#include <optional>
#include <span>

#include "config.hpp"
#include "memory.hpp"
#include "roost/matrix.hpp"
#include "roost/ranks.hpp"

namespace roost::amgx {

/// What a mode and the resources mean for one object.
struct Place {
  Device device;
  bool single_vectors, single_matrix;
  Config config;
  std::optional<Ranks> ranks;  ///< if the resources have a communicator of several
};

/// `count` floats or doubles, as Values or Output.
template <class View, class Void>
View items(Void* data, std::int64_t count, bool single) {
  using Float = std::conditional_t<std::is_const_v<Void>, const float, float>;
  using Double = std::conditional_t<std::is_const_v<Void>, const double, double>;
  if (count > 0 && data == nullptr) throw InputError("an array of values is NULL");
  return single ? View(std::span(static_cast<Float*>(data), count))
                : View(std::span(static_cast<Double*>(data), count));
}

/// f(array), with doubles in host memory as an array of floats or doubles.
template <class F>
void in_precision(const std::vector<double>& values, bool single, F f) {
  single ? f(Values(std::vector<float>(values.begin(), values.end()))) : f(Values(values));
}

}  // namespace roost::amgx

struct AMGX_resources {
  roost::amgx::Config config;
  int gpu_index = 0;
  std::optional<roost::Ranks> ranks;
  /// Opened when a mode first asks for it.
  std::optional<roost::Device> cpu, gpu;

  roost::amgx::Place place(AMGX_Mode mode);
};

struct AMGX_vector {
  roost::amgx::Place place;
  int nodes = 0, block = 1;
  std::shared_ptr<void> memory;

  [[nodiscard]] std::int64_t size() const { return std::int64_t{nodes} * block; }
  [[nodiscard]] roost::Values values() const;
  [[nodiscard]] roost::Output output() const;
  /// The contents stay if the size does, and otherwise become zero.
  void resize(int new_nodes, int new_block);
  void clear() const;
  void assign(const std::vector<double>& from, int new_block);
  [[nodiscard]] std::vector<double> to_host() const;
};

/// Roost's positions are AmgX's values in their order, and then those of a separate diagonal.
struct AMGX_matrix {
  roost::amgx::Place place;
  int nodes = 0, blocks = 0, block = 1;
  bool has_diagonal = false;
  /// A solver keeps the one that it was set up with, so that it can tell when a new one is uploaded.
  std::shared_ptr<roost::Matrix> matrix;
  /// The pattern of the blocks, in the caller's order.
  std::vector<int> row_start, column;
  std::vector<double> coordinates;

  [[nodiscard]] roost::Matrix& uploaded() const;
  [[nodiscard]] roost::HostCsr whole() const;
  /// With `ranks`, the columns are global.
  void upload(const roost::Ranks* ranks, int size, std::vector<int> new_start, std::vector<int> new_column,
              const void* values, const void* diagonal);
  void replace(const void* values, const void* diagonal) const;
  /// Throws unless the vector is where this matrix is.
  void check_place(const AMGX_vector& vector) const;
};
