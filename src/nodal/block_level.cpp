#include "nodal/block_level.hpp"

#include "multigrid/gauss_jordan.hpp"
#include "nodal/cg_recurrence.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

/// One pass over a level. Without `inverse` it leaves the residual.
struct Pass {
  const double *b, *x, *inverse;
  double weight;
  double* to;
};

template <int M, class T>
void run_pass(Context& context, const BlockLevel& level, const T* value, Pass pass) {
  const CsrView A = level.pattern.view();
  const double* unit = level.unit.data();
  for_each_row(context, Items{A.rows}, pass.x ? A.shape(2) : RowShape{}, [=] ROOST_KERNEL(const Team& team, int I) {
    Sums<M> r{};
    if (pass.x) {
      A.each(team, I, [&](int p) {
        const T* block = value + static_cast<std::size_t>(p) * (M * M);
        const double* x = pass.x + A.column[p] * M;
        ROOST_UNROLL
        for (int a = 0; a < M; ++a) {
          double sum = block[a * M] * x[0];
          ROOST_UNROLL
          for (int c = 1; c < M; ++c) sum += block[a * M + c] * x[c];
          r[a] -= sum;
        }
      });
      r = team.sum(r);
    }
    if (!team.leads()) return;
    const int first = I * M;
    r = Sums<M>::each([&](int a) { return (pass.b ? pass.b[first + a] : 0) + (unit ? unit[first + a] : 1) * r[a]; });
    ROOST_UNROLL
    for (int a = 0; a < M; ++a) {
      double result = r[a];
      if (pass.inverse) {
        result = 0;
        ROOST_UNROLL
        for (int c = 0; c < M; ++c) result += pass.inverse[static_cast<std::size_t>(first + a) * M + c] * r[c];
        result = pass.weight * result + (pass.x ? pass.x[first + a] : 0);
      }
      pass.to[first + a] = result;
    }
  });
}

template <int M = max_unknowns_per_node>
void run_pass(Context& context, const BlockLevel& level, Pass pass) {
  if constexpr (M > 1) {
    if (level.size < M) return run_pass<M - 1>(context, level, pass);
  }
  level.rounded.empty() ? run_pass<M>(context, level, level.value.data(), pass)
                        : run_pass<M>(context, level, level.rounded.data(), pass);
}

/// The largest eigenvalue of a symmetric tridiagonal matrix, by bisection on Sturm's sequence.
double top_eigenvalue(const std::vector<double>& diagonal, const std::vector<double>& squares_before) {
  double low = 0;
  double high = 64;
  while (high - low > 1e-3) {
    const double middle = (low + high) / 2;
    double pivot = 1;
    for (std::size_t k = 0; k < diagonal.size() && pivot > 0; ++k)
      pivot = middle - diagonal[k] - squares_before[k] / pivot;
    (pivot > 0 ? high : low) = middle;
  }
  return high;
}

}  // namespace

void measure_rows(Context& context, BlockLevel& level, CsrView A, const double* scale, Items nodes) {
  const int size = level.size;
  double* unit = level.unit.data();
  bool* pinned = level.pinned.data();
  for_each_row(context, nodes, {nullptr, A.shape().team_size}, [=] ROOST_KERNEL(const Team& team, int I) {
    for (int i = I * size; i < (I + 1) * size; ++i) {
      Sums<3> sums{};
      A.each(team, i, [&](int p) {
        const double force = fabs(A.value[p] * (scale ? scale[A.column[p]] : 1));
        sums += {fabs(A.value[p]), only_if(A.column[p] == i, force), only_if(A.column[p] != i, force)};
      });
      sums = team.sum(sums);
      if (!team.leads()) continue;
      unit[i] = power_of_two(larger(binary_exponent(sums[0]), -1000));
      pinned[i] = sums[1] >= 100 * sums[2];
    }
  });
}

void round_rows(Context& context, BlockLevel& level, CsrView A, Items nodes) {
  const CsrView pattern = level.pattern.view();
  const int size = level.size;
  const double* unit = level.unit.data();
  float* rounded = level.rounded.data();
  for_each_row(context, nodes, by_block_row(size), [=] ROOST_KERNEL(const Team& team, int I) {
    NodeRows::Walk walk({A, size}, I);
    for (int a = team.lane; a < size; a += team.size) {
      const double factor = 1 / unit[I * size + a];
      pattern.each(Solo{}, I, [&](int p) {
        const int K = pattern.column[p];
        float* row = rounded + (static_cast<std::size_t>(p) * size + a) * size;
        walk.take(a, K, [&](int j, double entry) { row[j - K * size] = static_cast<float>(factor * entry); });
      });
    }
  });
}

void invert_diagonal(Context& context, BlockLevel& level, CsrView A, Items nodes) {
  const CsrView pattern = level.pattern.view();
  const int size = level.size;
  const double* value = level.value.data();
  double* inverse = level.inverse.data();
  for_each(context, nodes, [=] ROOST_KERNEL(int I) {
    constexpr int most = max_unknowns_per_node;
    double block[most * most];
    double noise[3 * most];
    const std::size_t own = static_cast<std::size_t>(pattern.find(I, I)) * size * size;
    for (int a = 0; a < size; ++a) {
      for (int c = 0; c < size; ++c) {
        block[a * size + c] = value ? value[own + a * size + c] : A.at(I * size + a, I * size + c);
      }
      noise[a] = 1e-12 * fabs(block[a * size + a]);
    }
    invert(Solo{}, size, block, noise, noise + most);
    for (int e = 0; e < size * size; ++e) inverse[static_cast<std::size_t>(I) * size * size + e] = block[e];
  });
}

// Conjugate gradients give Lanczos's tridiagonal matrix (Saad, 2003, section 6.7.3). Unlike the power method, a few
// steps find the eigenvalue of one badly shaped element among millions.
void bound_spectrum(Context& context, BlockLevel& level) {
  constexpr int steps = 8;
  const int size = level.size;
  const double* inverse = level.inverse.data();
  const bool* pinned = level.pinned.data();
  CgRecurrence cg(context, tabulate<double>(context, level.rows(), [=] ROOST_KERNEL(int i) {
                    const double random = static_cast<double>(mixed(i + 1) >> 11) * 0x1p-52 - 1;
                    const double own = fabs(inverse[static_cast<std::size_t>(i) * size + i % size]);
                    return pinned && pinned[i] ? 0 : ratio_or_zero(random, sqrt(own));
                  }));
  std::vector<double> diagonal{1};
  std::vector<double> squares{0};
  for (double first = 0; std::ssize(diagonal) <= steps;) {
    const double before = cg.alpha;
    // With both signs turned, the residual serves as the product.
    cg.step(
        context, [&](const double* r, double* z) { relax(context, level, r, nullptr, -1, z); },
        [&](const double* p, double* q) { find_residual(context, level, nullptr, p, q); });
    if (first == 0) first = cg.rz;
    if (!(cg.alpha > 0 && cg.beta >= 0 && cg.rz / first > 1e-12)) break;
    squares.push_back(ratio_or_zero(cg.beta, before * before));
    diagonal.push_back(1 / cg.alpha + ratio_or_zero(cg.beta, before));
  }
  level.top = 1.1 * top_eigenvalue(diagonal, squares);
}

void relax(Context& context, const BlockLevel& level, const double* b, const double* x, double weight, double* to) {
  run_pass(context, level, {b, x, level.inverse.data(), weight, to});
}

void find_residual(Context& context, const BlockLevel& level, const double* b, const double* x, double* to) {
  run_pass(context, level, {b, x, nullptr, 0, to});
}

}  // namespace roost::detail::ROOST_BACKEND
