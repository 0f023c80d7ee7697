// Sparse factorisations on the host: our own without pivoting, and Eigen's LU.
#pragma once

#include <memory>
#include <vector>

#include "roost/matrix.hpp"

namespace roost::detail {

enum class Factorisation : std::uint8_t {
  unpivoted,      ///< it may fail on a matrix that is not definite
  lu,             ///< with partial pivoting
  shifted,        ///< LU with a shift of the diagonal near rounding, for a singular matrix
  least_squares,  ///< LU of a system twice the size, for a singular matrix on which the shift fails
};

/// The factors of a matrix. The analysis of its pattern is kept while only the values change.
class Direct {
 public:
  /// The order is for the factorisation without pivoting.
  Direct(std::vector<int> order, bool symmetric);
  Direct(const Direct&) = delete;
  Direct& operator=(const Direct&) = delete;
  ~Direct();

  /// Returns false on a zero pivot. Throws MemoryError.
  bool factorise(HostCsr A, Factorisation kind);
  /// After factorising without pivoting: whether A seems nearly singular, beyond a constant on each of so many pieces.
  [[nodiscard]] bool is_doubtful(int floating_pieces) const;
  [[nodiscard]] std::vector<double> solve(const std::vector<double>& b) const;

 private:
  struct Factors;
  std::unique_ptr<Factors> factors_;
};

}  // namespace roost::detail
