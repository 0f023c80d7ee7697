#include "solve/direct_cost.hpp"

#include <climits>
#include <numeric>

#include "solve/own_eigen.hpp"
#include "solve/unpivoted.hpp"
// After own_eigen.hpp.
#include <Eigen/OrderingMethods>

namespace roost::detail {

namespace {

using Order = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int>;

/// links(k, f) calls f for the earlier steps that step k is linked to. `each` is the cost for an entry of a Cholesky
/// factor, with its operations for each entry before it in its column.
template <class Links>
DirectCost count_factor(int n, DirectCost each, DirectCost limit, Links links) {
  EliminationTree tree(n);
  std::vector<int> count(n);
  DirectCost cost;
  for (int k = 0; k < n && cost.is_within(limit); ++k) {
    links(k, [&](int first) {
      tree.link(k, first, [&](int j) {
        cost.operations += each.operations * ++count[j];
        cost.bytes += each.bytes;
      });
    });
  }
  return cost;
}

DirectPlan in_order(const HostCsr& A, std::vector<int> order, bool symmetric, DirectCost each, DirectCost limit) {
  const Steps steps(A, order, symmetric);
  const auto links = [&](int k, auto f) {
    for (const Steps::Entry& entry : steps.of(k)) f(entry.other);
  };
  return {count_factor(static_cast<int>(A.rows), each, limit, links), std::move(order)};
}

/// Of A + Aᵀ.
std::vector<int> minimum_degree_order(const HostCsr& A) {
  Order order;
  Eigen::AMDOrdering<int>()(EigenSparse(transpose_in_eigen(A) + sparse_identity(A.rows)), order);
  return {order.indices().begin(), order.indices().end()};
}

/// Moves each unknown with a zero on the diagonal behind those without that its row holds. A saddle point with a
/// definite block and independent constraints then has no zero pivot (Bridson, 2007).
std::vector<int> with_constraints_late(const HostCsr& A, std::vector<int> order) {
  const int n = static_cast<int>(A.rows);
  std::vector<char> is_constraint(n, 1);
  for (int i = 0; i < n; ++i) {
    for (int p = A.row_start[i]; p < A.row_start[i + 1]; ++p) {
      if (A.column[p] == i && A.value[p] != 0) is_constraint[i] = 0;
    }
  }
  if (std::ranges::count(is_constraint, 1) == 0) return order;
  std::vector<std::int64_t> turn(n);
  for (int k = 0; k < n; ++k) turn[order[k]] = std::int64_t{2} * k;
  for (int i = 0; i < n; ++i) {
    for (int p = A.row_start[i]; is_constraint[i] != 0 && p < A.row_start[i + 1]; ++p) {
      if (is_constraint[A.column[p]] == 0) turn[i] = std::max(turn[i], turn[A.column[p]] + 1);
    }
  }
  std::ranges::stable_sort(order, {}, [&](int i) { return turn[i]; });
  return order;
}

}  // namespace

DirectPlan plan_unpivoted(const HostCsr& A, bool symmetric, DirectCost limit) {
  const DirectCost each = symmetric ? DirectCost{2, 20} : DirectCost{4, 28};
  // A narrow band is not worth ordering.
  const double band_operations = std::min(limit.operations, 10 * each.operations * static_cast<double>(A.value.size()));
  std::vector<int> given(A.rows);
  std::iota(given.begin(), given.end(), 0);
  DirectPlan plan =
      in_order(A, with_constraints_late(A, std::move(given)), symmetric, each, {band_operations, limit.bytes});
  if (plan.cost.is_within({band_operations, limit.bytes})) return plan;
  return in_order(A, with_constraints_late(A, minimum_degree_order(A)), symmetric, each, limit);
}

DirectPlan plan_pivoted(const HostCsr& given, DirectCost limit, double good_enough) {
  // The factor of AᵀA bounds L and U whatever the pivots (George and Ng, 1987).
  const int n = static_cast<int>(given.rows);
  const EigenSparse A = transpose_in_eigen(given).transpose();
  Order place;
  Eigen::COLAMDOrdering<int>()(A, place);
  const Order order = place.inverse();
  std::vector<int> first(n, INT_MAX);
  const DirectCost bound = count_factor(n, {4, 24}, limit, [&](int k, auto f) {
    for (EigenSparse::InnerIterator entry(A, order.indices()[k]); entry; ++entry) {
      f(first[entry.index()] = std::min(first[entry.index()], k));
    }
  });
  if (bound.operations <= good_enough) return {bound};

  // One dense row fills that. LU has two factors on the pattern of A + Aᵀ, and its pivots and its order add to their
  // fill.
  const DirectCost near_symmetric = in_order(given, minimum_degree_order(given), false, {12, 72}, limit).cost;
  return {bound.operations < near_symmetric.operations ? bound : near_symmetric};
}

}  // namespace roost::detail
