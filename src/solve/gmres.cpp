// Flexible GMRES (Saad, 1993) in double precision, on the system with its rows scaled by D⁻¹.
#include "solve/krylov.hpp"

namespace roost::detail::ROOST_BACKEND {

namespace {

class Gmres final : public Krylov {
 public:
  void restart(const Problem& problem) override {
    const FineView fine = problem.fine;
    const Column column = problem.batch.column[0];
    const int n = fine.A.rows;
    basis_.clear();
    directions_.clear();
    triangle_.clear();
    rotations_.clear();
    const auto rows_a_rank = divide_up(fine.own.in_all, fine.own.peers ? fine.own.peers->size() : 1);
    // Fewer vectors for a large system: a gigabyte or two.
    most_steps_ = std::clamp(100000000 / rows_a_rank, 16, 100);
    basis_.push_back(residual_of(problem.context, n, column));
    double* v = basis_[0].data();
    start_ = relative_norms(problem.context, fine, column, v, 1);
    stream(problem.context, n, [=] ROOST_KERNEL(int i) { v[i] *= fine.norm[i].inverse() * column.gain; });
    start_length_ = normalise(problem.context, fine.own, v);
    target_ = {start_length_};
  }

  Residuals step(const Problem& problem) override {
    Context& context = problem.context;
    const CsrView A = problem.fine.A;
    const RowNorm* norm = problem.fine.norm;
    const int n = A.rows;
    const OwnRows own = problem.fine.own;
    const double* v = basis_.back().data();
    double* z = directions_.emplace_back(context, n).data();
    double* w = basis_.emplace_back(context, n).data();
    stream(context, own, [=] ROOST_KERNEL(int i) { w[i] = v[i] / norm[i].inverse(); });
    problem.precondition(w, z);
    problem.fine.fetch_ghosts(context, z);
    for_each_product(context, A, z, [=] ROOST_KERNEL(int i, double Az) { w[i] = Az * norm[i].inverse(); });

    const std::size_t j = rotations_.size();
    std::vector<double>& h = triangle_.emplace_back();
    for (std::size_t k = 0; k <= j; ++k) {
      h.push_back(dot(context, own, w, basis_[k].data()));
      add_multiple(context, own, w, -h[k], basis_[k].data());
    }
    const double below = normalise(context, own, w);
    for (std::size_t k = 0; k < j; ++k) rotations_[k].apply(h[k], h[k + 1]);
    const double pivot = std::hypot(h[j], below);
    rotations_.push_back(pivot == 0 ? Rotation{0, 1} : Rotation{h[j] / pivot, below / pivot});
    h[j] = pivot;
    target_.push_back(0);
    rotations_[j].apply(target_[j], target_[j + 1]);
    // Only the scaled norm is known; the plain one is taken to fall alike.
    const double fall = ratio_or_zero(std::abs(target_[j + 1]), start_length_);
    return {Residual{fall * start_.plain, fall * start_.scaled, start_.scaled_counts}};
  }

  void flush(const Problem& problem) override {
    const Column& column = problem.batch.column[0];
    for (std::size_t j = triangle_.size(); j-- > 0;) {
      const double y = ratio_or_zero(target_[j], triangle_[j][j]);
      for (std::size_t k = 0; k < j; ++k) target_[k] -= y * triangle_[j][k];
      add_multiple(problem.context, problem.fine.own, column.x, y / column.gain, directions_[j].data());
    }
    triangle_.clear();
    directions_.clear();
    basis_.clear();
  }

  [[nodiscard]] bool is_full() const override { return basis_.empty() || std::ssize(directions_) == most_steps_; }

 private:
  struct Rotation {
    double cosine, sine;
    void apply(double& a, double& b) const { b = cosine * b - sine * std::exchange(a, cosine * a + sine * b); }
  };

  std::vector<Buffer<double>> basis_, directions_;
  std::vector<std::vector<double>> triangle_;  ///< the Hessenberg matrix after the rotations, by column
  std::vector<Rotation> rotations_;
  std::vector<double> target_;
  Residual start_;
  double start_length_ = 0;
  int most_steps_ = 0;
};

}  // namespace

std::unique_ptr<Krylov> make_gmres() { return std::make_unique<Gmres>(); }

}  // namespace roost::detail::ROOST_BACKEND
