// One process's share of a system, where mpirun has started several. Alone, it has the whole.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "commands.hpp"
#include "roost/ranks.hpp"

namespace roost::cli {

class Share {
 public:
  /// Of several processes, all but the first print nothing from now on.
  explicit Share(const CommonArgs& common);

  [[nodiscard]] bool is_spread() const { return ranks_.has_value(); }
  /// The one that writes files.
  [[nodiscard]] bool is_first() const { return !ranks_ || ranks_->rank() == 0; }
  [[nodiscard]] const Device& device() const { return device_; }
  /// "cpu", or "4 ranks on cpu".
  [[nodiscard]] std::string place() const;

  /// Takes this process's rows of a whole matrix in CSR form.
  Matrix take(std::span<const int> row_start, std::span<const int> column, std::span<const double> value);
  /// Its positions, among the whole matrix's.
  [[nodiscard]] Range positions() const { return positions_; }
  /// Its rows of each column.
  [[nodiscard]] std::vector<double> own(std::span<const double> whole) const;
  void gather(std::span<const double> own, std::span<double> whole) const;

 private:
  std::optional<Ranks> ranks_;
  Device device_;
  std::size_t all_rows_ = 0, first_ = 0, rows_ = 0;
  Range positions_;
};

}  // namespace roost::cli
