#pragma once

#include "ranks/vectors.hpp"

namespace roost::detail::ROOST_BACKEND {

/// Preconditioned conjugate gradients in double precision, without x: the caller adds alpha p to that.
struct CgRecurrence {
  Buffer<double> r, z, p, q;
  double alpha = 0, beta = 0, rz = 0;

  explicit CgRecurrence(Context& context, Buffer<double> residual)
      : r(std::move(residual)),
        z(context, r.size()),
        p(Buffer<double>::zeros(context, r.size())),
        q(context, r.size()) {}

  /// precondition(r, z) and multiply(p, q) write their second argument.
  template <class Precondition, class Multiply>
  void step(Context& context, const Precondition& precondition, const Multiply& multiply) {
    const int n = static_cast<int>(r.size());
    precondition(r.data(), z.data());
    const double before = std::exchange(rz, dot(context, n, r.data(), z.data()));
    beta = ratio_or_zero(rz, before);
    turn(context, n, p.data(), z.data(), beta);
    multiply(p.data(), q.data());
    alpha = ratio_or_zero(rz, dot(context, n, p.data(), q.data()));
    add_multiple(context, n, r.data(), -alpha, q.data());
  }

  static void turn(Context& context, int n, double* direction, const double* towards, double kept) {
    stream(context, n, [=] ROOST_KERNEL(int i) { direction[i] = towards[i] + kept * direction[i]; });
  }
};

}  // namespace roost::detail::ROOST_BACKEND
