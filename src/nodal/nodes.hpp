// Reads a matrix node by node, where node I has the rows from I × unknowns on.
#pragma once

#include "multigrid/row_sample.hpp"
#include "nodal/near_null.hpp"

namespace roost::detail::ROOST_BACKEND {

struct NodeRows {
  CsrView A;
  int unknowns;

  [[nodiscard]] ROOST_INLINE int nodes() const { return A.rows / unknowns; }

  /// Walks the rows of one node side by side. Blocks need not be full.
  class Walk {
   public:
    ROOST_INLINE Walk(const NodeRows& rows, int node) : A_(rows.A), size_(rows.unknowns), first_(node * size_) {
      for (int a = 0; a < size_; ++a) next_[a] = A_.start[first_ + a];
    }
    /// f(column, value) for the entries of the node's row a up to the end of node K's columns.
    template <class F>
    ROOST_INLINE void take(int a, int K, F f) {
      int p = next_[a];
      for (const int end = A_.start[first_ + a + 1]; p < end && A_.column[p] < (K + 1) * size_; ++p) {
        f(A_.column[p], A_.value[p]);
      }
      next_[a] = p;
    }
    /// The first node with entries left, or -1.
    [[nodiscard]] ROOST_INLINE int next_node() const {
      int column = INT_MAX;
      for (int a = 0; a < size_; ++a) {
        if (next_[a] < A_.start[first_ + a + 1]) column = smaller(column, A_.column[next_[a]]);
      }
      return column == INT_MAX ? -1 : column / size_;
    }

   private:
    CsrView A_;
    int size_, first_;
    int next_[max_unknowns_per_node];
  };

  /// f(K) for each node K that this one has entries for, in rising order.
  template <class F>
  ROOST_KERNEL void each_neighbour(int node, F f) const {
    Walk walk(*this, node);
    for (int K = walk.next_node(); K >= 0; K = walk.next_node()) {
      f(K);
      for (int a = 0; a < unknowns; ++a) walk.take(a, K, [](int, double) {});
    }
  }
};

/// What a symmetric matrix suggests by itself, from a sample of its rows: a constant for each unknown of a node, or the
/// inverse of the units of its unknowns. `unknowns` may be 0.
NearNull guess_near_null(Context& context, CsrView A, const RowSample& rows, int unknowns);

}  // namespace roost::detail::ROOST_BACKEND
