#pragma once

#include "sparse/structure.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Tells a row that `add` has cancelled to rounding from one that is merely in small units. The values alone cannot,
/// so it keeps the size of the largest term added to each row's links since the row was last set.
class Cancellations {
 public:
  struct View {
    CsrView A;
    const unsigned* inverted_exponent = nullptr;

    /// What those terms may have left in the row's entries.
    [[nodiscard]] ROOST_KERNEL double rounding_in(int i) const {
      const unsigned biased = inverted_exponent ? ~inverted_exponent[i] : 0;
      return biased == 0 ? 0 : rounding * power_of_two(static_cast<int>(biased) - 1023);
    }

    /// Whether the row holds no more than that, and its column is rounding in every other row.
    [[nodiscard]] ROOST_KERNEL bool is_blank(int i) const {
      if (rounding_in(i) == 0 || l1_of(i) > rounding_in(i) || l1_of(i) == 0) return false;
      for (int p = A.start[i]; p < A.start[i + 1]; ++p) {
        const int j = A.column[p];
        if (j < A.rows && fabs(A.at(j, i)) > larger(rounding_in(j), rounding * l1_of(j))) return false;
      }
      return true;
    }

    [[nodiscard]] ROOST_KERNEL double l1_of(int i) const {
      double l1 = 0;
      A.each(Solo{}, i, [&](int p) { l1 += fabs(A.value[p]); });
      return l1;
    }
  };

  [[nodiscard]] bool is_active() const { return !inverted_exponent_.empty(); }
  [[nodiscard]] View view(CsrView A) const { return {A, inverted_exponent_.data()}; }

  /// Before the first `note_added`. It may throw, which the two calls below do not.
  void activate(Context& context, int rows) {
    if (is_active()) return;
    inverted_exponent_ = Buffer<unsigned>(context, rows);
    inverted_exponent_.fill_bytes(0xff);
  }

  /// term(k) was added to position(k), unless that is -1.
  template <class Position, class Term>
  void note_added(Context& context, StructureView view, int count, Position position, Term term) const {
    unsigned* inverted = inverted_exponent_.data();
    for_each(context, count, [=] ROOST_KERNEL(int k) {
      if (position(k) < 0) return;
      const int entry = view.entry_at(position(k));
      const int i = view.A.row_of(entry);
      const int j = view.A.column[entry];
      if (i == j) return;
      const unsigned size = ~static_cast<unsigned>(binary_exponent(fabs(term(k))) + 1023);
      atomic_min(inverted + i, size);
      if (view.triangle) atomic_min(inverted + j, size);
    });
  }

  /// position(k) is given a new value outright, unless it is -1.
  template <class Position>
  void note_set(Context& context, StructureView view, int count, Position position) const {
    unsigned* inverted = inverted_exponent_.data();
    for_each(context, is_active() ? count : 0, [=] ROOST_KERNEL(int k) {
      if (position(k) < 0) return;
      const int entry = view.entry_at(position(k));
      store_shared(inverted + view.A.row_of(entry), ~0U);
      if (view.triangle) store_shared(inverted + view.A.column[entry], ~0U);
    });
  }

 private:
  static constexpr double rounding = 1e-13;
  Buffer<unsigned> inverted_exponent_;  ///< by row; inverted, so that the least is the largest
};

}  // namespace roost::detail::ROOST_BACKEND
