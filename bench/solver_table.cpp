// The main table: Roost beside the peers' figures, and beside code written by hand.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "series.hpp"

#ifdef ROOST_BENCH_CUDA
#include "by_hand.hpp"
#endif

namespace roost::bench {

namespace {

/// In milliseconds on an H100 at full size, in the order of workloads::Kind. See docs/performance.md.
constexpr std::array hypre_first_answer{222.0, 195.0, 139.0, 295.0};
constexpr std::array amgx_step{169.0, 166.0, 110.0, 266.0};

}  // namespace

void solver_table(const Settings& settings) {
  const bool comparable = settings.device.is_gpu() && settings.rows == 0;
  fmt::print("{:8}{:>10} |{:>7}{:>8}{:>7}{:>5}{:>14} |{:>7}{:>7}{:>8}{:>7}{:>5}{:>14} |{:>9}{:>8}{:>8}\n", "", "rows",
             "first", "set-up", "solve", "its", "hypre*", "step", "update", "refresh", "solve", "its", "AmgX*",
             "residual", "held GB", "pool GB");
  double log_speedups = 0;
  for (const workloads::Kind kind : settings.kinds) {
    settings.device.trim();
    const System system(settings.device, kind, settings.side(kind));
    const auto [first, step, held_gb] = time_series(system, settings.repeats);
    const auto beside = [&](const auto& peer, double ms) {
      const double peer_ms = peer.at(static_cast<std::size_t>(kind));
      return comparable ? fmt::format("{:.0f} ({:.1f}x)", peer_ms, peer_ms / ms) : "-";
    };
    fmt::print(
        "{:8}{:10} |{:7.1f}{:8.1f}{:7.1f}{:5.0f}{:>14} |{:7.2f}{:7.2f}{:8.2f}{:7.2f}{:5.1f}{:>14} |{:9.1e}{:8.2f}"
        "{:8.2f}\n",
        name(kind), system.workload.rows(), first.ms, first.ms - first.solve_ms, first.solve_ms, first.iterations,
        beside(hypre_first_answer, first.ms), step.ms, step.update_ms, step.refresh_ms, step.solve_ms, step.iterations,
        beside(amgx_step, step.ms), std::max(first.residual, step.residual), held_gb,
        static_cast<double>(settings.device.memory().reserved) / 1e9);
    log_speedups += std::log(amgx_step.at(static_cast<std::size_t>(kind)) / step.ms);
  }
  if (!comparable) return;
  fmt::print("* stated figures from an H100, not run here. Geometric mean of the steps: {:.1f}x\n",
             std::exp(log_speedups / static_cast<double>(settings.kinds.size())));
}

void by_hand_table([[maybe_unused]] const Settings& settings) {
#ifdef ROOST_BENCH_CUDA
  if (settings.device.is_gpu()) {
    const System system(settings.device, workloads::Kind::heat3d, settings.side(workloads::Kind::heat3d));
    const Timing cg = jacobi_cg(system);
    fmt::print("Jacobi-CG on cuSPARSE and cuBLAS, heat3d: {:.0f} ({:.0f} iterations, residual {:.1e})\n", cg.ms,
               cg.iterations, cg.residual);
    fmt::print("cudaMemcpy of its values: {:.1f} from pageable memory, {:.1f} from pinned\n",
               whole_copy_ms(system, false), whole_copy_ms(system, true));
    return;
  }
#endif
  fmt::print("skipped: it needs a GPU\n");
}

}  // namespace roost::bench
