#pragma once

#include <optional>

#include "ranks/distribution.hpp"
#include "ranks/overlap.hpp"
#include "solve/fixed.hpp"
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

/// A rank's part of a matrix across ranks, as a store that follows the user's. All ranks make each call together.
class Extension {
 public:
  Extension(Store& given, const Distribution& distribution, const Fixed& given_fixed);

  /// Takes in the changes to this rank's rows and to its ghosts'. Returns true if the pattern is new.
  bool update();

  [[nodiscard]] Store& store() { return store_; }
  [[nodiscard]] const Fixed& fixed() const { return fixed_; }
  [[nodiscard]] const Overlap& overlap() const { return *overlap_; }

  // For the direct method, which every rank runs on the whole system.
  /// From the same part of the matrix that is solved with.
  [[nodiscard]] HostCsr whole_matrix(const HostCsr& part) const;
  [[nodiscard]] std::vector<double> whole_vector(const double* part) const;
  void set_part(double* part, const std::vector<double>& whole) const;

  // Public, as nvcc allows no kernels in private functions.
  void copy_rows(ChangedRows rows);

 private:
  void update_fixed();

  Store& given_;
  const Distribution& distribution_;
  const Fixed& given_fixed_;
  ChangeLog::Cursor cursor_ = 0;
  int pattern_version_ = -1, fixed_version_ = -1;
  Store store_;
  Fixed fixed_;
  std::unique_ptr<Overlap> overlap_;
};

}  // namespace roost::detail::ROOST_BACKEND
