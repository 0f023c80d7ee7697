// The solver across ranks, checked on the whole system.
#include <omp.h>

#include <numeric>

#include "ranks/thread_ranks.hpp"
#include "solve/systems.hpp"
#include "support/errors.hpp"
#include "support/on_device.hpp"

namespace roost::test {
namespace {

using workloads::Kind;
using workloads::Workload;

/// One rank's rows of a whole matrix.
struct Slab {
  Slab(const Sparse& whole, const Ranks& among, const Device& device, const std::vector<int>& starts = {})
      : ranks(among),
        first(starts.empty() ? whole.rows() * ranks.rank() / ranks.size() : starts[ranks.rank()]),
        end(starts.empty() ? whole.rows() * (ranks.rank() + 1) / ranks.size() : starts[ranks.rank() + 1]),
        matrix(arrays_of(rows_of(whole)), ranks, device) {}

  [[nodiscard]] Sparse rows_of(const Sparse& whole) const { return whole.middleRows(first, end - first); }
  [[nodiscard]] Vector own(const Vector& whole) const { return {whole.begin() + first, whole.begin() + end}; }

  Report solve_and_check(Solver& solver, const Sparse& A, const Vector& b, const SolveOptions& options = {}) const {
    Vector x(end - first);
    Report report = solver.solve(own(b), x, options);
    EXPECT_TRUE(solves(options.transpose ? Sparse(A.transpose()) : A, ranks.gather(x), b));
    return report;
  }

  Ranks ranks;
  std::ptrdiff_t first, end;
  Matrix matrix;
};

class AcrossRanks : public OnDevice {
 protected:
  /// The iterations of a first solve.
  static int iterations(int count, const Sparse& A, const Vector& b, const std::vector<int>& starts = {},
                        const char* method = nullptr) {
    int taken = 0;
    ThreadRanks::run(count, [&](const Ranks& ranks) {
      const Slab slab(A, ranks, new_device(), starts);
      Solver solver(slab.matrix);
      const Report report = slab.solve_and_check(solver, A, b);
      EXPECT_TRUE(method == nullptr ? report.message.empty() : name(report.method) == method) << report.message;
      if (ranks.rank() == 0) taken = report.iterations;
    });
    return taken;
  }
};
ROOST_ON_EACH_DEVICE(AcrossRanks);

/// A workload that is numbered box by box.
struct Boxes {
  Boxes(Kind kind, int count, int step = 0) {
    std::vector<Eigen::Triplet<double>> entries;
    for (int index = 0; index < count; ++index) {
      const Workload part(kind, dimensions(kind) == 2 ? 220 : 38, workloads::Numbering::standard, {index, count});
      const Vector values = part.values(step);
      for (int i = 0; i < part.rows(); ++i) {
        for (int k = part.row_start()[i]; k < part.row_start()[i + 1]; ++k) {
          entries.emplace_back(starts.back() + i, part.column()[k], values[k]);
        }
      }
      b.insert(b.end(), part.rhs().begin(), part.rhs().end());
      starts.push_back(starts.back() + part.rows());
    }
    A.resize(starts.back(), starts.back());
    A.setFromTriplets(entries.begin(), entries.end());
  }

