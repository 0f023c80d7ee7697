/* Roost's transport over MPI, for C and C++. It is all in this header, so it works with the MPI that you compile with.
 */
#ifndef ROOST_MPI_H
#define ROOST_MPI_H

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include "transport.h"

/* NOLINTBEGIN(modernize-*): this is C. */
typedef struct roost_mpi_state {
  MPI_Comm communicator;
  MPI_Request* requests; /* room for a message to and from each rank */
  int started;
} roost_mpi_state;

static inline MPI_Comm roost_mpi_communicator(void* state) { return ((roost_mpi_state*)state)->communicator; }

static inline int roost_mpi_start(void* state, const roost_message* messages, int count) {
  roost_mpi_state* own = (roost_mpi_state*)state;
  int status = MPI_SUCCESS;
  for (own->started = 0; own->started < count && status == MPI_SUCCESS; ++own->started) {
    const roost_message m = messages[own->started];
    MPI_Request* request = own->requests + own->started;
    if (m.bytes > INT_MAX) return MPI_ERR_COUNT;
    status = m.is_outgoing ? MPI_Isend(m.data, (int)m.bytes, MPI_BYTE, m.peer, 0, own->communicator, request)
                           : MPI_Irecv(m.data, (int)m.bytes, MPI_BYTE, m.peer, 0, own->communicator, request);
  }
  return status;
}

static inline int roost_mpi_finish(void* state) {
  roost_mpi_state* own = (roost_mpi_state*)state;
  return MPI_Waitall(own->started, own->requests, MPI_STATUSES_IGNORE);
}

static inline int roost_mpi_sum(void* state, double* values, int count) {
  return MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, roost_mpi_communicator(state));
}

static inline int roost_mpi_gather(void* state, const void* own, int bytes, void* all) {
  return MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, roost_mpi_communicator(state));
}

static inline int roost_mpi_deal(void* state, const int64_t* to_each, int64_t* from_each) {
  return MPI_Alltoall(to_each, 1, MPI_INT64_T, from_each, 1, MPI_INT64_T, roost_mpi_communicator(state));
}

static inline void roost_mpi_abort(void* state) { MPI_Abort(roost_mpi_communicator(state), 2); }

static inline void roost_mpi_release(void* state) {
  roost_mpi_state* own = (roost_mpi_state*)state;
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (!has_ended) MPI_Comm_free(&own->communicator);
  free((void*)own->requests);
  free(own);
}

/* All ranks of the communicator call this together. It works on a duplicate, so its messages never meet yours. */
static inline roost_transport roost_mpi_transport(MPI_Comm communicator) {
  roost_mpi_state* own = (roost_mpi_state*)calloc(1, sizeof(roost_mpi_state));
  roost_transport made = {own,
                          0,
                          0,
                          0,
                          0,
                          roost_mpi_start,
                          roost_mpi_finish,
                          roost_mpi_sum,
                          roost_mpi_gather,
                          roost_mpi_deal,
                          roost_mpi_abort,
                          roost_mpi_release};
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_rank(communicator, &made.rank);
  MPI_Comm_size(communicator, &made.size);
  if (own) own->requests = (MPI_Request*)calloc(2 * (size_t)made.size, sizeof(MPI_Request));
  if (!own || !own->requests) {
    MPI_Abort(communicator, 2);
    abort();
  }
  MPI_Comm_dup(communicator, &own->communicator);
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &made.rank_on_host);
  MPI_Comm_free(&host);
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  made.takes_device_memory = MPIX_Query_cuda_support();
#endif
  return made;
}
/* NOLINTEND(modernize-*) */

#endif
