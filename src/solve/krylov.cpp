// Conjugate gradients and BiCGStab on K right-hand sides at once. The residual is the cycle's u, and the scalars stay
// on the device.
#include "solve/krylov.hpp"

#include "multigrid/level_product.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

constexpr int ring_size = 6;

template <int K>
struct Scalars {
  Dot<K> dot;
  Sums<K> rho;
  Pack<K> alpha, beta, omega;
  Pack<K> length[ring_size];  ///< of the step along each direction
};

template <int K>
ROOST_INLINE Pack<K> ratio(const Sums<K>& a, const Sums<K>& b) {
  return Pack<K>::each([&](int k) { return static_cast<float>(ratio_or_zero(a[k], b[k])); });
}

template <int K>
ROOST_INLINE Sums<K> product(const Pack<K>& a, const Pack<K>& b) {
  return a.template as<double>() * b.template as<double>();
}

/// A row's part in ‖r‖² and in ‖D⁻¹r‖², up to constant factors.
template <int K>
ROOST_INLINE Sums<2 * K> squares(const Pack<K>& u, float scale) {
  const Pack<K> r = quick_reciprocal(scale) * u;
  return join(product(r, r), product(u, u));
}

/// The latest directions. Rounding x to single precision at each step would wreck its residual, and adding to it in
/// double precision at each step moves four times the bytes of keeping the direction.
template <int K>
class Directions : public Krylov {
 public:
  Directions(Context& context, const FineView& fine)
      : rows_(fine.A.rows),
        ring_(fine.own.vector<Pack<K>>(context, static_cast<std::size_t>(ring_size) * rows_)),
        scalars_(Buffer<Scalars<K>>::zeros(context, 1)) {}

  void flush(const Problem& problem) override { add_pending(problem); }
  void add_pending(const Problem& problem) {
    add_to_x(problem, ring_.data(), scalars(), next_, std::exchange(pending_, 0));
  }

  static void add_to_x(const Problem& problem, const Pack<K>* ring, const Scalars<K>* s, int end, int count) {
    if (count == 0) return;
    const int n = problem.fine.A.rows;
    const int columns = problem.batch.count;
    const Numbering numbering = problem.fine.numbering;
    const auto x = Vec<double*, K>::each([&](int k) { return problem.batch.column[k].x; });
    const auto loss = Sums<K>::each([&](int k) { return 1 / problem.batch.column[k].gain; });
    stream(problem.context, problem.fine.own, [=] ROOST_KERNEL(int place) {
      Sums<K> sum{};
      ROOST_UNROLL
      for (int slot = 0; slot < ring_size; ++slot) {
        const bool is_pending = (end + ring_size - 1 - slot) % ring_size < count;
        if (is_pending) sum += product(s->length[slot], ring[static_cast<std::size_t>(slot) * n + place]);
      }
      const int i = numbering.row_at(place);
      ROOST_UNROLL
      for (int k = 0; k < K; ++k) {
        if (k < columns) x[k][i] += loss[k] * sum[k];
      }
    });
  }

  struct Direction {
    Pack<K>* vector;
    Pack<K>* length;
  };

  Direction next_direction(const Problem& problem) {
    if (pending_ == ring_size) add_pending(problem);
    const int slot = std::exchange(next_, (next_ + 1) % ring_size);
    ++pending_;
    return {ring_.data() + static_cast<std::size_t>(slot) * rows_, scalars()->length + slot};
  }

  [[nodiscard]] Scalars<K>* scalars() const { return scalars_.data(); }

  /// Pending steps are added in the order of their slots, so each run starts at the same one.
  void rewind() { next_ = pending_ = 0; }

  /// Waits for the sums of `squares`.
  static Residuals estimates(const Problem& problem) {
    const Sums<2 * K> sums = receive<2 * K>(problem.context);
    Residuals residuals{};
    for (int k = 0; k < problem.batch.count; ++k) {
      const Column& column = problem.batch.column[k];
      const Residual raw = column.relative(sums[k], sums[K + k]);
      residuals[k] = {raw.plain * (column.plain_factor / column.gain / problem.fine.unit),
                      raw.scaled * (column.scaled_factor / column.gain), raw.scaled_counts};
      // The cycle's vectors do not know the user's units.
      if (column.row_factor) residuals[k].plain = residuals[k].scaled;
    }
    return residuals;
  }

