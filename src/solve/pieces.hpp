// The connected pieces of a matrix that nothing ties down, as under pure Neumann conditions or in a graph Laplacian.
// Their rows sum to zero, so x may shift by a constant on each, and b must balance on each.
#pragma once

#include <optional>

#include "solve/batch.hpp"
#include "sparse/cancellations.hpp"

namespace roost::detail::ROOST_BACKEND {

/// A matrix, and what is known of the rounding in it.
using Tied = Cancellations::View;

/// Sums over a row that tell what it is tied to.
struct RowTies {
  /// A sum below this share of its row's norm is rounding, and more in a long row.
  static constexpr double rounding = 2e-14;
  Sums<3> sums{};
  int length = 0;
  double of_sums = 0;  ///< the rounding that `add` may have left

  ROOST_INLINE void add(int i, int j, double a) { sums += {a, fabs(a), only_if(j < i, fabs(a))}; }
  [[nodiscard]] ROOST_INLINE double noise() const {
    return larger(rounding * (1 + 1e-3 * length) * sums[1], smaller(0.02 * of_sums, 1e-6 * sums[1]));
  }
  [[nodiscard]] ROOST_INLINE bool is_grounded() const { return fabs(sums[0]) > noise(); }
  /// Grounded, or linked to an earlier row. While every row is, no piece floats, and nothing need be labelled.
  [[nodiscard]] ROOST_INLINE bool is_anchored() const { return is_grounded() || sums[2] > 1e-3 * sums[1]; }

  [[nodiscard]] ROOST_KERNEL RowTies of_team(const Team& team, const Tied& rows, int i) const {
    return {team.sum(sums), rows.A.length(i), rows.rounding_in(i)};
  }
  ROOST_KERNEL static RowTies of(const Team& team, const Tied& rows, int i) {
    RowTies ties;
    rows.A.each(team, i, [&](int p) { ties.add(i, rows.A.column[p], rows.A.value[p]); });
    return ties.of_team(team, rows, i);
  }
};

class Pieces {
 public:
  /// What holds for a piece. Both do if the matrix is symmetric.
  struct Kind {
    bool shifts;    ///< x may shift by a constant
    bool balances;  ///< b must sum to zero
  };

  Pieces() = default;
  /// Labels the pieces. A's pattern must be symmetric.
  Pieces(Context& context, Tied rows, bool symmetric);

  /// Across ranks, pieces are not told apart: a matrix with no grounded row is taken as one.
  static Pieces whole(Context& context, int rows, OwnRows own, bool symmetric);

  [[nodiscard]] bool is_labelled() const { return !signature_.empty(); }
  [[nodiscard]] int count() const { return static_cast<int>(kind_.size()); }
  /// Fails the check if one of these rows has gained or lost a link since the labelling, or a ground that matters.
  void watch(Context& context, Tied tied, Items rows, Findings::View found, int check) const;

  /// Gives x the mean zero on each piece.
  void centre(Context& context, double* x) const;
  /// Takes from b its mean on each piece.
  void project(Context& context, double* b) const;
  /// The residual that no x can remove, if it is above `tolerance`.
  [[nodiscard]] std::optional<Imbalance> imbalance(Context& context, const FineView& fine, const Column& column,
                                                   double tolerance) const;
  /// Takes that part out of a lane of the cycle's u. Even what rounding puts there would make the iteration diverge.
  void hide_imbalance(Context& context, const FineView& fine, int lane, int width) const;

  // Public, as nvcc allows no kernels in private functions.
  void label(Context& context, Tied rows, bool symmetric);
  /// Σ f(piece, row) over each piece's rows, in a fixed order.
  template <class F>
  Buffer<Sums<2>> sums(Context& context, F f) const;
  /// f(piece, row) for each row of each piece.
  template <class F>
  void for_each_member(Context& context, F f) const;
  void subtract_means(Context& context, double* v, bool of_b) const;

 private:
  Buffer<unsigned> signature_;    ///< by row
  Buffer<bool> ground_is_spare_;  ///< by row: another row ties its piece down
  Buffer<int> piece_of_;          ///< by row
  Buffer<Kind> kind_;
  Groups members_;
  int member_count_ = 0;
  Buffer<int> first_chunk_;  ///< by piece; sums go through chunks of members, so that one large piece has many teams
  int chunks_ = 0;
  OwnRows across_;  ///< set by `whole`
};

}  // namespace roost::detail::ROOST_BACKEND
