// The multigrid hierarchy. Its patterns are fixed at the build; its values follow the matrix through `refresh`.
#pragma once

#include <vector>

#include "multigrid/compact_matrix.hpp"
#include "multigrid/interpolation.hpp"
#include "multigrid/settings.hpp"
#include "ranks/overlap.hpp"

#ifdef __CUDACC__
#include "runtime/cuda/accumulator.cuh"
#else
#include "runtime/cpu/accumulator.hpp"
#endif

namespace roost::detail::ROOST_BACKEND {

/// A row's l1 norm, and whether the row all but fixes its unknown, as an identity or a penalty row does.
class RowNorm {
 public:
  RowNorm() = default;
  ROOST_INLINE RowNorm(double l1, bool pins) : signed_(pins ? -l1 : l1) {}
  [[nodiscard]] ROOST_INLINE double l1() const { return fabs(signed_); }
  [[nodiscard]] ROOST_INLINE bool pins() const { return signed_ < 0; }
  /// 1 / l1, or 1 for an empty row.
  [[nodiscard]] ROOST_INLINE double inverse() const { return signed_ == 0 ? 1 : 1 / l1(); }

  /// What the row is multiplied by in the cycle: `unit`, or as near as keeps it within the range of a float.
  [[nodiscard]] ROOST_INLINE double factor(double unit) const {
    const double size = unit * l1();
    return size > 0x1p100 ? 0x1p100 / l1() : size < 0x1p-100 && size > 0 ? 0x1p-100 / l1() : unit;
  }

 private:
  double signed_;
};

/// From a level to the next coarser one, and back.
struct Transfer {
  double damping = 0;
  bool has_long_rows = false, floats = false;
  Buffer<int> aggregate;
  Buffer<Weights> right;  ///< P
  Buffer<Weights> left;   ///< Rᵀ, on P's pattern, smoothed with the transpose; empty where R = Pᵀ
  Groups members;         ///< the pattern of R
  Accumulator product;    ///< sums R A P
  SlicedMatrix P, R;
  Buffer<bool> reweighed;  ///< by row: whether its weights changed when they were last computed
  ItemSet reached;         ///< during a refresh, the rows of `left` to renew
  // Across ranks.
  ItemSet arrived;                 ///< the ghosts whose weights changed in the last exchange
  std::unique_ptr<Overlap> below;  ///< the next level's
  bool gathers = false;            ///< every rank has the whole of the next level
};

struct Level {
  CsrView A;    ///< in double precision and the given order; the set-up and the refresh read this
  Csr storage;  ///< behind A, below the finest level
  Buffer<RowNorm> norm;
  Buffer<int> place, row;       ///< the cycle's order, if it has one of its own
  CompactOperator compact;      ///< A for the cycle
  Buffer<std::uint16_t> scale;  ///< the smoother's diagonal S ≈ D⁻¹, in bfloat16, by place
  Transfer down;                ///< empty on the last level
  ItemSet changed;              ///< during a refresh; empty where the level is so small that all rows are renewed
  Buffer<float> u, x, y;        ///< the cycle's vectors

  const Overlap* overlap = nullptr;  ///< where other ranks compute some of its rows
  bool is_gathered = false;          ///< from then on, every rank works on all of them
  Buffer<int> border;                ///< the own rows that are linked to a ghost
  Buffer<float> product;             ///< on the finest level, a product whose sums are still to be taken

  [[nodiscard]] bool is_spread() const { return overlap && !is_gathered; }
  [[nodiscard]] OwnRows own() const { return is_spread() ? overlap->own() : OwnRows(A.rows); }
  template <class T>
  void fetch_ghosts(Context& context, T* v) const {
    if (is_spread()) overlap->near.exchange(context, v);
  }
  [[nodiscard]] Numbering numbering() const { return {place.data(), row.data()}; }
  /// In the order of the compact forms, whose writes then lie together.
  [[nodiscard]] Items all_rows() const { return {A.rows, row.data()}; }
  [[nodiscard]] bool is_last() const { return down.right.empty(); }
};

/// The weights of a level's Jacobi sweeps before the coarse correction. Afterwards they come in reverse.
struct Sweeps {
  int count;
  std::array<float, 3> weight;
};

struct Hierarchy {
  MultigridSettings settings;
  double unit = 1;  ///< a power of two that brings A's typical diagonal near 1
  std::vector<Level> levels;
  Buffer<float> inverse;       ///< of the last level, unless coarsening stalled while it was large
  int width = 0;               ///< how many right-hand sides the cycle's vectors have room for
  bool has_diagonals = false;  ///< most rows of the finest level are in that format
  Recording partial_refresh;
  std::array<Recording, 2> coarse_cycle;  ///< for one right-hand side, and for several

  [[nodiscard]] Sweeps sweeps(int level) const;
};

inline constexpr int most_levels = 24;
/// The most rows of a level that gets a dense inverse.
inline constexpr int dense_rows = 74;
/// A level with no more rows than this keeps no record of which changed.
inline constexpr int untracked_rows = 600;

/// A's pattern must be symmetric and hold the diagonal. The hierarchy keeps pointing at A, and at its overlap if it is
/// one rank's part.
Hierarchy build_hierarchy(Context& context, CsrView A, const Overlap* overlap, MultigridSettings settings);

/// Gives the level its transfer and returns the next operator, or nothing where coarsening stalls. It needs room for
/// the norms.
Csr coarsen(Context& context, Level& level, MultigridSettings settings, bool is_finest);

/// Renews every value. (refresh.cpp)
void refresh_all(Context& context, Hierarchy& hierarchy);
/// Renews the values that depend on these rows of A, to the same bits as refresh_all. The items must be the same at
/// each call, as the kernels are recorded; their list and count are read on the device.
void refresh_rows(Context& context, Hierarchy& hierarchy, Items changed);

// The steps that the build shares with the refresh.
Smoothing smoothing_of(const Level& level, Side side);
/// The norms and P's weights of some rows.
void weigh_rows(Context& context, Level& level, Items rows);
/// The same rows of Rᵀ, where it is not P.
void weigh_columns(Context& context, Level& level, Items rows);
/// Writes rows of A and P to their compact forms.
void pack_rows(Context& context, const Hierarchy& hierarchy, int l, Items rows);
/// Writes rows of R to its compact form.
void pack_restriction(Context& context, const Level& fine, const Level& coarse, Items rows);
void invert_last_level(Context& context, Hierarchy& hierarchy);

// R A P. (galerkin.cpp)
/// The coarse operator; without row starts if it would have more than `most_entries`.
Csr coarse_operator(Context& context, Level& fine, int most_entries);
void refresh_coarse_rows(Context& context, Level& fine, CsrView coarse, Items rows);

}  // namespace roost::detail::ROOST_BACKEND
