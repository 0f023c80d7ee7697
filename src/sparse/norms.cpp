// Norms of a residual, by the unknowns of a node.
#include "sparse/store.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

double largest_of(Context& context, int n, const double* v, int stride) {
  constexpr int chunk = 256;
  const Buffer<double> parts = tabulate<double>(context, divide_up(n, chunk), [=] ROOST_KERNEL(int part) {
    double largest = 0;
    for (int k = part * chunk; k < smaller(n, (part + 1) * chunk); ++k) largest = larger(largest, fabs(v[k * stride]));
    return largest;
  });
  return parts.size() == 1 ? parts.read(0) : largest_of(context, static_cast<int>(parts.size()), parts.data(), 1);
}

}  // namespace

std::vector<Norms> residual_norms(Context& context, CsrView A, Values b, Values x, int unknowns) {
  require_length("b", b.size(), A.rows, "rows");
  if (x.size() > 0) require_length("x", x.size(), A.cols, "columns");
  if (unknowns < 1 || A.rows % unknowns != 0) {
    throw InputError(text("unknowns_per_node is ", unknowns, ", which does not divide the ", A.rows, " rows"));
  }
  const ResidentValues resident_b(context, b);
  const ResidentValues resident_x(context, x);
  const ValueReader given = resident_b.reader();
  const Buffer<double> residual(context, A.rows);
  double* r = residual.data();
  if (x.size() == 0) {
    convert(context, given, A.rows, r);
  } else {
    for_each_product(context, A, resident_x.reader(), [=] ROOST_KERNEL(int i, double Ax) { r[i] = given[i] - Ax; });
  }
  std::vector<Norms> norms(unknowns);
  const int nodes = A.rows / unknowns;
  for (int k = 0; k < unknowns && nodes > 0; ++k) {
    const double largest = largest_of(context, nodes, r + k, unknowns);
    const double unit = largest > 1e-300 ? largest : 1;
    const Sums<2> sums = total<2>(context, nodes, [=] ROOST_KERNEL(int node) {
      const double item = r[node * unknowns + k] * (1 / unit);
      return Sums<2>{fabs(item), item * item};
    });
    norms[k] = {unit * sums[0], unit * std::sqrt(sums[1]), std::isnan(sums[0]) ? sums[0] : largest};
  }
  return norms;
}

}  // namespace roost::detail::ROOST_BACKEND
