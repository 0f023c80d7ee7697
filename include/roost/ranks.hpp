#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "roost/matrix.hpp"
#include "roost/transport.h"

namespace roost {

namespace detail {
class Peers;
}

/// What one rank has sent so far.
struct Traffic {
  std::int64_t messages = 0, bytes = 0;
  std::int64_t reductions = 0;  ///< operations in which every rank takes part
};

/// The processes that share a matrix. Copies are handles. Use the objects made on it from one thread at a time.
class Ranks {
 public:
  /// This process alone.
  Ranks();
  /// As `Ranks(roost_mpi_transport(MPI_COMM_WORLD))`, with roost/mpi.h, on all ranks together. It releases the
  /// transport at its end.
  explicit Ranks(const roost_transport& transport);
  /// For programs that do not link MPI: loads it through libroost_mpi.so. `communicator` points to an MPI_Comm. If it
  /// is null, this starts MPI for all its processes, and ends it with the last handle. Throws DeviceError.
  static Ranks load_mpi(const void* communicator);

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  /// The GPUs of a machine go to its ranks in turn; without any, the CPU.
  [[nodiscard]] Device device(const DeviceOptions& options = {}) const;
  [[nodiscard]] Traffic traffic() const;
  /// This rank's stretch, if so many rows are shared out evenly.
  [[nodiscard]] Range share(std::int64_t rows) const;

  // All ranks make these calls together.

  /// Every rank's values, one after another, on every rank.
  [[nodiscard]] std::vector<double> gather(std::span<const double> own) const;
  /// The same on rank 0, and nothing on the others.
  [[nodiscard]] std::vector<double> gather_on_first(std::span<const double> own) const;
  /// Does the work on each rank, with no more OpenMP threads than its share of the cores. If it throws on any, this
  /// throws on all.
  void together(const std::function<void()>& work) const;

  [[nodiscard]] const std::shared_ptr<detail::Peers>& peers() const { return peers_; }

 private:
  std::shared_ptr<detail::Peers> peers_;
};

}  // namespace roost
