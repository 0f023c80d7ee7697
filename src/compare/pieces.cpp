#include "compare/pieces.hpp"

#include "roost/error.hpp"
#include "runtime/buffer.hpp"
#include "runtime/text.hpp"

namespace roost::detail {

namespace {

/// Host arrays pass through this much of a GPU's memory, so they may be larger than all of it.
constexpr std::int64_t staged_bytes = 128 << 20;

MarkSink sink_of(const Marks& out, std::int64_t results) {
  MarkSink sink{out.data, out.packed ? 0 : item_bytes(out.type)};
  if (!is_integer(out.type)) {
    sink.yes = is_single(out.type) ? same_bits<std::uint32_t>(1.0F) : same_bits<std::uint64_t>(1.0);
    if (sink.item_bytes == 2) sink.yes = out.type == NumberType::float16 ? 0x3c00 : 0x3f80;
  }
  const std::int64_t needed = out.packed ? (results + 7) / 8 : results;
  if (out.size != needed) {
    throw InputError(text("the output has ", out.size, out.packed ? " bytes" : " items", ", but ", results,
                          " results need ", needed));
  }
  return sink;
}

bool overlap(const void* a, std::size_t a_bytes, const void* b, std::size_t b_bytes) {
  const auto first = reinterpret_cast<std::uintptr_t>(a), second = reinterpret_cast<std::uintptr_t>(b);
  return a != nullptr && first < second + b_bytes && second < first + a_bytes;
}

}  // namespace

void check_alike(const Numbers& a, const Numbers& b) {
  if (a.size != b.size) throw InputError(text("a has ", a.size, " values, but b has ", b.size));
  if (a.type != b.type) {
    throw InputError(text("a holds ", name(a.type), ", but b holds ", name(b.type), "; convert one of them"));
  }
}

void check_threshold(const Threshold& threshold) {
  constexpr double most = 700;  // its ratio must fit single precision
  if (!(std::abs(threshold.margin_db) <= most)) {
    throw InputError(text("margin_db is ", threshold.margin_db, ", but must be from -", most, " to ", most));
  }
  if (std::isnan(threshold.floor_db)) throw InputError("floor_db is NaN; leave it out to have no floor");
}

void mark_in_pieces(Context& context, const Numbers& a, const void* b, const Marks& out, Unit unit,
                    const std::function<void(const Numbers&, const void*, const MarkSink&)>& kernel) {
  const std::int64_t units = a.size / unit.items, size = item_bytes(a.type);
  const MarkSink final_sink = sink_of(out, units * unit.results);
  if (units == 0) return;
  const std::size_t out_bytes = final_sink.bytes(units * unit.results);

  const auto spoils = [&](const void* input) {
    const bool in_step = input == out.data && unit.items == 1 && final_sink.item_bytes == size;
    return !in_step && overlap(input, a.size * size, out.data, out_bytes);
  };
  const Buffer<char> whole(context, spoils(a.data) || spoils(b) ? out_bytes : 0);
  MarkSink sink = final_sink;
  if (!whole.empty()) sink.data = whole.data();

  // A GPU loads complex samples whole, and takes pairs of real ones as such.
  const std::int64_t alignment = unit.items > 1 && context.is_gpu() ? (is_single(a.type) ? 8 : 16) : 1;
  const auto is_usable = [&](const void* input) {
    return input == nullptr || (context.is_resident(input) && reinterpret_cast<std::uintptr_t>(input) % alignment == 0);
  };
  const bool a_usable = is_usable(a.data), b_usable = is_usable(b), out_usable = context.is_resident(sink.data);
  const std::int64_t most = a_usable && b_usable && out_usable ? largest_piece : staged_bytes / size;
  const std::int64_t step = smaller(units, larger<std::int64_t>(most / unit.items / 8, 1) * 8);  // whole bytes of bits
  const Buffer<char> a_copy(context, a_usable ? 0 : step * unit.items * size);
  const Buffer<char> b_copy(context, b_usable ? 0 : step * unit.items * size);
  const Buffer<char> out_copy(context, out_usable ? 0 : sink.bytes(step * unit.results));

  for (std::int64_t first = 0; first < units; first += step) {
    const std::int64_t count = smaller(step, units - first);
    const auto piece_of = [&](const void* input, const Buffer<char>& copy) -> const void* {
      if (input == nullptr) return nullptr;
      const char* piece = static_cast<const char*>(input) + first * unit.items * size;
      if (copy.empty()) return piece;
      context.copy(copy.data(), piece, count * unit.items * size);
      return copy.data();
    };
    const MarkSink target = sink.from(first * unit.results);
    const MarkSink written{out_usable ? target.data : out_copy.data(), sink.item_bytes, sink.yes};
    kernel({piece_of(a.data, a_copy), count * unit.items, a.type}, piece_of(b, b_copy), written);
    if (!out_usable) context.copy(target.data, written.data, sink.bytes(count * unit.results));
  }
  if (!whole.empty()) context.copy(out.data, whole.data(), out_bytes);
  context.synchronize();
}

}  // namespace roost::detail
