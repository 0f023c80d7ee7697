#include "records/flatten.hpp"

#include <algorithm>

namespace roost::detail::records {

namespace {

constexpr std::size_t block_bytes = 64 << 10;

/// Judged by a sample.
std::size_t records_in_a_block(const Types& types, const Source& source) {
  const std::size_t sample = std::min<std::size_t>(source.count, 16);
  std::vector<std::int64_t> lengths(types.size());
  std::size_t bytes = 1;
  for (std::size_t k = 0; k < sample; ++k) {
    const std::size_t record = k * source.count / sample;
    source.measure(source, record, record + 1, lengths.data());
    for (const ColumnType type : types) bytes += (type.parent < 0 ? 1 : lengths[type.parent]) * flat_bytes(type);
  }
  return std::clamp<std::size_t>(block_bytes * sample / bytes, 1, 4096);
}

}  // namespace

Flattening::Flattening(const Types& types, const Source& source)
    : types_(types),
      source_(source),
      used_(types.size()),
      block_size_(records_in_a_block(types, source)),
      blocks_((source.count + block_size_ - 1) / block_size_),
      lengths_((blocks_ + 1) * types.size()) {
  if (std::ranges::all_of(types, &ColumnType::item_bytes)) return;
  in_blocks(blocks_, 8, [&](std::size_t block, std::size_t last) {
    for (; block < last; ++block) {
      const std::size_t end = std::min(source.count, (block + 1) * block_size_);
      source.measure(source, block * block_size_, end, &lengths_[(block + 1) * columns()]);
    }
  });
  for (std::size_t k = columns(); k < lengths_.size(); ++k) lengths_[k] += lengths_[k - columns()];
}

std::int64_t Flattening::items_before(std::size_t block, std::size_t column) const {
  const int parent = types_[column].parent;
  return parent < 0 ? static_cast<std::int64_t>(std::min(source_.count, block * block_size_))
                    : lengths_[block * columns() + parent];
}

std::size_t Flattening::bytes_before(std::size_t block) const {
  std::size_t bytes = 0;
  for (std::size_t c = 0; c < columns(); ++c) bytes += bytes_before(block, c);
  return bytes;
}

std::vector<std::int64_t> Flattening::items() const {
  std::vector<std::int64_t> counts(columns());
  for (std::size_t c = 0; c < columns(); ++c) counts[c] = items_before(blocks_, c);
  return counts;
}

std::vector<std::size_t> Flattening::arrange(std::size_t first, std::size_t last) const {
  std::vector<std::size_t> places(columns() + 1);
  for (std::size_t c = 0; c < columns(); ++c) {
    places[c + 1] = places[c] + (bytes_before(last, c) - bytes_before(first, c) + 63) / 64 * 64;
  }
  return places;
}

void Flattening::write(std::size_t first, std::size_t last, std::span<char* const> to) const {
  const bool worth_threads = bytes_before(last) - bytes_before(first) > 4 * block_bytes;
  in_blocks(last - first, worth_threads ? 1 : last - first + 1, [&](std::size_t begin, std::size_t end) {
    const std::size_t block = first + begin;
    std::vector<Cursor> cursors(columns());
    for (std::size_t c = 0; c < columns(); ++c) {
      cursors[c].at = to[c] + (bytes_before(block, c) - bytes_before(first, c));
      if (types_[c].item_bytes == 0) cursors[c].offset = used_[c + 1] + items_before(block, c + 1);
    }
    source_.pack(source_, block * block_size_, std::min(source_.count, (first + end) * block_size_), cursors.data());
  });
}

std::vector<char*> addresses(char* start, const std::vector<std::size_t>& places) {
  std::vector<char*> found(places.size() - 1);
  for (std::size_t c = 0; c < found.size(); ++c) found[c] = start + places[c];
  return found;
}

}  // namespace roost::detail::records
