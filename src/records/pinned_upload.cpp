// All threads flatten records into one pinned chunk while the bus carries another, so no flat copy is ever whole.
#include "records/flatten.hpp"
#include "runtime/cuda/context.hpp"

namespace roost::detail::gpu {

void upload(Context& context, const records::Flattening& flat, std::span<char* const> to) {
  const bool worth_pinning = flat.bytes_before(flat.blocks()) >= 256 << 10;
  for (std::size_t first = 0, last = 0; first < flat.blocks(); first = last) {
    const std::size_t limit = flat.bytes_before(first) + Staging::chunk_bytes - Staging::chunk_bytes / 64;
    for (last = first + 1; last < flat.blocks() && flat.bytes_before(last + 1) <= limit;) ++last;
    const std::vector<std::size_t> places = flat.arrange(first, last);
    const auto send_through = [&](char* memory) {
      flat.write(first, last, records::addresses(memory, places));
      for (std::size_t c = 0; c < flat.columns(); ++c) {
        const std::size_t before = flat.bytes_before(first, c);
        context.copy(to[c] + before, memory + places[c], flat.bytes_before(last, c) - before);
      }
    };
    if (worth_pinning && places.back() <= Staging::chunk_bytes) {
      native(context).staging().lend(send_through, native(context).stream());
    } else {
      send_through(std::make_unique_for_overwrite<char[]>(places.back()).get());
    }
  }
}

}  // namespace roost::detail::gpu