 private:
  int rows_, next_ = 0, pending_ = 0;
  Buffer<Pack<K>> ring_;
  Buffer<Scalars<K>> scalars_;
};

template <int K>
class ConjugateGradients final : public Directions<K> {
 public:
  using Directions<K>::Directions;

  void restart(const Problem& /*problem*/) override {
    this->rewind();
    last_ = nullptr;
  }

  void flush(const Problem& problem) override {
    this->add_pending(problem);
    replaced_ = true;
  }

  Residuals step(const Problem& problem) override {
    Context& context = problem.context;
    const Level& level = problem.hierarchy->levels[0];
    const OwnRows rows = level.own();
    const std::uint16_t* scale = level.scale.data();
    Scalars<K>* s = this->scalars();
    Pack<K>* u = packs<K>(level.u);
    Pack<K>* q = packs<K>(level.x);
    const auto direction = this->next_direction(problem);
    Pack<K>* p = direction.vector;
    Pack<K>* alpha = direction.length;
    const Pack<K>* before = std::exchange(last_, p);
    Pack<K>* z = before ? packs<K>(level.y) : p;

    cycle(context, *problem.hierarchy, u, z, &s->dot);
    // A replaced residual is not orthogonal to the last direction, which the usual formulas assume; with large jumps
    // in the matrix they then diverge. So this step searches its line exactly, and forgets that direction if the
    // replacement was large in the preconditioner's norm.
    const bool replaced = std::exchange(replaced_, false);
    const float most_growth = replaced ? 0.5F : HUGE_VALF;
    if (before) {
      stream(context, rows, [=] ROOST_KERNEL(int i) {
        const Pack<K> beta =
            Pack<K>::each([&](int k) { return s->dot.growth[k] < most_growth ? s->dot.growth[k] : 0; });
        p[i] = z[i] + beta * before[i];
      });
    }
    if (before && replaced) {
      sum<K>(
          context, rows,
          [=] ROOST_KERNEL(int i) { return product(p[i], quick_reciprocal(from_bfloat16(scale[i])) * u[i]); },
          [=] ROOST_KERNEL(const Sums<K>& pr) { s->rho = pr; });
    }
    const Sums<K>* pr = before && replaced ? &s->rho : &s->dot.value;
    multiply<true, K>(
        context, level, Operands<K>{p},
        [=] ROOST_KERNEL(int i, const RowResult<K>& row) { return product(row.x, q[i] = row.product); },
        [=] ROOST_KERNEL(const Sums<K>& pq) { *alpha = ratio(*pr, pq); });
    const auto advance = [=] ROOST_KERNEL(int i) {
      const float own = from_bfloat16(scale[i]);
      return squares(u[i] = u[i] - own * (*alpha * q[i]), own);
    };
    sum<2 * K>(context, rows, advance, Post(context));
    return this->estimates(problem);
  }

 private:
  Pack<K>* last_ = nullptr;
  bool replaced_ = false;
};

/// Van der Vorst (1992), on the system with its rows scaled by S. Each step is half of one of his.
template <int K>
class BiCgStab final : public Directions<K> {
 public:
  BiCgStab(Context& context, const FineView& fine) : Directions<K>(context, fine) {
    for (Buffer<Pack<K>>* vector : {&shadow_, &p_, &v_}) *vector = fine.own.vector<Pack<K>>(context, fine.A.rows);
  }

  void restart(const Problem& problem) override {
    this->rewind();
    steps_ = 0;
    const Pack<K>* u = packs<K>(problem.hierarchy->levels[0].u);
    Pack<K>* shadow = shadow_.data();
    Pack<K>* p = p_.data();
    Scalars<K>* s = this->scalars();
    sum<K>(
        problem.context, problem.fine.own,
        [=] ROOST_KERNEL(int i) {
          const Pack<K> own = u[i];
          shadow[i] = p[i] = own;
          return product(own, own);
        },
        [=] ROOST_KERNEL(const Sums<K>& rho) { s->rho = rho; });
  }