  Sparse A;
  Vector b;
  std::vector<int> starts{0};
};

TEST_P(AcrossRanks, IterationsHardlyRise) {
  for (const Kind kind : workloads::all_kinds) {
    const Boxes whole(kind, 1);
    const Boxes boxes(kind, 8);
    const int alone = iterations(1, whole.A, whole.b);
    for (const int count : {2, 5}) EXPECT_LE(iterations(count, whole.A, whole.b), 1.25 * alone) << name(kind);
    EXPECT_LE(iterations(8, boxes.A, boxes.b, boxes.starts), 1.25 * alone) << name(kind);
  }
}

TEST_P(AcrossRanks, ChangesCrossTheBordersAsAFullRefreshWould) {
  // One box is cut into slabs.
  for (const auto& cut : {std::pair{Kind::heat2d, 1}, {Kind::heat2d, 3}, {Kind::flow3d, 1}, {Kind::flow3d, 3}}) {
    const Kind kind = cut.first;
    const int count = cut.second;
    const Boxes before(kind, count);
    const std::vector<int> starts = count > 1 ? before.starts : std::vector<int>();
    const std::array steps{Boxes(kind, count, 1).A, Boxes(kind, count, 2).A};
    ThreadRanks::run(3, [&](const Ranks& ranks) {
      std::array slabs{Slab(before.A, ranks, new_device(), starts), Slab(before.A, ranks, new_device(), starts)};
      std::array solvers{Solver(slabs[0].matrix), Solver(slabs[1].matrix)};
      const Vector r = slabs[0].own(before.b);
      std::array z{r, r};
      for (Solver& solver : solvers) solver.plan();
      for (const Sparse& A : steps) {
        slabs[1].matrix.assign(Vector(slabs[1].matrix.size(), 1));
        for (int k = 0; k < 2; ++k) {
          slabs[k].matrix.assign(arrays_of(slabs[k].rows_of(A)).value);
          solvers[k].precondition(r, z[k]);
        }
        EXPECT_TRUE(z[0] == z[1]) << name(kind);
        EXPECT_LE(slabs[0].solve_and_check(solvers[0], A, before.b).iterations, 25);
        slabs[1].solve_and_check(solvers[1], A, before.b);
      }
    });
  }
}

TEST_P(AcrossRanks, MemoryFollowsARanksOwnRows) {
  // A strip 100 nodes wide, with 300 lines of them on each rank.
  const auto peak_with = [](int count) {
    std::vector<Link> links;
    for (int i = 100; i < 30000 * count; ++i)
      links.insert(links.end(), {{i - 100, i, 1}, {i - (i % 100 > 0 ? 1 : 0), i, 1}});
    const Sparse A = laplacian(30000 * count, links, [](int i) { return i < 100 ? 1.0 : 0.0; });
    std::size_t peak = 0;
    ThreadRanks::run(count, [&](const Ranks& ranks) {
      const Device device = new_device();
      Solver(Slab(A, ranks, device).matrix).plan();
      if (ranks.rank() == 1) peak = device.memory().peak;
    });
    return static_cast<double>(peak);
  };
  // The gathered level is what grows.
  EXPECT_LT(peak_with(8), 1.3 * peak_with(3));
}

TEST_P(AcrossRanks, RanksMayHaveFewRowsOrNone) {
  EXPECT_LE(iterations(5, grounded_grid(100), random_vector(10000), {0, 0, 1, 7000, 7000, 10000}), 16);
  iterations(4, grounded_grid(1), {3}, {}, "cg");
  iterations(3, laplacian(50, {}, [](int i) { return 1.0 + i; }), random_vector(50));
}

TEST_P(AcrossRanks, ScatteredAndOneSidedPatterns) {
  const Workload scattered(Kind::heat3d, 20, workloads::Numbering::random);
  EXPECT_LE(iterations(3, to_sparse(scattered), scattered.rhs()), 40);

  Sparse upwind = to_sparse(Workload(Kind::flow3d, 20));
  upwind.prune([](auto i, auto j, double) { return j - i != 400; });
  ThreadRanks::run(4, [&](const Ranks& ranks) {
    const Slab slab(upwind, ranks, new_device());
    Solver solver(slab.matrix);
    for (const bool transpose : {false, true}) {
      EXPECT_EQ(slab.solve_and_check(solver, upwind, random_vector(8000), {.transpose = transpose}).message, "");
    }
  });
}

TEST_P(AcrossRanks, TheOtherMethodsAndSeveralRightHandSides) {
  iterations(3, laplacian(2500, grid_links(50), [](int) { return -1.3; }), random_vector(2500), {}, "direct");
  const Sparse A = grounded_grid(60);
  ThreadRanks::run(3, [&](const Ranks& ranks) {
    const Slab slab(A, ranks, new_device());
    Solver gmres(slab.matrix, {.method = Method::gmres});
    slab.solve_and_check(gmres, A, random_vector(3600));
    Vector b;
    for (unsigned k = 0; k < 4; ++k) std::ranges::copy(slab.own(random_vector(3600, k)), std::back_inserter(b));
    Vector x(b.size());
    Solver(slab.matrix).solve(b, x);
    EXPECT_TRUE(solves(A, ranks.gather(std::span(x).last(1200)), random_vector(3600, 3)));
    EXPECT_EQ(Solver(slab.matrix).solve(b, x, {.guess = x}).iterations, 0);
  });
}

TEST_P(AcrossRanks, AFloatingMatrixAndFixedUnknowns) {
  const Sparse A = laplacian(6400, grid_links(80), [](int) { return 0.0; });
  ThreadRanks::run(3, [&](const Ranks& ranks) {
    const Slab slab(A, ranks, new_device());
    Solver solver(slab.matrix);
    Vector x(slab.end - slab.first);
    EXPECT_LE(solver.solve(slab.own(times(A, random_vector(6400))), x).iterations, 15);
    const Vector whole = ranks.gather(x);
    EXPECT_NEAR(std::accumulate(whole.begin(), whole.end(), 0.0), 0, 1e-9);
    EXPECT_TRUE(refuses<SolveError>([&] { solver.solve(Vector(x.size(), 1), x); }, {"no_solution", "6400 rows"}));

    const std::size_t held = ranks.rank() == 1 ? 1 : 0;
    solver.fix(std::vector(held, slab.first), Vector(held, 7));
    solver.solve(Vector(x.size()), x, {.tolerance = 1e-12});
    EXPECT_LT(distance(x, Vector(x.size(), 7)), 1e-8);
  });
}

TEST_P(AcrossRanks, CoordinatesAreGlobal) {
  const Sparse A = grounded_grid(10);
  ThreadRanks::run(2, [&](const Ranks& ranks) {
    Slab slab(A, ranks, new_device());
    const std::array<std::int64_t, 1> row{ranks.rank() == 0 ? 45 : 55};
    const std::array<std::int64_t, 1> column{100 - row[0]};
    EXPECT_EQ(slab.matrix.first_row(), slab.first);
    slab.matrix.add(row, column, std::array{0.5});
    Sparse changed = A;
    changed.coeffRef(45, 55) = changed.coeffRef(55, 45) = -0.5;
    EXPECT_EQ(slab.matrix.get(row, column), Vector{-0.5});
    EXPECT_EQ(slab.matrix.get(row, std::array{99 * (1 - ranks.rank())}), Vector{0});
    EXPECT_TRUE(to_sparse(slab.matrix.to_csr()).isApprox(slab.rows_of(changed)));
    const Vector x = random_vector(100);
    EXPECT_LT(distance(ranks.gather(slab.matrix * slab.own(x)), times(changed, x)), 1e-15);
    EXPECT_NEAR(slab.matrix.residual_norms(slab.own(Vector(100, 2)), {})[0].l2, 20, 1e-12);
  });
}

TEST_P(AcrossRanks, AnErrorOnOneRankReachesAll) {
  const Sparse A = grounded_grid(40);
  const Vector b = random_vector(1600);
  ThreadRanks::run(3, [&](const Ranks& ranks) {
    const bool is_at_fault = ranks.rank() == 1;
    const std::vector start{0, 1};
    EXPECT_TRUE(
        refuses([&] { return Matrix(csr(1, start, std::array{is_at_fault ? 3 : 0}, Vector{1}), ranks, new_device()); },
                {"rank 1", "is 3"}));
    Slab slab(A, ranks, new_device());
    Solver solver(slab.matrix);
    Vector own = slab.own(b);
    Vector x(own.size());
    if (is_at_fault) {
      EXPECT_TRUE(refuses([&] { slab.matrix.set(std::array{0}, std::array{0}, Vector{1}); }, {"from 533 on"}));
    }
    EXPECT_TRUE(refuses([&] { solver.solve(own, x); }, {"rank 1", "from 533 on"}));
    EXPECT_TRUE(refuses([&] { solver.solve(own, x, {.max_iterations = is_at_fault ? 5 : 6}); }, {"options"}));
    EXPECT_TRUE(refuses([&] { solver.solve(is_at_fault ? Vector(7) : own, x); }, {"rank 1", "length 7"}));
    if (is_at_fault) own[3] = NAN;
    EXPECT_TRUE(refuses([&] { solver.solve(own, x); }, {"rank 1", "b[3]"}));
    slab.solve_and_check(solver, A, b);
    Solver stopped(slab.matrix, {.throw_on_failure = false,
                                 .progress = [&](const Progress& now) { return !is_at_fault || now.iteration < 2; }});
    EXPECT_EQ(stopped.solve(slab.own(b), x).iterations, 2);
  });
}

TEST(RanksOnOneMachine, ShareItsCores) {
  const int cores = omp_get_num_procs();
  ThreadRanks::run(2, [&](const Ranks& ranks) {
    omp_set_num_threads(cores + 1);
    ranks.together([&] { EXPECT_EQ(omp_get_max_threads(), std::max(cores / 2, 1)); });
    EXPECT_EQ(omp_get_max_threads(), cores + 1);
  });
}

TEST_P(AcrossRanks, OneRankOutOfMemoryAnywhereHangsNone) {
  const Sparse A = to_sparse(Workload(Kind::flow3d, 12));
  const Vector b = random_vector(A.rows());
  ThreadRanks::run(2, [&](const Ranks& ranks) {
    const auto solve_on = [&](const Device& device) {
      const Slab slab(A, ranks, device);
      Solver solver(slab.matrix);
      slab.solve_and_check(solver, A, b);
    };
    const Device roomy = new_device();
    solve_on(roomy);
    for (std::size_t part = 1; part < 30; ++part) {
      const Device device = new_device({.memory_limit = ranks.rank() == 1 ? roomy.memory().peak * part / 30 : 0});
      EXPECT_TRUE(refuses<MemoryError>([&] { solve_on(device); }, {"rank 1", "out of memory"}));
      EXPECT_EQ(device.memory().held, 0);
    }
  });
}

}  // namespace
}  // namespace roost::test
