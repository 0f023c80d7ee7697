#include "multigrid/cycle.hpp"

#include "multigrid/level_product.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// The estimate weight × x.
template <int K>
struct Estimate {
  const Pack<K>* x;
  float weight;
};

template <int K>
ROOST_INLINE Pack<K> swept(const RowResult<K>& row, float from, float weight) {
  return from * row.x + weight * (row.b - (from * row.scale) * row.product);
}

template <bool Precise, int K>
void sweep(Context& context, const Level& level, const Pack<K>* u, Estimate<K> from, float weight, Pack<K>* to,
           Dot<K>* dot) {
  const Operands<K> in{from.x, u, level.scale.data()};
  if (dot == nullptr) {
    multiply<Precise>(context, level, in,
                      [=] ROOST_KERNEL(int i, const RowResult<K>& row) { to[i] = swept(row, from.weight, weight); });
    return;
  }
  multiply<Precise, K>(
      context, level, in,
      [=] ROOST_KERNEL(int i, const RowResult<K>& row) {
        const Pack<K> z = to[i] = swept(row, from.weight, weight);
        return z.template as<double>() * (quick_reciprocal(row.scale) * row.b).template as<double>();
      },
      [=] ROOST_KERNEL(const Sums<K>& sums) {
        for (int k = 0; k < K; ++k) dot->growth[k] = static_cast<float>(ratio_or_zero(sums[k], dot->value[k]));
        dot->value = sums;
      });
}

template <bool Precise, int K>
void find_residual(Context& context, const Level& level, const Pack<K>* u, Estimate<K> from, Pack<K>* to) {
  multiply<Precise>(context, level, Operands<K>{from.x, u, level.scale.data()},
                    [=] ROOST_KERNEL(int i, const RowResult<K>& row) {
                      to[i] = quick_reciprocal(row.scale) * row.b - from.weight * row.product;
                    });
}

template <int K>
void restrict_to(Context& context, const Level& fine, Pack<K>* residual, const Level& coarse) {
  fine.fetch_ghosts(context, residual);
  Pack<K>* u = packs<K>(coarse.u);
  multiply<false>(context, fine.down.R, Operands<K>{residual, nullptr, coarse.scale.data()},
                  [=] ROOST_KERNEL(int i, const RowResult<K>& row) { u[i] = row.scale * row.product; });
  if (coarse.is_gathered) coarse.overlap->all.exchange(context, u);
}

template <int K>
void correct(Context& context, const Level& fine, const Pack<K>* coarse_x, Estimate<K> from, Pack<K>* to) {
  multiply<false>(context, fine.down.P, Operands<K>{coarse_x, from.x},
                  [=] ROOST_KERNEL(int i, const RowResult<K>& row) { to[i] = from.weight * row.b + row.product; });
}

template <int K>
void solve_dense(Context& context, const Level& level, const float* inverse, Pack<K>* x) {
  const int n = level.A.rows;
  const Pack<K>* u = packs<K>(level.u);
  const std::uint16_t* scale = level.scale.data();
  for_each_row(context, Items{n}, {nullptr, 32}, [=] ROOST_KERNEL(const Team& team, int i) {
    Pack<K> sum{};
    for (int j = team.lane; j < n; j += team.size) sum += inverse[i * n + j] / from_bfloat16(scale[j]) * u[j];
    sum = team.sum(sum);
    if (team.leads()) x[i] = sum;
  });
}

template <bool Precise, int K>
struct Cycle {
  Context& context;
  Hierarchy& hierarchy;

  /// Leaves level l's answer in its y. Level 2 is visited twice: that is cheap, and makes up for the levels below it.
  void solve_coarse(int l) {
    const Level& level = hierarchy.levels[l];
    Pack<K>* y = packs<K>(level.y);
    if (level.is_last() && !hierarchy.inverse.empty()) return solve_dense(context, level, hierarchy.inverse.data(), y);
    visit(l, packs<K>(level.u), false, y, nullptr);
    if (l == 2) visit(l, packs<K>(level.u), true, y, nullptr);
  }

  /// Improves on zero or, `again`, on the level's y.
  void visit(int l, const Pack<K>* u, bool again, Pack<K>* z, Dot<K>* dot) {
    const Level& level = hierarchy.levels[l];
    const Sweeps sweeps = hierarchy.sweeps(l);
    const std::array vectors{packs<K>(level.x), packs<K>(level.y)};
    Estimate<K> now = again ? Estimate<K>{vectors[1], 1} : Estimate<K>{u, sweeps.weight[0]};
    // The estimate moves between x and y with each sweep, and the last sweep reads x.
    int sweeps_left = 2 * sweeps.count - (again ? 0 : 1);
    const auto next_sweep = [&](float weight) {
      const bool is_last = --sweeps_left == 0;
      Pack<K>* to = is_last ? z : vectors[(sweeps_left + 1) % 2];
      sweep<Precise>(context, level, u, now, weight, to, is_last ? dot : nullptr);
      now = {to, 1};
    };
    for (int k = again ? 0 : 1; k < sweeps.count; ++k) next_sweep(sweeps.weight[k]);
    if (!level.is_last()) {
      Pack<K>* residual = vectors[sweeps_left % 2];
      Pack<K>* corrected = vectors[(sweeps_left + 1) % 2];
      find_residual<Precise>(context, level, u, now, residual);
      const Level& coarse = hierarchy.levels[l + 1];
      restrict_to(context, level, residual, coarse);
      // What is recorded starts at the first coarse level that sends no messages.
      if (level.is_spread() ? coarse.is_gathered : l == 0) {
        hierarchy.coarse_cycle[K > 1].run(context, [&] { solve_coarse(l + 1); });
      } else {
        solve_coarse(l + 1);
      }
      coarse.fetch_ghosts(context, packs<K>(coarse.y));
      correct(context, level, packs<K>(coarse.y), now, corrected);
      now = {corrected, 1};
    }
    for (int k = sweeps.count - 1; k >= 0; --k) next_sweep(sweeps.weight[k]);
  }
};

}  // namespace

void reserve_width(Context& context, Hierarchy& hierarchy, int K) {
  if (hierarchy.width >= K) return;
  hierarchy.width = 0;
  hierarchy.coarse_cycle = {};
  for (Level& level : hierarchy.levels) {
    for (Buffer<float>* vector : {&level.u, &level.x, &level.y}) {
      *vector = level.own().vector<float>(context, static_cast<std::size_t>(K) * level.A.rows);
    }
  }
  Level& finest = hierarchy.levels[0];
  if (finest.is_spread()) finest.product = Buffer<float>(context, finest.u.size());
  hierarchy.width = K;
}

template <int K>
void cycle(Context& context, Hierarchy& hierarchy, const Pack<K>* u, Pack<K>* z, Dot<K>* dot) {
  const Peers::Steady steady(hierarchy.levels[0].own().peers);
  if (hierarchy.settings.careful) {
    Cycle<true, K>{context, hierarchy}.visit(0, u, false, z, dot);
  } else {
    Cycle<false, K>{context, hierarchy}.visit(0, u, false, z, dot);
  }
}

template void cycle<1>(Context&, Hierarchy&, const Pack<1>*, Pack<1>*, Dot<1>*);
template void cycle<widest_pack>(Context&, Hierarchy&, const Pack<widest_pack>*, Pack<widest_pack>*, Dot<widest_pack>*);

}  // namespace roost::detail::ROOST_BACKEND
