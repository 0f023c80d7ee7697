// What stands behind a roost::Matrix, on either back end.
#pragma once

#include <memory>
#include <span>
#include <variant>

#include "roost/matrix.hpp"
#include "runtime/context.hpp"

namespace roost::detail {

/// Positions whose values stand at those same positions of a whole array, or were `gathered` from there.
struct FromWhole {
  Indices positions;
  bool gathered = false;
};
struct Coordinates {
  Indices rows, cols;
};
using Selection = std::variant<Indices, FromWhole, std::span<const Range>, Runs, Coordinates, Blocks>;

enum class Operation : std::uint8_t { set, add };

struct MatrixSize {
  int rows = 0, cols = 0, positions = 0, entries = 0;
};

/// Totals since the matrix was made. A solver reports their growth.
struct UpdateTotals {
  std::int64_t changed = 0;
  double ms = 0;
};

/// Call each function inside a `Call`.
class MatrixCore {
 public:
  virtual ~MatrixCore() = default;

  [[nodiscard]] virtual MatrixSize size() const = 0;
  virtual UpdateTotals& totals() = 0;

  virtual void update(const Selection& selection, Values values, Operation operation) = 0;
  virtual void assign(Values whole) = 0;
  virtual void assign(const SparseArrays& arrays) = 0;
  virtual DeviceView device_view() = 0;
  virtual void touch(Indices rows) = 0;
  virtual void checkpoint() = 0;
  virtual void restore() = 0;

  virtual std::vector<int> locate(Coordinates coordinates) = 0;
  virtual std::vector<double> get(Indices positions) = 0;
  virtual std::vector<double> get(Coordinates coordinates) = 0;
  virtual void values(Output whole) = 0;
  virtual HostCsr to_csr() = 0;
  virtual void multiply(Values x, Output y) = 0;
  virtual std::vector<Norms> residual_norms(Values b, Values x, int unknowns) = 0;
};

/// Throws InputError unless `array` has as many items as there are of `what`.
void require_length(const char* array, std::int64_t length, std::int64_t expected, const char* what);
/// Throws InputError if there are more of `what` than max_matrix_size, or fewer than none.
int checked_size(std::int64_t size, const char* what);

namespace cpu {
std::shared_ptr<MatrixCore> make_matrix(const std::shared_ptr<Context>& context, const SparseArrays& arrays);
}
namespace gpu {
std::shared_ptr<MatrixCore> make_matrix(const std::shared_ptr<Context>& context, const SparseArrays& arrays);
}

}  // namespace roost::detail
