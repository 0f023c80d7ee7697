#include "solve/history.hpp"

#include <algorithm>

namespace roost::detail::ROOST_BACKEND {

namespace {

constexpr int most = History::most;
using Vectors = Vec<double*, most>;

/// The first `count` buffers.
Vectors pointers(const std::array<Buffer<double>, most>& buffers, int count) {
  return Vectors::each([&](int k) { return k < count ? buffers[k].data() : nullptr; });
}

/// Backward differences of row i. Unlike the answers of a smooth series, they are far from parallel.
ROOST_INLINE Sums<most> differences(const Vectors& vectors, int i) {
  Sums<most> d = Sums<most>::each([&](int k) { return vectors[k] ? vectors[k][i] : 0; });
  ROOST_UNROLL
  for (int order = 1; order < most; ++order) {
    ROOST_UNROLL
    for (int k = most - 1; k >= order; --k) d[k] = d[k - 1] - d[k];
  }
  return d;
}

/// The lower triangle of the Gram matrix of the differences and, as the last vector, b; then three more sums of b.
constexpr int gram_at(int row, int column) { return row * (row + 1) / 2 + column; }
constexpr int b_weighted = gram_at(most, most), b_scaled = b_weighted + 1, b_plain = b_scaled + 1,
              b_nonzero = b_plain + 1;
using Gram = Sums<b_nonzero + 1>;

Gram gram_matrix(Context& context, const FineView& fine, const Column& column, Vectors products, double balance) {
  const RowNorm* norm = fine.norm;
  return total<b_nonzero + 1>(context, fine.own, [=] ROOST_KERNEL(int i) {
    const double b = column.b[i];
    const Sums<most + 1> v =
        (norm[i].inverse() + balance) * (column.scaled_factor * join(differences(products, i), Sums<1>{b}));
    const double scaled = norm[i].inverse() * (column.scaled_factor * b);
    Gram sums;
    ROOST_UNROLL
    for (int row = 0; row <= most; ++row) {
      ROOST_UNROLL
      for (int k = 0; k <= row; ++k) sums[gram_at(row, k)] = v[row] * v[k];
    }
    sums[b_scaled] = scaled * scaled;
    sums[b_plain] = column.plain(i, b) * column.plain(i, b);
    sums[b_nonzero] = b != 0 ? 1 : 0;
    return sums;
  });
}

/// Least squares on the first `count` differences, by Cholesky's method. One that adds nothing new is left out.
Sums<most> least_squares(const Gram& gram, int count) {
  double L[most + 1][most] = {};
  for (int k = 0; k < count; ++k) {
    const auto reduced = [&](int row) {
      double sum = gram[gram_at(row, k)];
      for (int j = 0; j < k; ++j) sum -= L[row][j] * L[k][j];
      return sum;
    };
    const double pivot = reduced(k);
    if (!(pivot > 1e-13 * gram[gram_at(k, k)])) continue;
    for (int row = most; row >= k; --row) L[row][k] = reduced(row) / std::sqrt(pivot);
  }
  Sums<most> c{};
  for (int k = count - 1; k >= 0; --k) {
    double sum = L[most][k];
    for (int j = k + 1; j < count; ++j) sum -= L[j][k] * c[j];
    c[k] = ratio_or_zero(sum, L[k][k]);
  }
  return c;
}

/// Moves a factor if the squares that it gave are out of range, and says so.
bool rescale(double& factor, double squares) {
  if (factor != 1 || (squares > 0x1p-700 && squares < 0x1p700)) return false;
  factor = squares < 1 ? 0x1p600 : 0x1p-600;
  return true;
}

}  // namespace

void History::prepare(Context& context, const FineView& fine, int wanted_depth, Column& column) {
  for (; depth < wanted_depth; ++depth) {
    x[depth] = fine.own.vector<double>(context, fine.A.rows);
    Ax[depth] = fine.own.vector<double>(context, fine.A.rows);
  }
  column.x = x[depth - 1].data();
  column.Ax = Ax[depth - 1].data();
}

void History::commit() {
  std::rotate(x.begin(), x.begin() + depth - 1, x.begin() + depth);
  std::rotate(Ax.begin(), Ax.begin() + depth - 1, Ax.begin() + depth);
  count = smaller(count + 1, depth);
}

void History::follow(Context& context, CsrView A, Items rows) const {
  if (count == 0) return;
  const Vectors answers = pointers(x, count);
  const Vectors products = pointers(Ax, count);
  for_each_row(context, rows, A.shape(), [=] ROOST_KERNEL(const Team& team, int i) {
    Sums<most> sums{};
    A.each(team, i, [&](int p) {
      sums += A.value[p] * Sums<most>::each([&](int k) { return answers[k] ? answers[k][A.column[p]] : 0; });
    });
    sums = team.sum(sums);
    ROOST_UNROLL
    for (int k = 0; k < most; ++k) {
      if (products[k] && team.leads()) products[k][i] = sums[k];
    }
  });
}

Sums<most> History::fit(Context& context, const FineView& fine, Column& column) {
  column.plain_factor = column.scaled_factor = 1;
  Gram gram = gram_matrix(context, fine, column, pointers(Ax, count), balance);
  if (!is_finite(gram[b_plain])) require_finite(context, "b", column.b, fine.A.rows);
  if (gram[b_nonzero] > 0) {
    const bool plain_moved = rescale(column.plain_factor, gram[b_plain]);
    if (rescale(column.scaled_factor, gram[b_scaled]) || plain_moved) {
      gram = gram_matrix(context, fine, column, pointers(Ax, count), balance);
    }
  }
  column.plain_norm = std::sqrt(gram[b_plain]);
  column.scaled_norm = std::sqrt(gram[b_scaled]);
  if (gram[b_nonzero] > 0 && !(column.scaled_norm > 0 && is_finite(column.scaled_norm))) {
    throw InputError("b divided by the rows' norms is outside the range of double precision; scale the system");
  }
  column.gain = 1;
  if (gram[b_nonzero] == 0) return {};
  balance =
      column.row_factor ? 0 : column.scaled_norm / column.plain_norm * (column.plain_factor / column.scaled_factor);
  const int exponent = std::ilogb(column.scaled_factor) - std::ilogb(column.scaled_norm / std::sqrt(fine.own.in_all));
  column.gain = power_of_two(std::clamp(exponent, -1000, 1000));

  // A huge coefficient would blow up a difference that is mostly rounding.
  const double sane = 1e4 * std::sqrt(ratio_or_zero(gram[b_weighted], gram[0]));
  for (int used = count; used > 0; --used) {
    const Sums<most> c = least_squares(gram, used);
    if (!std::ranges::all_of(c.item, [&](double v) { return std::abs(v) <= sane; })) continue;
    double explained = 0;
    for (int k = 0; k < used; ++k) explained += c[k] * gram[gram_at(most, k)];
    // A start that is hardly better than zero saves no iteration.
    return explained > 0.5 * gram[b_weighted] ? c : Sums<most>{};
  }
  return {};
}

Sums<3> History::combine(Context& context, const FineView& fine, const Column& column, Sums<most> coefficients,
                         int lane, int width) const {
  int used = most;
  while (used > 0 && coefficients[used - 1] == 0) --used;
  const Vectors answers = pointers(x, used);
  const Vectors products = pointers(Ax, used);
  return total<3>(context, fine.own, [=] ROOST_KERNEL(int i) {
    const Sums<most> x_terms = coefficients * differences(answers, i);
    const Sums<most> Ax_terms = coefficients * differences(products, i);
    const double product = Ax_terms[3] + Ax_terms[2] + Ax_terms[1] + Ax_terms[0];
    const RowResidual r(column, i, fine.norm[i], column.b[i], product);
    column.x[i] = x_terms[3] + x_terms[2] + x_terms[1] + x_terms[0];
    column.Ax[i] = product;
    if (fine.u) {
      const int place = fine.numbering.place_of(i);
      fine.u[static_cast<std::size_t>(place) * width + lane] = fine.to_cycle(i, place, r.for_cycle, column.gain);
    }
    return r.sums;
  });
}

double gain_for(Context& context, const FineView& fine, ValueReader b) {
  Column column{b};
  History{}.fit(context, fine, column);
  return column.gain;
}

}  // namespace roost::detail::ROOST_BACKEND
