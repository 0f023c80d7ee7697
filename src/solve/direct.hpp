// Eigen's sparse factorisations, on the host.
#pragma once

#include <memory>
#include <vector>

#include "roost/matrix.hpp"

namespace roost::detail {

/// What a factorisation would take, from the pattern alone.
struct DirectCost {
  double operations = 0, bytes = 0;
};

/// It stops counting, with a cost past the limit, once either limit is passed.
DirectCost estimate_direct_cost(const HostCsr& given, bool symmetric, DirectCost limit);

enum class Factorisation : std::uint8_t {
  ldlt,           ///< for a symmetric matrix; without pivoting, so it may fail on an indefinite one
  lu,             ///< with partial pivoting
  shifted,        ///< LU with a shift of the diagonal near rounding, for a singular matrix
  least_squares,  ///< LU of a system twice the size, for a singular matrix on which the shift fails
};

/// The factors of a matrix. The analysis of its pattern is kept while only the values change.
class Direct {
 public:
  Direct();
  Direct(const Direct&) = delete;
  Direct& operator=(const Direct&) = delete;
  ~Direct();

  /// Returns false on a zero pivot. Throws MemoryError.
  bool factorise(const HostCsr& A, Factorisation kind);
  [[nodiscard]] std::vector<double> solve(const std::vector<double>& b) const;

 private:
  struct Factors;
  std::unique_ptr<Factors> factors_;
};

}  // namespace roost::detail
