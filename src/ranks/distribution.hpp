// How a Matrix whose rows are spread over ranks meets the local matrix behind it.
#pragma once

#include <exception>
#include <functional>

#include "ranks/unknowns.hpp"
#include "roost/matrix.hpp"
#include "runtime/buffer.hpp"

namespace roost::detail {

/// A vector of a rank's own unknowns, with its ghosts added. All ranks call it together.
using Widen = std::function<Buffer<double>(Values own)>;

namespace cpu {
Widen make_widen(Context& context, Peers& peers, const Unknowns& columns);
}
namespace gpu {
Widen make_widen(Context& context, Peers& peers, const Unknowns& columns);
}

/// The local matrix has a column for each unknown in `columns`, and a last one that stands for all the others.
class Distribution {
 public:
  /// A matrix in local numbers, which owns its index arrays.
  struct LocalArrays {
    std::vector<int> row, column;
    SparseArrays arrays;
  };

  /// All ranks call it together, inside Peers::together.
  Distribution(std::shared_ptr<Context> context, std::shared_ptr<Peers> among, const SparseArrays& arrays);

  // These throw InputError for a row of another rank and, unless it `may_be_absent`, a column that this one does not
  // have.
  [[nodiscard]] LocalArrays to_local(const SparseArrays& arrays) const;
  [[nodiscard]] std::vector<int> local_rows(Indices rows, int base = 0) const;
  [[nodiscard]] std::vector<int> local_columns(Indices cols, bool may_be_absent = false, int base = 0) const;
  /// Throws InputError if the global columns do not fit.
  void to_global(HostCsr& local) const;
  Buffer<double> widen(Values own);

  std::shared_ptr<Peers> peers;
  Unknowns columns;
  /// What the last update that failed threw, until a solve has told the other ranks.
  std::exception_ptr failed_update;

 private:
  std::shared_ptr<Context> context_;
  Widen widen_;
};

}  // namespace roost::detail
