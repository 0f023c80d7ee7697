#include "solve/row_units.hpp"

#include "ranks/own_rows.hpp"
#include "sparse/forest.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// Pairs of mirrors that are more than rounding, so that their ratio tells that of their rows' units.
struct Pairs {
  CsrView A;
  const double* diagonal;  ///< magnitudes, and 1 for zero

  /// a_ji / a_ij, or 0 if entry p of row i is in no such pair.
  [[nodiscard]] ROOST_KERNEL double ratio(int i, int p) const {
    const int j = A.column[p];
    const double a = A.value[p];
    const double mirror = A.at(j, i);
    return j != i && a != 0 && (fabs(a) > 1e-4 * diagonal[i] || fabs(mirror) > 1e-4 * diagonal[j]) ? mirror / a : 0;
  }

  /// Over row i's pairs, with the rows times `factor`: Σ log₂ of the ratios, Σ of their squares, and the count.
  [[nodiscard]] ROOST_KERNEL Sums<3> logarithms(const Team& team, int i, const double* factor) const {
    Sums<3> sums{};
    A.each(team, i, [&](int p) {
      const double plain = ratio(i, p);
      if (plain == 0) return;
      const double scaled = plain * (factor ? factor[A.column[p]] / factor[i] : 1);
      const double bits = log2(fabs(scaled));
      sums += {bits, bits * bits + (scaled < 0 ? 1 : 0), 1};
    });
    return team.sum(sums);
  }
};

double asymmetry(Context& context, Pairs pairs, const double* factor) {
  return total_of_rows<3>(context, pairs.A.rows, pairs.A.shape(),
                          [=] ROOST_KERNEL(const Team& team, int i) { return pairs.logarithms(team, i, factor); })[1];
}

/// The standard deviation of log₂ of the diagonal.
double spread(Context& context, Pairs pairs, const double* factor) {
  const int n = pairs.A.rows;
  const Sums<2> sums = total<2>(context, n, [=] ROOST_KERNEL(int i) {
    const double bits = log2(fabs(pairs.diagonal[i] * (factor ? factor[i] : 1)));
    return Sums<2>{bits, bits * bits};
  });
  return std::sqrt(std::abs(sums[1] / n - (sums[0] / n) * (sums[0] / n)));
}

Buffer<double> symmetrising_factors(Context& context, Pairs pairs) {
  const Forest forest =
      spanning_forest(context, pairs.A, true, [=] ROOST_KERNEL(int i, int p) { return pairs.ratio(i, p) != 0; });
  const unsigned* root = forest.root.data();
  const double* scale = forest.scale.data();
  return tabulate<double>(context, pairs.A.rows,
                          [=] ROOST_KERNEL(int i) { return scale[i] / pairs.diagonal[root[i]]; });
}

/// A unit diagonal, then a few sweeps towards symmetry, which give the rows back their local differences in size.
Buffer<double> smoothed_factors(Context& context, Pairs pairs) {
  const CsrView A = pairs.A;
  Buffer<double> factors = tabulate<double>(
      context, A.rows, [=] ROOST_KERNEL(int i) { return (A.at(i, i) < 0 ? -1 : 1) / pairs.diagonal[i]; });
  Buffer<double> next(context, A.rows);
  for (int sweep = 0; sweep < 4; ++sweep, factors.swap(next)) {
    const double* factor = factors.data();
    double* to = next.data();
    for_each_row(context, Items{A.rows}, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
      const Sums<3> sums = pairs.logarithms(team, i, factor);
      if (team.leads()) to[i] = factor[i] * exp2(0.7 * sums[0] / larger(sums[2], 1.0));
    });
  }
  return factors;
}

}  // namespace

Buffer<double> row_factors(Context& context, CsrView A) {
  const Buffer<double> diagonal =
      tabulate<double>(context, A.rows, [=] ROOST_KERNEL(int i) { return A.at(i, i) == 0 ? 1 : fabs(A.at(i, i)); });
  const Pairs pairs{A, diagonal.data()};
  const double given = asymmetry(context, pairs, nullptr);
  Buffer<double> factors = symmetrising_factors(context, pairs);
  // A steady wind can be scaled away too, but by factors that grow exponentially along it. Jumps of 1e8 stay within the
  // margin.
  if (asymmetry(context, pairs, factors.data()) < 1e-6 * given &&
      spread(context, pairs, factors.data()) < spread(context, pairs, nullptr) + 14) {
    return factors;
  }
  factors = smoothed_factors(context, pairs);
  return asymmetry(context, pairs, factors.data()) < 0.7 * given ? std::move(factors) : Buffer<double>();
}

}  // namespace roost::detail::ROOST_BACKEND
