#include <algorithm>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "roost/kernel.hpp"
#include "runtime/cuda/context.hpp"
#include "runtime/host_loops.hpp"

namespace roost::detail::gpu {

namespace {

/// Copies to an aligned chunk, past the caches: the bus reads lines that a core still holds at under half its speed.
void write_through(char* to, const char* from, std::size_t bytes) {
  std::size_t at = 0;
#ifdef __SSE2__
  for (; at + sizeof(__m128i) <= bytes; at += sizeof(__m128i)) {
    // The hardware's prefetch stops at each page.
    if (at % 64 == 0 && at + 4096 < bytes) _mm_prefetch(from + at + 4096, _MM_HINT_T1);
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + at), _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
  }
  _mm_sfence();
#endif
  std::memcpy(to + at, from + at, bytes - at);
}

}  // namespace

char* Staging::await(std::size_t turn) {
  const std::size_t k = turn % chunks;
  if (!memory_[k]) {
    done_[k] = make_event();
    memory_[k] = make_pinned(chunk_bytes);
  }
  check(cudaEventSynchronize(done_[k].get()), "waiting for a transfer");
  return static_cast<char*>(memory_[k].get());
}

void Staging::send(std::size_t turn, void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "starting a transfer");
  check(cudaEventRecord(done_[turn % chunks].get(), stream), "starting a transfer");
}

void Staging::lend(const std::function<void(char*)>& use, cudaStream_t stream) {
  use(await(turn_));
  check(cudaEventRecord(done_[turn_++ % chunks].get(), stream), "starting a transfer");
}

void Staging::upload(char* to, const char* from, std::size_t bytes, cudaStream_t stream) {
  // Short steps start the bus sooner, and long ones cost fewer calls.
  const std::size_t step = std::clamp<std::size_t>(bytes / 16, 3 << 20, chunk_bytes);
  for (std::size_t at = 0; at < bytes; at += step, ++turn_) {
    const std::size_t size = std::min(step, bytes - at);
    char* chunk = await(turn_);
    in_pieces(size,
              [=](std::size_t first, std::size_t count) { write_through(chunk + first, from + at + first, count); });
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
    // Threads that copy one chunk into fresh memory would all wait for the same huge page.
    if (turn == 0) touch_pages(to, bytes);
    const std::size_t at = turn * chunk_bytes;
    parallel_copy(to + at, await(turn), std::min(chunk_bytes, bytes - at));
  }
}

}  // namespace roost::detail::gpu
