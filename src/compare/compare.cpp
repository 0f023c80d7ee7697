// The public functions that compare item by item.
#include "compare/pieces.hpp"
#include "roost/error.hpp"
#include "runtime/buffer.hpp"
#include "runtime/text.hpp"

namespace roost {

using namespace detail;

namespace {

/// f(bits, bytes, index of the first bit) on pieces that lie on the device.
template <class F>
void for_each_piece(Context& context, std::span<const std::uint8_t> bits, const F& f) {
  constexpr std::size_t step = largest_piece / 8;
  const bool resident = bits.empty() || context.is_resident(bits.data());
  const Buffer<std::uint8_t> copy(context, resident ? 0 : smaller(step, bits.size()));
  for (std::size_t first = 0; first < bits.size(); first += step) {
    const int bytes = static_cast<int>(smaller(step, bits.size() - first));
    if (!resident) context.copy(copy.data(), &bits[first], bytes);
    f(resident ? &bits[first] : copy.data(), bytes, 8 * first);
  }
}

Buffer<std::uint8_t> bits_where(const Numbers& a, Relation relation, const Operand& b, const Device& device) {
  Buffer<std::uint8_t> bits(*device.context(), (a.size + 7) / 8);
  compare(a, relation, b, PackedBits{{bits.data(), bits.size()}}, device);
  return bits;
}

}  // namespace

std::string_view name(Relation relation) {
  return std::array{">", ">=", "<", "<=", "==", "!="}.at(static_cast<std::size_t>(relation));
}

void compare(const Numbers& a, Relation relation, const Operand& b, const Marks& out, const Device& device) {
  if (!b.is_scalar) check_alike(a, b.array);
  if (b.is_complex && !is_complex(a.type)) {
    throw InputError(text("a holds ", name(a.type), ", but b is complex; convert a, or give the magnitude of b"));
  }
  Context& context = *device.context();
  const Call call(context);
  mark_in_pieces(context, a, b.array.data, out, {}, [&](const Numbers& left, const void* right, const MarkSink& sink) {
    const Operand other = b.is_scalar ? b : Numbers(right, left.size, left.type);
    ROOST_DISPATCH(context, relate(context, left, relation, other, sink));
  });
}

void compare_bins(const Numbers& a, const Numbers& b, const Marks& out, const Threshold& threshold,
                  const Device& device) {
  check_alike(a, b);
  check_threshold(threshold);
  if (!is_complex(a.type)) throw InputError(text("the spectra hold ", name(a.type), ", but must be complex"));
  Context& context = *device.context();
  const Call call(context);
  mark_in_pieces(context, a, b.data, out, {}, [&](const Numbers& left, const void* right, const MarkSink& sink) {
    ROOST_DISPATCH(context, mark_stronger(context, left, right, threshold, sink));
  });
}

std::int64_t count_bits(std::span<const std::uint8_t> bits, const Device& device) {
  Context& context = *device.context();
  const Call call(context);
  std::int64_t count = 0;
  for_each_piece(context, bits, [&](const std::uint8_t* piece, int bytes, std::size_t /*first*/) {
    count += ROOST_DISPATCH(context, count_set(context, piece, bytes));
  });
  return count;
}

void list_bits(std::span<const std::uint8_t> bits, std::span<std::int64_t> out, const Device& device) {
  Context& context = *device.context();
  const Call call(context);
  const std::int64_t total = count_bits(bits, device);
  if (total != std::ssize(out))
    throw InputError(text("the output has ", out.size(), " items, but ", total, " bits are set"));
  if (total == 0) return;
  const bool resident = context.is_resident(out.data());
  std::int64_t* next = out.data();
  for_each_piece(context, bits, [&](const std::uint8_t* piece, int bytes, std::size_t first) {
    const std::int64_t count =
        bytes == std::ssize(bits) ? total : ROOST_DISPATCH(context, count_set(context, piece, bytes));
    const Buffer<std::int64_t> copy(context, resident ? 0 : count);
    ROOST_DISPATCH(context, list_set(context, piece, bytes, first, resident ? next : copy.data()));
    context.copy(next, copy.data(), copy.bytes());
    next += count;
  });
  context.synchronize();
}

std::int64_t count_where(const Numbers& a, Relation relation, const Operand& b, const Device& device) {
  const Call call(*device.context());
  const Buffer<std::uint8_t> bits = bits_where(a, relation, b, device);
  return count_bits({bits.data(), bits.size()}, device);
}

std::vector<std::int64_t> indices_where(const Numbers& a, Relation relation, const Operand& b, const Device& device) {
  const Call call(*device.context());
  const Buffer<std::uint8_t> bits = bits_where(a, relation, b, device);
  std::vector<std::int64_t> indices(count_bits({bits.data(), bits.size()}, device));
  list_bits({bits.data(), bits.size()}, indices, device);
  return indices;
}

}  // namespace roost
