#include <algorithm>

#include "runtime/cuda/context.hpp"

namespace roost::detail::gpu {

char* Staging::await(std::size_t turn) {
  if (!memory_) {
    for (OwnedEvent& event : done_) event = make_event();
    memory_ = make_pinned(chunks * chunk_bytes);
  }
  check(cudaEventSynchronize(done_[turn % chunks].get()), "waiting for a transfer");
  return static_cast<char*>(memory_.get()) + turn % chunks * chunk_bytes;
}

void Staging::send(std::size_t turn, void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "starting a transfer");
  check(cudaEventRecord(done_[turn % chunks].get(), stream), "starting a transfer");
}

void Staging::upload(char* to, const char* from, std::size_t bytes, cudaStream_t stream) {
  for (std::size_t at = 0; at < bytes; at += chunk_bytes, ++turn_) {
    const std::size_t size = std::min(chunk_bytes, bytes - at);
    char* chunk = await(turn_);
    parallel_copy(chunk, from + at, size);
    send(turn_, to + at, chunk, size, stream);
  }
}

void Staging::download(char* to, const char* from, std::size_t bytes, cudaStream_t stream) {
  std::size_t asked = 0;
  for (std::size_t turn = 0; turn * chunk_bytes < bytes; ++turn) {
    for (; asked < turn + chunks && asked * chunk_bytes < bytes; ++asked) {
      const std::size_t at = asked * chunk_bytes;
      send(asked, await(asked), from + at, std::min(chunk_bytes, bytes - at), stream);
    }
    const std::size_t at = turn * chunk_bytes;
    parallel_copy(to + at, await(turn), std::min(chunk_bytes, bytes - at));
  }
}

}  // namespace roost::detail::gpu
