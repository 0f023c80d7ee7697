// libroost_mpi.so, which Ranks::load_mpi loads, so that the command and the Python package run where there is no MPI.
#include <exception>

#include "roost/mpi.h"

extern "C" __attribute__((visibility("default"))) void roost_open_mpi(const void* communicator, roost_transport* made) {
  if (communicator != nullptr) {
    *made = roost_mpi_transport(*static_cast<const MPI_Comm*>(communicator));
    return;
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  *made = roost_mpi_transport(MPI_COMM_WORLD);
  made->release = [](void* state) {
    // After an error the others may be waiting elsewhere. Leaving without this has the launcher end them.
    if (std::uncaught_exceptions() > 0) return;
    roost_mpi_release(state);
    MPI_Finalize();
  };
}