  Residuals step(const Problem& problem) override {
    steps_ % 2 == 0 ? biconjugate_step(problem) : stabilising_step(problem);
    ++steps_;
    return this->estimates(problem);
  }

  void biconjugate_step(const Problem& problem) {
    Context& context = problem.context;
    const Level& level = problem.hierarchy->levels[0];
    const std::uint16_t* scale = level.scale.data();
    Scalars<K>* s = this->scalars();
    Pack<K>* u = packs<K>(level.u);
    Pack<K>* p = p_.data();
    Pack<K>* v = v_.data();
    if (steps_ > 0) {
      stream(context, level.own(), [=] ROOST_KERNEL(int i) { p[i] = u[i] + s->beta * (p[i] - s->omega * v[i]); });
    }
    const auto direction = direction_from(problem, p);
    Pack<K>* length = direction.length;
    multiply<true, K>(
        context, level, Operands<K>{direction.vector, shadow_.data(), scale},
        [=] ROOST_KERNEL(int i, const RowResult<K>& row) { return product(row.b, v[i] = row.scale * row.product); },
        [=] ROOST_KERNEL(const Sums<K>& shadow_v) { *length = s->alpha = ratio(s->rho, shadow_v); });
    const auto advance = [=]
        ROOST_KERNEL(int i) { return squares(u[i] = u[i] - s->alpha * v[i], from_bfloat16(scale[i])); };
    sum<2 * K>(context, level.own(), advance, Post(context));
  }

  void stabilising_step(const Problem& problem) {
    Context& context = problem.context;
    const Level& level = problem.hierarchy->levels[0];
    const std::uint16_t* scale = level.scale.data();
    Scalars<K>* s = this->scalars();
    Pack<K>* u = packs<K>(level.u);
    Pack<K>* t = packs<K>(level.x);
    const Pack<K>* shadow = shadow_.data();
    const auto direction = direction_from(problem, u);
    Pack<K>* length = direction.length;
    multiply<true, 2 * K>(
        context, level, Operands<K>{direction.vector, u, scale},
        [=] ROOST_KERNEL(int i, const RowResult<K>& row) {
          const Pack<K> own = t[i] = row.scale * row.product;
          return join(product(own, row.b), product(own, own));
        },
        [=] ROOST_KERNEL(const Sums<2 * K>& sums) {
          for (int k = 0; k < K; ++k) s->omega[k] = static_cast<float>(ratio_or_zero(sums[k], sums[K + k]));
          *length = s->omega;
        });
    const Post post(context);
    sum<3 * K>(
        context, level.own(),
        [=] ROOST_KERNEL(int i) {
          const Pack<K> own = u[i] = u[i] - s->omega * t[i];
          return join(squares(own, from_bfloat16(scale[i])), product(shadow[i], own));
        },
        [=] ROOST_KERNEL(const Sums<3 * K>& sums) {
          const Sums<K> rho = Sums<K>::each([&](int k) { return sums[2 * K + k]; });
          s->beta = ratio(rho * s->alpha.template as<double>(), s->rho * s->omega.template as<double>());
          s->rho = rho;
          post(sums);
        });
  }

 private:
  /// The next direction, which is one cycle on `from`.
  typename Directions<K>::Direction direction_from(const Problem& problem, const Pack<K>* from) {
    const auto direction = this->next_direction(problem);
    cycle<K>(problem.context, *problem.hierarchy, from, direction.vector, nullptr);
    return direction;
  }

  Buffer<Pack<K>> shadow_, p_, v_;
  int steps_ = 0;
};

template <template <int> class Method>
std::unique_ptr<Krylov> make(Context& context, const FineView& fine, int width) {
  if (width == 1) return std::make_unique<Method<1>>(context, fine);
  return std::make_unique<Method<widest_pack>>(context, fine);
}

}  // namespace

std::unique_ptr<Krylov> make_cg(Context& context, const FineView& fine, int width) {
  return make<ConjugateGradients>(context, fine, width);
}

std::unique_ptr<Krylov> make_bicgstab(Context& context, const FineView& fine, int width) {
  return make<BiCgStab>(context, fine, width);
}

}  // namespace roost::detail::ROOST_BACKEND
