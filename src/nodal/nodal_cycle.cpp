// One cycle of the nodal hierarchy, with Chebyshev smoothing on block Jacobi.
#include <numbers>

#include "nodal/nodal_hierarchy.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// to = Pᵀ r on the coarse level.
template <int W>
void restrict_to(Context& context, const NodalHierarchy& hierarchy, int l, const double* r, double* to) {
  const BlockLevel& level = hierarchy.levels[l];
  const auto* from = reinterpret_cast<const Sums<W>*>(r);
  if (l == 0) {
    const int size = level.size;
    const auto* basis = reinterpret_cast<const Sums<W>*>(hierarchy.basis.data());
    auto* lifted = reinterpret_cast<Sums<W>*>(hierarchy.lifted.data());
    for_each(context, level.nodes(), [=] ROOST_KERNEL(int I) {
      Sums<W> sum{};
      for (int i = I * size; i < (I + 1) * size; ++i) sum += r[i] * basis[i];
      lifted[I] = sum;
    });
    from = lifted;
  }
  const int coarse = hierarchy.levels[l + 1].nodes();
  const CsrView R{coarse, level.nodes(), static_cast<int>(level.members.item.size()), level.members.start.data(),
                  level.members.item.data()};
  const Weights* P = level.weights.data();
  for_each_row(context, Items{coarse}, R.shape(), [=] ROOST_KERNEL(const Team& team, int J) {
    Sums<W> sum{};
    R.each(team, J, [&](int p) { sum += P[R.column[p]].weight_of(J) * (1.0 / Weights::one) * from[R.column[p]]; });
    sum = team.sum(sum);
    if (team.leads()) reinterpret_cast<Sums<W>*>(to)[J] = sum;
  });
}

/// x += P e.
template <int W>
void correct(Context& context, const NodalHierarchy& hierarchy, int l, const double* e, double* x) {
  const BlockLevel& level = hierarchy.levels[l];
  const int size = level.size;
  const auto* basis = reinterpret_cast<const Sums<W>*>(l == 0 ? hierarchy.basis.data() : nullptr);
  const Weights* P = level.weights.data();
  for_each(context, level.nodes(), [=] ROOST_KERNEL(int I) {
    const Weights row = P[I];
    Sums<W> sum{};
    ROOST_UNROLL
    for (int k = 0; k < Weights::most; ++k) {
      if (row.weight(k) > 0) sum += row.share(k) * reinterpret_cast<const Sums<W>*>(e)[row.column(k)];
    }
    if (!basis) reinterpret_cast<Sums<W>*>(x)[I] += sum;
    for (int i = I * size; basis && i < (I + 1) * size; ++i) {
      double change = 0;
      ROOST_UNROLL
      for (int k = 0; k < W; ++k) change += basis[i][k] * sum[k];
      x[i] += change;
    }
  });
}

void solve_dense(Context& context, int n, const double* inverse, const double* b, double* x) {
  for_each_row(context, Items{n}, {nullptr, 32}, [=] ROOST_KERNEL(const Team& team, int i) {
    double sum = 0;
    for (int j = team.lane; j < n; j += team.size) sum += inverse[i * n + j] * b[j];
    sum = team.sum(sum);
    if (team.leads()) x[i] = sum;
  });
}

struct Cycle {
  Context& context;
  NodalHierarchy& hierarchy;

  /// The weights whose sweeps damp the upper part of the level's spectrum best.
  [[nodiscard]] std::vector<double> weights(int l) const {
    const int count = (l == 0 ? 2 : 3) + (hierarchy.careful ? 2 : 0);
    const double top = hierarchy.levels[l].top;
    const double bottom = top / (2.5 * count * count);
    std::vector<double> result(count);
    for (int k = 0; k < count; ++k) {
      result[k] = 2 / (top + bottom + (top - bottom) * std::cos(std::numbers::pi * (k + 0.5) / count));
    }
    return result;
  }

  /// Leaves level l's answer in its y. Two of the small levels are visited twice, which makes up for those below.
  void solve_coarse(int l) {
    const BlockLevel& level = hierarchy.levels[l];
    if (level.is_last() && !hierarchy.inverse.empty()) {
      return solve_dense(context, level.rows(), hierarchy.inverse.data(), level.b.data(), level.y.data());
    }
    visit(l, level.b.data(), nullptr, level.y.data());
    if (l == 2 || l == 3) visit(l, level.b.data(), level.y.data(), level.y.data());
  }

  /// Improves on `from`, which is null or z.
  void visit(int l, const double* b, double* from, double* z) {
    const BlockLevel& level = hierarchy.levels[l];
    const std::vector<double> sweeps = weights(l);
    // An even number of sweeps brings the estimate back to z.
    double* now = z;
    double* other = level.x.data();
    for (const double weight : sweeps) {
      relax(context, level, b, from, weight, other);
      std::swap(now, other);
      from = now;
    }
    if (!level.is_last()) {
      const BlockLevel& coarse = hierarchy.levels[l + 1];
      find_residual(context, level, b, now, other);
      with_width(hierarchy.width, [&](auto W) { restrict_to<W>(context, hierarchy, l, other, coarse.b.data()); });
      l == 0 ? hierarchy.coarse_cycle.run(context, [&] { solve_coarse(1); }) : solve_coarse(l + 1);
      with_width(hierarchy.width, [&](auto W) { correct<W>(context, hierarchy, l, coarse.y.data(), now); });
    }
    for (const double weight : sweeps) {
      relax(context, level, b, now, weight, other);
      std::swap(now, other);
    }
  }
};

}  // namespace

void cycle(Context& context, NodalHierarchy& hierarchy, const double* r, double* z) {
  Cycle{context, hierarchy}.visit(0, r, nullptr, z);
}

}  // namespace roost::detail::ROOST_BACKEND
