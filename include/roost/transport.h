/* How Roost talks to other ranks. roost/mpi.h makes one of these from an MPI communicator. */
#ifndef ROOST_TRANSPORT_H
#define ROOST_TRANSPORT_H

#include <stdint.h>

typedef struct roost_message {
  int peer;
  int is_outgoing;
  void* data;
  int64_t bytes;
} roost_message;

/* Each function gets `state` first, and returns 0 on success. All ranks call all but `start` and `finish` together. */
typedef struct roost_transport {
  void* state;
  int rank, size;
  int rank_on_host;        /* among the ranks that share this machine */
  int takes_device_memory; /* messages may lie on a GPU */
  int (*start)(void* state, const roost_message* messages, int count);
  int (*finish)(void* state); /* waits for what was started */
  int (*sum)(void* state, double* values, int count);
  int (*gather)(void* state, const void* own, int bytes, void* all);
  int (*deal)(void* state, const int64_t* to_each, int64_t* from_each);
  void (*abort)(void* state); /* ends every rank */
  void (*release)(void* state);
} roost_transport;

#endif
