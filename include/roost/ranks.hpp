#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "roost/device.hpp"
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
  /// As `Ranks(roost_mpi_transport(MPI_COMM_WORLD))`, with roost/mpi.h. It releases the transport at its end.
  explicit Ranks(const roost_transport& transport);
  /// For programs that do not link MPI: loads it through libroost_mpi.so. `communicator` points to an MPI_Comm. If it
  /// is null, this starts MPI for all its processes, and ends it with the last handle. Throws DeviceError.
  static Ranks load_mpi(const void* communicator);

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  /// The GPUs of a machine go to its ranks in turn; without any, the CPU.
  [[nodiscard]] Device device(const DeviceOptions& options = {}) const;
  [[nodiscard]] Traffic traffic() const;
  /// Every rank's values, one after another, on every rank. All call it together.
  [[nodiscard]] std::vector<double> gather(std::span<const double> own) const;

  [[nodiscard]] const std::shared_ptr<detail::Peers>& peers() const { return peers_; }

 private:
  std::shared_ptr<detail::Peers> peers_;
};

}  // namespace roost
